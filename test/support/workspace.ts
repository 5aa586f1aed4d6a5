import { randomUUID } from 'node:crypto'
import { fileURLToPath } from 'node:url'
import { afterAll, afterEach, beforeAll, beforeEach, expect, vi } from 'vitest'
import { startServer } from '../../src/app.ts'
import { readConfig, readSlackConfig } from '../../src/config/config.ts'
import { QUEUES } from '../../src/db/tables/jobs.ts'
import { createFiring } from '../../src/features/schedules/firing.ts'
import { createLog } from '../../src/lib/log.ts'
import { startFakeModel } from './fake-model.ts'
import { BOT_TOKEN, manifest, startFakeSlack } from './fake-slack.ts'
import { honourLoans } from './kept-postgres.ts'
import { nextCompletion, nextPoll } from './polls.ts'
import { buttonsIn, escapeLikeSlack, messageEventIn, pingsIn, textsOf } from './slack-rules.ts'
import { startHttpTransport, startSocketTransport } from './slack-transports.ts'
import { borrowStorage, newStorage } from './storage.ts'

export const SAMPLE_LIBRARY = fileURLToPath(new URL('../../examples/library', import.meta.url))
export const TOPIC = 'adopsi kendaraan listrik di Indonesia'
export const ASKER = 'UASKER'

const PATIENCE_MS = 45_000
/** The job of a post that waits out a delay. Not one that failed, nor one that looks for copies. */
const IS_PUT_OFF = `name = 'posts' and state = 'created' and start_after > now()
  and data ->> 'id' in (select id::text from posts)`
/** One that is put off comes only if all are. */
const OPEN_JOB = `select ${IS_PUT_OFF} as is_put_off from pgboss.job
  where name = any($1) and state < 'completed' order by 1 limit 1`
const OPEN_JOBS = `select name, state, retry_count, count(*) from pgboss.job
  where name = any($1) and state < 'completed' group by 1, 2, 3`

export const until = (check, timeout = PATIENCE_MS) =>
  vi.waitUntil(check, { timeout, interval: 40 })

/**
 * Riset in a fake workspace, with a scripted model and a real database, for the enclosing suite.
 * `settings` may be a function that returns them, if they are not known until the suite runs.
 * `isOnDisk` is for a suite whose embedded database is also opened by other means than `start`.
 */
