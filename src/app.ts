import { randomUUID } from 'node:crypto'
import { openMemoryStore } from './agents/memory.ts'
import { createTeam } from './agents/team.ts'
import { type Closers, startUp } from './closers.ts'
import { proposable } from './commands/grammar.ts'
import { createReception, type Reception } from './commands/reception.ts'
import type { Config, SlackConfig } from './config.ts'
import { startBoss } from './db/boss.ts'
import { type Database, openDatabase } from './db/database.ts'
import type { Role } from './db/embedded.ts'
import { healthRoutes, startHttp } from './http/server.ts'
import type { Log } from './log.ts'
import { answerInquiry } from './runs/inquiry.ts'
import { createPerform } from './runs/perform.ts'
import { connectApi } from './slack/api.ts'
import { createDoor } from './slack/people.ts'
import { createSlackSurface } from './slack/surface.ts'
import { openSearch } from './sources/search.ts'
import { createInbox } from './threads/inbox.ts'
import { startListening } from './threads/listening.ts'
import { createOutbox, createPoster } from './threads/outbox.ts'
import { openQueue, type Queue } from './threads/queue.ts'
import { createRunner } from './threads/runner.ts'
import type { Surface } from './threads/surface.ts'

interface Started {
  database: Database
  reception: Reception
  close(): Promise<void>
}

const POSTS_AT_ONCE = 10

/** The Slack bot. */
export function startServer(
  config: Config,
  slack: SlackConfig,
  log: Log,
): Promise<Started & { port: number }> {
  return startUp(async (closers) => {
    const api = await connectApi(slack, log)
    const surface = createSlackSurface(api, log)
    const { database, reception } = await startCore(config, 'server', surface, closers, log)
    const admits = slack.allowsOutsiders ? async (): Promise<boolean> => true : createDoor(api)
    const { startBolt } = await import('./slack/bolt.ts')
    const slackRoutes = await startBolt(
      slack,
      { api, reception, admits, db: database.db, log },
      closers,
    )
    const routes = { ...slackRoutes, ...healthRoutes(() => database.pool.query('select')) }
    return { database, reception, port: await startHttp(config.http, routes, closers) }
  })
}

/** The same inbox, runner and agents for one process's own use, such as a terminal's. */
export function startVisitor(config: Config, surface: Surface, log: Log): Promise<Started> {
  return startUp((closers) => startCore(config, 'visitor', surface, closers, log))
}

async function startCore(
  config: Config,
  role: Role,
  surface: Surface,
  closers: Closers,
  log: Log,
): Promise<Omit<Started, 'close'>> {
  const search = await openSearch(config.search, log)
  const database = await openDatabase(config.storage, { role, answer: answerInquiry }, closers, log)
  const { db, pool } = database
  const memory = await openMemoryStore(pool)
  const team = config.models && (await createTeam(config.models, memory, log))
  const { runs, posts } = await openQueues(database, role, closers, log)

  const outbox = createOutbox(posts)
  const { workerTimeoutMs } = config
  const perform = createPerform({ db, search, memory, commands: proposable, workerTimeoutMs }, team)
  const listen = startListening(db, closers, log)
  posts.work(POSTS_AT_ONCE, createPoster(db, surface, runs))
  runs.work(
    config.concurrentRuns,
    createRunner({ db, perform, listen, memory, surface, outbox, log }),
  )
  return { database, reception: createReception(db, createInbox(db, runs, outbox)) }
}

/** A visitor's queues are its own, so that no replica takes its jobs and it takes none of theirs. */
async function openQueues(
  database: Database,
  role: Role,
  closers: Closers,
  log: Log,
): Promise<Record<'runs' | 'posts', Queue>> {
  const boss = await startBoss(database, closers, log)
  const isTemporary = role === 'visitor'
  const suffix = isTemporary ? `-${randomUUID()}` : ''
  const open = (name: string): Promise<Queue> =>
    openQueue(boss, { name: name + suffix, isTemporary }, closers, log)
  return { runs: await open('runs'), posts: await open('posts') }
}
