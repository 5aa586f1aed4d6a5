import { randomUUID } from 'node:crypto'
import type { Outcome } from '../evidence/report.ts'
import type { Request } from '../evidence/request.ts'
import { oneLine } from '../text.ts'
import type { Inbox } from '../threads/inbox.ts'
import type { Terminal } from './surface.ts'

const SENDER = { channel: 'local:terminal', author: 'terminal' }

/** Takes one request to its end. `prompt` puts Riset's question to the person, if it has one. */
export async function askInTerminal(
  inbox: Inbox,
  terminal: Terminal,
  request: Request,
  prompt: (question: string) => Promise<string>,
): Promise<Outcome> {
  const first = terminal.nextOutcome()
  await inbox.open({ ...SENDER, key: randomUUID(), request })
  const { outcome, root } = await first
  if (outcome.type !== 'question') return outcome

  const second = terminal.nextOutcome()
  let question: string | undefined = outcome.question
  while (question) {
    const text = oneLine(await prompt(question))
    question = (await inbox.reply({ ...SENDER, key: randomUUID(), root, text }))?.refusal
  }
  return (await second).outcome
}
