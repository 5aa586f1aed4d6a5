import { openMemoryStore } from './agents/memory.ts'
import { createTeam } from './agents/team.ts'
import { type Closers, startUp } from './closers.ts'
import { proposable } from './commands/grammar.ts'
import { createReception, type Reception } from './commands/reception.ts'
import type { Config, SlackConfig } from './config.ts'
import { type Database, openDatabase } from './db/database.ts'
import type { Role } from './db/embedded.ts'
import type { Answerer } from './db/lock.ts'
import type { Db } from './db/schema.ts'
import { TERMINAL_CHANNEL } from './db/tables/threads.ts'
import { healthRoutes, startHttp } from './http/server.ts'
import { webhookRoutes } from './http/webhooks.ts'
import type { Log } from './log.ts'
import type { Download } from './runs/attachments.ts'
import { answerInquiry } from './runs/inquiry.ts'
import { createPerform } from './runs/perform.ts'
import { type Clock, createSchedules, type Schedules } from './signals/schedules/schedules.ts'
import { scheduleSequel } from './signals/schedules/sequel.ts'
import { scriptSignal, signalFromScript } from './signals/script.ts'
import { createSignals, type Signals } from './signals/signals.ts'
import { connectApi } from './slack/api.ts'
import { createDownload } from './slack/files.ts'
import { createDoor } from './slack/people.ts'
import { createSlackSurface } from './slack/surface.ts'
import { openSources, type Sources } from './sources/search.ts'
import { createAttach } from './threads/attaching.ts'
import { goalSequel } from './threads/goals/sequel.ts'
import { createInbox, type Inbox } from './threads/inbox.ts'
import { startListening } from './threads/listening.ts'
import { createOutbox } from './threads/outbox.ts'
import { createPoster } from './threads/poster.ts'
import { openQueues } from './threads/queue.ts'
import { createReveal, type Reveal } from './threads/revealing.ts'
import { createRunner } from './threads/runner.ts'
import type { Surface } from './threads/surface.ts'

interface Core {
  database: Database
  reception: Reception
  signals: Signals
  schedules: Schedules
  sources: Sources
  reveal: Reveal
  /** For the commands of other processes. */
  answer: Answerer
}

type Started = Core & Pick<Closers, 'close'>

interface Setting {
  role: Role
  surface: Surface
  /** Where other machines reach this process, if they can. */
  baseUrl(): string | undefined
  download?: Download
  now: Clock
}

const POSTS_AT_ONCE = 10
const SEQUELS = [goalSequel, scheduleSequel]

const systemClock: Clock = () => new Date()

/** The Slack bot. */
export function startServer(
  config: Config,
  slack: SlackConfig,
  log: Log,
  now = systemClock,
): Promise<Started & { port: number }> {
  return startUp(async (closers) => {
    const { host, publicUrl } = config.http
    let { port } = config.http
    const api = await connectApi(slack, log)
    const surface = createSlackSurface(api, log)
    const baseUrl = (): string => publicUrl ?? `http://${host}:${port}`
    const setting = {
      role: 'server',
      surface,
      baseUrl,
      now,
      download: createDownload(slack),
    } as const
    const core = await startCore(config, setting, closers, log)
    const { database, reception, reveal, signals } = core
    await startWatching(core, closers)
    const admits = slack.allowsOutsiders ? async (): Promise<boolean> => true : createDoor(api)
    const { startBolt } = await import('./slack/bolt.ts')
    const routes = {
      ...(await startBolt(
        slack,
        { api, reception, reveal, admits, db: database.db, log },
        closers,
      )),
      ...webhookRoutes(signals.webhooks, log),
      ...healthRoutes(() => database.pool.query('select')),
    }
    port = await startHttp(config.http, routes, closers)
    return { ...core, port }
  })
}

/** The same inbox, runner and agents for one process's own use, such as a terminal's. */
export function startVisitor(
  config: Config,
  surface: Surface,
  log: Log,
  { isWatching } = { isWatching: false },
): Promise<Started> {
  return startUp(async (closers) => {
    const setting = {
      role: 'visitor',
      surface,
      baseUrl: () => undefined,
      now: systemClock,
    } as const
    const core = await startCore(config, setting, closers, log)
    if (isWatching) await startWatching(core, closers)
    return core
  })
}

async function startWatching({ signals, schedules }: Core, closers: Closers): Promise<void> {
  await signals.start(closers)
  schedules.start(closers)
}

async function startCore(
  config: Config,
  { role, surface, baseUrl, download, now }: Setting,
  closers: Closers,
  log: Log,
): Promise<Core> {
  const sources = await openSources(config.search, log)
  closers.add(sources.close)
  let answer: Answerer = async () => ''
  const opener = { role, answer: (question: string) => answer(question) }
  const database = await openDatabase(config.storage, opener, closers, log)
  const { db, pool } = database
  const memory = await openMemoryStore(pool)
  const team = config.models && (await createTeam(config.models, memory, log))
  const isPrivate = role === 'visitor'
  const { runs, posts, events } = await openQueues(database, { isPrivate }, closers, log)

  const outbox = createOutbox(posts)
  const inbox = createInbox(db, runs, outbox)
  const realm = isPrivate ? 'terminal' : 'server'
  const signals = createSignals(config, {
    db,
    realm,
    inbox,
    events,
    sources,
    channels: surface,
    log,
  })
  const { watched, access } = signals
  const { maySpeak } = access
  const { workerTimeoutMs, concurrentRuns, goalRounds, minScheduleMinutes: minMinutes } = config
  const schedules = createSchedules({
    db,
    realm,
    inbox,
    channels: surface,
    access,
    now,
    minMinutes,
    log,
  })
  const facilities = {
    db,
    sources,
    download,
    watched,
    memory,
    commands: proposable,
    workerTimeoutMs,
  }
  const perform = createPerform(facilities, team)
  const listen = startListening(db, closers, log)
  const reveal = createReveal({ db, channels: surface, sources, maySpeak })
  const attach = createAttach(surface, reveal, log)
  posts.work(POSTS_AT_ONCE, createPoster({ db, surface, runs, maySpeak, attach }))
  runs.work(
    concurrentRuns,
    createRunner({
      db,
      perform,
      listen,
      memory,
      surface,
      outbox,
      runs,
      sequels: SEQUELS,
      maySpeak,
      log,
    }),
  )
  answer = answerer(db, inbox, role)
  const services = {
    ...signals,
    db,
    channels: surface,
    baseUrl,
    hasModel: team !== undefined,
    goalRounds,
    schedules,
  }
  return {
    database,
    reveal,
    signals,
    schedules,
    sources,
    answer,
    reception: createReception(inbox, services),
  }
}

/** What `riset runs` and `riset signal` are told, while this process has the embedded database. */
function answerer(db: Db, inbox: Inbox, role: Role): Answerer {
  const serves = (channel: string): boolean =>
    (channel === TERMINAL_CHANNEL) === (role === 'visitor')
  return async (question) => {
    if (!question.startsWith('{')) return answerInquiry(db, question)
    const sent = scriptSignal.parse(JSON.parse(question))
    return JSON.stringify(await signalFromScript({ db, inbox, serves }, sent))
  }
}