export function useWorkspace({
  transport = 'http',
  settings = {},
  isStarted = true,
  isOnDisk = false,
  plugins = {},
} = {}) {
  const workspace = {
    start,
    stop,
    sql,
    command,
    event,
    reply,
    say,
    click,
    clickAnswer,
    interact,
    ask,
    followUp,
    heard,
    until,
    throughAnotherReplica,
    startReplica,
    at,
    mayPing: (user) => pingable.push(user),
    settled,
    threadIn,
    /** The warnings and errors that the operator was given during this test. */
    logged: [],
  }
  let door = null
  let storage = null
  let pingable = []

  beforeAll(async () => {
    door = await (transport === 'http' ? startHttpTransport() : startSocketTransport())
    workspace.slack = await startFakeSlack(door.url)
    workspace.model = await startFakeModel()
    storage = isOnDisk ? { env: await newStorage() } : await borrowStorage()
    workspace.env = {
      ...storage.env,
      ...workspace.model.env,
      ...door.env,
      SLACK_BOT_TOKEN: BOT_TOKEN,
      SLACK_API_URL: `${workspace.slack.url}/api/`,
      PORT: '0',
      RISET_LIBRARY: SAMPLE_LIBRARY,
      RISET_SEARCH: 'none',
      RISET_FETCH: '127.0.0.1',
      ...(typeof settings === 'function' ? await settings(workspace) : settings),
    }
    if (isStarted) await start()
  })

  beforeEach(() => {
    pingable = [ASKER, 'UBOT']
    workspace.logged.length = 0
    workspace.slack.reset()
    workspace.model.play()
  })

  // Whatever a test is about, nothing may ping anyone but the asker, or unfurl.
  afterEach(() => {
    expect(workspace.model.faults.splice(0)).toEqual([])
    for (const { method, input } of workspace.slack.calls) {
      const allowed = pingable.map((user) => `<@${user}>`)
      expect(pingsIn(input).filter((ping) => !allowed.includes(ping))).toEqual([])
      if (method === 'chat.postMessage') {
        expect(input).toMatchObject({ unfurl_links: false, unfurl_media: false })
      }
    }
  })

  afterAll(async () => {
    await stop()
    storage.giveBack?.()
    await Promise.all([workspace.slack.close(), workspace.model.close(), door.close()])
  })

  function startReplica(overrides) {
    const env = { ...workspace.env, ...overrides }
    const level = process.env.RISET_LOG_LEVEL
    const write = (line) => workspace.logged.push(JSON.parse(line).msg)
    const log = level ? createLog(level) : createLog('warn', env, { write })
    honourLoans()
    return startServer(readConfig(env), readSlackConfig(env), log, {
      now: () => workspace.time ?? new Date(),
      plugins,
    })
  }

  async function start(overrides) {
    await stop()
    workspace.server = await startReplica(overrides)
    workspace.port = workspace.server.port
  }

  async function throughAnotherReplica(send) {
    const replica = await startReplica()
    workspace.port = replica.port
    await send()
    workspace.port = workspace.server.port
    await replica.close()
  }

  /** Resolves once live runs have looked for new replies, or have all ended. */
  async function heard() {
    let isPolled = false
    void nextPoll().then(() => {
      isPolled = true
    })
    const isRunning = async () =>
      (await sql('select from runs where finished_at is null')).length > 0
    await until(async () => isPolled || !(await isRunning()))
  }

  /** Sets the clock that schedules go by, and waits for all that comes of it. */
  async function at(time) {
    workspace.time = new Date(time)
    await createFiring(workspace.server.available)()
    await settled()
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
    const subscription = fields.type ?? messageEventIn(channel.type)
    expect(manifest.settings.event_subscriptions.bot_events).toContain(subscription)
    const payload = {
      type: 'event_callback',
      team_id: 'T1',
      event_id: randomUUID(),
      is_ext_shared_channel: channel.isShared,
      event: {
        type: 'message',
        channel: channel.id,
        channel_type: channel.type,
        ts: workspace.slack.nextTs(),
        ...fields,
      },
    }
    return door.send(workspace.port, 'events_api', payload, delivery)
  }

  function reply(channel, text, fields, delivery) {
    const message = { user: ASKER, text: escapeLikeSlack(text), thread_ts: channel.messages[0].ts }
    return event(channel, { ...message, ...fields }, delivery)
  }

  /** Says something, as Slack would send it, in the channel's first thread. Returns its ts. */
  async function say(channel, text, fields) {
    const ts = workspace.slack.nextTs()
    await event(channel, { user: ASKER, text, ts, thread_ts: channel.messages[0]?.ts, ...fields })
    return ts
  }

  /** Says something, and returns what Riset posted and did about it. */
  async function followUp(channel, text, fields) {
    const [posts, calls] = [channel.messages.length, workspace.model.calls.length]
    const ts = await say(channel, text, fields)
    await settled()
    return {
      ...threadIn({ messages: [channel.messages[0], ...channel.messages.slice(posts)] }),
      calls: workspace.model.calls.slice(calls),
      reactions: channel.reactions[ts] ?? [],
    }
  }

  function interact(payload) {
    const common = { team: { id: 'T1' }, user: { id: ASKER }, trigger_id: randomUUID() }
    return door.send(workspace.port, 'interactive', { ...common, ...payload })
  }

  /** Clicks a button in a message or a view. */
  function click(where, label, { user = ASKER, nth = 0 } = {}) {
    const button = buttonsIn(where).filter(({ text }) => text.text === label)[nth]
    expect(button, `a button “${label}”`).toBeDefined()
    const origin = where.ts ? { message: where, channel: { id: where.channel } } : { view: where }
    return interact({ type: 'block_actions', user: { id: user }, actions: [button], ...origin })
  }

  /** Clicks a button in the private answer to a command, and waits for the answer to that. */
  async function clickAnswer(answer, { id }, label) {
    const { responses, url } = workspace.slack
    const button = buttonsIn(answer).find(({ text }) => text.text === label)
    const [before, response_url] = [responses.length, `${url}/respond/${randomUUID()}`]
    await interact({ type: 'block_actions', channel: { id }, actions: [button], response_url })
    await until(() => responses.length > before)
    return responses.at(-1)
  }

  /** Resolves when no job is left, so whatever was going to be posted has been. */
  async function settled(timeout = PATIENCE_MS) {
    const isSettled = async () => {
      // Begun before the query, so that a job that ends meanwhile is not missed.
      const completion = nextCompletion(250)
      const open = await sql(OPEN_JOB, QUEUES)
      if (open.length === 0) return true
      if (open[0].is_put_off) await skipDelays()
      await completion
      return false
    }
    await vi.waitUntil(isSettled, { timeout, interval: 5 }).catch(explainWait)
  }

  /** A time-out by itself does not say what was being waited for. */
  async function explainWait(cause) {
    const jobs = await sql(OPEN_JOBS, QUEUES)
    const waits = { jobs, overSlacksLimit: workspace.slack.limited(), logged: workspace.logged }
    throw new Error(`Riset did not settle: ${JSON.stringify(waits)}`, { cause })
  }

  /** An edit is put off so that later changes can share it. With nothing else to do, none will come. */
  async function skipDelays() {
    await sql(`update pgboss.job set start_after = now() where ${IS_PUT_OFF}`)
    workspace.server.queues.posts.poke()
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
