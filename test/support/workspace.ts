import { randomUUID } from 'node:crypto'
import { fileURLToPath } from 'node:url'
import { afterAll, afterEach, beforeAll, beforeEach, expect, vi } from 'vitest'
import { startServer } from '../../src/app.ts'
import { readConfig, readSlackConfig } from '../../src/config.ts'
import { createLog } from '../../src/log.ts'
import { startFakeModel } from './fake-model.ts'
import { BOT_TOKEN, manifest, startFakeSlack } from './fake-slack.ts'
import { messageEventIn, pingsIn, textsOf } from './slack-rules.ts'
import { startHttpTransport, startSocketTransport } from './slack-transports.ts'
import { newStorage } from './storage.ts'

export const SAMPLE_LIBRARY = fileURLToPath(new URL('../../examples/library', import.meta.url))
export const TOPIC = 'adopsi kendaraan listrik di Indonesia'
export const ASKER = 'UASKER'

export const until = (check) => vi.waitUntil(check, { timeout: 45_000, interval: 20 })

const escapeLikeSlack = (text) =>
  text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;')

/**
 * Riset in a fake workspace, with a scripted model and a real database, for the enclosing suite.
 * `settings` may be a function that returns them, if they are not known until the suite runs.
 */
export function useWorkspace({ transport = 'http', settings = {}, isStarted = true } = {}) {
  const workspace = { start, stop, sql, command, event, reply, ask, settled, threadIn }
  let door = null

  beforeAll(async () => {
    door = await (transport === 'http' ? startHttpTransport() : startSocketTransport())
    workspace.slack = await startFakeSlack(door.url)
    workspace.model = await startFakeModel()
    workspace.env = {
      ...(await newStorage()),
      ...workspace.model.env,
      ...door.env,
      SLACK_BOT_TOKEN: BOT_TOKEN,
      SLACK_API_URL: `${workspace.slack.url}/api/`,
      PORT: '0',
      RISET_LIBRARY: SAMPLE_LIBRARY,
      RISET_SEARCH: 'none',
      ...(typeof settings === 'function' ? await settings(workspace) : settings),
    }
    if (isStarted) await start()
  })

  beforeEach(() => {
    workspace.slack.reset()
    workspace.model.play()
  })

  // Whatever a test is about, nothing may ping anyone but the asker, or unfurl.
  afterEach(() => {
    expect(workspace.model.faults.splice(0)).toEqual([])
    for (const { method, input } of workspace.slack.calls) {
      const allowed = [`<@${ASKER}>`, '<@UBOT>']
      expect(pingsIn(input).filter((ping) => !allowed.includes(ping))).toEqual([])
      if (method === 'chat.postMessage') {
        expect(input).toMatchObject({ unfurl_links: false, unfurl_media: false })
      }
    }
  })

  afterAll(async () => {
    await stop()
    await Promise.all([workspace.slack.close(), workspace.model.close(), door.close()])
  })

  async function start(overrides = {}) {
    await stop()
    const env = { ...workspace.env, ...overrides }
    const log = createLog(process.env.RISET_LOG_LEVEL ?? 'silent')
    workspace.server = await startServer(readConfig(env), readSlackConfig(env), log)
    workspace.port = workspace.server.port
  }

  async function stop() {
    await workspace.server?.close()
    workspace.server = undefined
  }

  async function sql(text, ...values) {
    return (await workspace.server.database.pool.query(text, values)).rows
  }

  function command(channel, text, { delivery, ...fields } = {}) {
    const payload = {
      command: '/riset',
      text: escapeLikeSlack(text),
      team_id: 'T1',
      channel_id: channel.id,
      user_id: ASKER,
      trigger_id: randomUUID(),
      response_url: `${workspace.slack.url}/respond/${randomUUID()}`,
      ...fields,
    }
    return door.send(workspace.port, 'slash_commands', payload, delivery)
  }

  function event(channel, fields, delivery) {
    expect(manifest.settings.event_subscriptions.bot_events).toContain(messageEventIn(channel.type))
    const payload = {
      type: 'event_callback',
      team_id: 'T1',
      event_id: randomUUID(),
      event: { type: 'message', channel: channel.id, ts: workspace.slack.nextTs(), ...fields },
    }
    return door.send(workspace.port, 'events_api', payload, delivery)
  }

  function reply(channel, text, fields, delivery) {
    const message = { user: ASKER, text: escapeLikeSlack(text), thread_ts: channel.messages[0].ts }
    return event(channel, { ...message, ...fields }, delivery)
  }

  /** Resolves when no job is left, so whatever was going to be posted has been. */
  async function settled() {
    const open = `select from pgboss.job where name in ('runs', 'posts') and state < 'completed'`
    await until(async () => (await sql(open)).length === 0)
  }

  /** Runs a command in a channel of its own, and returns the thread as it ends up. */
  async function ask(text, channel = workspace.slack.addChannel()) {
    const { text: acknowledgement } = await command(channel, text)
    await settled()
    const [run] = await sql('select outcome from runs order by started_at desc limit 1')
    return { acknowledgement, channel, outcome: run?.outcome, ...threadIn(channel) }
  }

  function threadIn({ messages: [root, ...replies] }) {
    const shown = (message) => textsOf(message).slice(message.blocks ? 1 : 0)
    return { root, replies, text: replies.flatMap(shown).join('\n\n') }
  }

  return workspace
}
