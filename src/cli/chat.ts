import { createInterface } from 'node:readline'
import { startTerminal } from '../app.ts'
import { createPlainLog } from '../lib/log.ts'
import { type Chat, createChat } from '../surfaces/terminal/chat.ts'
import { createPerson, type Person } from '../surfaces/terminal/person.ts'
import { createTerminal } from '../surfaces/terminal/surface.ts'
import { EXIT, stopRequested } from './exit.ts'
import { configFor, type SearchOptions } from './options.ts'

const WELCOME =
  'Type a topic, then reply to follow up. /riset starts anew or gives a command. Ctrl-D leaves.'
const TEMPORARY =
  'another process has the embedded database, so this conversation is not kept, and takes no note, watch, schedule or goal'

/** Returns the exit code. */
export async function chat(options: SearchOptions): Promise<number> {
  const config = configFor(options)
  const session = createChat(console.log, console.error)
  const log = createPlainLog(config.logLevel ?? 'warn')
  const surface = createTerminal(session.screen)
  const { database, router, close } = await startTerminal(config, surface, log, {
    isWatching: true,
  })
  const lines = createInterface({ input: process.stdin, terminal: false })
  if (process.stdin.isTTY) console.error(WELCOME)
  if (database.isTemporary) log.warn(TEMPORARY)
  return Promise.race([
    converse(session, createPerson(router), lines).then(() => EXIT.ok),
    stopRequested().then(() => EXIT.interrupted),
  ]).finally(() => {
    lines.close()
    return close()
  })
}

/** A person can type during a run, and so steer it. A script's next line waits for the answer. */
async function converse(
  session: Chat,
  person: Person,
  lines: AsyncIterable<string>,
): Promise<void> {
  for await (const line of lines) {
    await session.type(person, line)
    if (!process.stdin.isTTY) await person.idle()
  }
  await person.idle()
}
