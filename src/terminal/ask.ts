import { randomUUID } from 'node:crypto'
import type { Outcome } from '../evidence/report.ts'
import type { Request } from '../evidence/request.ts'
import { oneLine } from '../text.ts'
import type { Inbox } from '../threads/inbox.ts'
import type { Terminal } from './surface.ts'

const SENDER = { channel: 'local:terminal', author: 'terminal' }

/** Takes one request to its end. Undefined if Riset has a question and `prompt` gets no answer. */
export async function askInTerminal(
  inbox: Inbox,
  terminal: Terminal,
  request: Request,
  prompt: (question: string) => Promise<string | undefined>,
): Promise<Outcome | undefined> {
  const first = terminal.nextOutcome()
  await inbox.open({ ...SENDER, key: randomUUID(), request })
  const { outcome, root } = await first
  if (outcome.type !== 'question') return outcome

  const second = terminal.nextOutcome()
  const reply = async (question: string): Promise<Outcome | undefined> => {
    const answer = await prompt(question)
    if (answer === undefined) return undefined
    const result = await inbox.reply({ ...SENDER, key: randomUUID(), root, text: oneLine(answer) })
    return typeof result === 'object' ? reply(result.refusal) : (await second).outcome
  }
  return reply(outcome.question)
}
