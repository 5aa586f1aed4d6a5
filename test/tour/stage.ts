import { randomUUID } from 'node:crypto'
import { cp, mkdtemp, rm, writeFile } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { startServer } from '../../src/app.ts'
import { readConfig, readSlackConfig } from '../../src/config/config.ts'
import type { Environment } from '../../src/config/settings.ts'
import { createFiring } from '../../src/features/schedules/firing.ts'
import { startUp } from '../../src/lib/closers.ts'
import { createPlainLog } from '../../src/lib/log.ts'
import { buttonsIn } from '../support/slack-rules.ts'
import { startStandIns } from '../support/stand-ins.ts'

const OPEN_JOBS = `select from pgboss.job
  where name in ('runs', 'posts', 'events', 'checks') and state < 'completed' limit 1`

const HOUR_MS = 3_600_000

export type Stage = Awaited<ReturnType<typeof openStage>>

/**
 * The real app and one channel, among the stand-ins. It reads none of this machine's settings.
 * Its library is a copy of the samples.
 */
export function openStage(settings: Environment) {
  return startUp(async (closers) => {
    const { door, slack, model, github, env } = await startStandIns(closers)
    const library = await mkdtemp(join(tmpdir(), 'riset-library-'))
    closers.add(() => rm(library, { recursive: true, force: true }))
    await cp(env.RISET_LIBRARY, library, { recursive: true })
    const all = { ...env, RISET_LIBRARY: library, ...settings }
    let aheadMs = 0
    const now = (): Date => new Date(Date.now() + aheadMs)
    const log = createPlainLog('warn')
    const server = await startServer(readConfig(all), readSlackConfig(all), log, { now })
    closers.add(server.close)
    const { port, database } = server
    const channel = slack.addChannel()

    async function settled<Value>(sending: Promise<Value>): Promise<Value> {
      const answer = await sending
      while ((await database.pool.query(OPEN_JOBS)).rowCount) await sleep(100)
      return answer
    }

    function command(text: string): Promise<{ text: string }> {
      const ids = {
        team_id: 'T1',
        channel_id: channel.id,
        user_id: 'UYOU',
        trigger_id: randomUUID(),
      }
      return settled(door.send(port, 'slash_commands', { ...ids, command: '/riset', text }))
    }

    function reply(root: string, text: string, files?: object[]): Promise<unknown> {
      const place = { channel: channel.id, thread_ts: root, ts: slack.nextTs() }
      const event = { type: 'message', user: 'UYOU', text, files, ...place }
      return settled(
        door.send(port, 'events_api', { type: 'event_callback', team_id: 'T1', event }),
      )
    }

    function click(message: { channel: string }, label: string): Promise<unknown> {
      const actions = buttonsIn(message).filter(({ text }) => text.text === label)
      const ids = { team: { id: 'T1' }, user: { id: 'UYOU' }, trigger_id: randomUUID() }
      const place = { message, channel: { id: message.channel } }
      return settled(
        door.send(port, 'interactive', { type: 'block_actions', ...ids, ...place, actions }),
      )
    }

    /** Saves a file in the library, and waits until Riset has noticed. */
    async function save(name: string, bytes: Uint8Array): Promise<void> {
      await writeFile(join(library, name), bytes)
      while (!(await server.sources.library.versionOf(name))) await sleep(100)
    }

    /** Fires the schedules that are due, ahead of the server's own tick, and waits for their work. */
    const runDue = (): Promise<void> => settled(createFiring(server.available)())

    function waitAnHour(): Promise<void> {
      aheadMs += HOUR_MS
      return runDue()
    }

    const deliver = (happening: { name: string; payload: unknown }): Promise<number> =>
      settled(github.deliver(port, happening))

    return {
      slack,
      model,
      github,
      channel,
      server,
      command,
      reply,
      click,
      save,
      runDue,
      waitAnHour,
      deliver,
    }
  })
}
