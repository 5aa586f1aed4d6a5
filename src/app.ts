import { randomUUID } from 'node:crypto'
import type { Team } from './agents/contract.ts'
import { type Closers, startUp } from './closers.ts'
import type { Config, SlackConfig } from './config.ts'
import { startBoss } from './db/boss.ts'
import { type Database, openDatabase } from './db/database.ts'
import type { Role } from './db/embedded.ts'
import { healthRoutes, startHttp } from './http/server.ts'
import type { Log } from './log.ts'
import { createPerform } from './runs/perform.ts'
import { connectApi } from './slack/api.ts'
import { createIntake } from './slack/intake.ts'
import { createSlackSurface } from './slack/surface.ts'
import { openSearch } from './sources/search.ts'
import { createInbox, type Inbox } from './threads/inbox.ts'
import { createOutbox, createPoster } from './threads/outbox.ts'
import { openQueue, type Queue } from './threads/queue.ts'
import { createRunner } from './threads/runner.ts'
import type { Surface } from './threads/surface.ts'

interface Started {
  database: Database
  inbox: Inbox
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
    const { database, inbox } = await startCore(config, 'server', surface, closers, log)
    const { startBolt } = await import('./slack/bolt.ts')
    const slackRoutes = await startBolt(slack, api, createIntake(api, inbox, log), closers, log)
    const routes = { ...slackRoutes, ...healthRoutes(() => database.pool.query('select')) }
    return { database, inbox, port: await startHttp(config.http, routes, closers) }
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
  const database = await openDatabase(config.storage, role, closers, log)
  const team = await loadTeam(config, database, log)
  const boss = await startBoss(database, closers, log)

  // A visitor's queues are its own, so that no replica takes its jobs and it takes none of theirs.
  const isTemporary = role === 'visitor'
  const suffix = isTemporary ? `-${randomUUID()}` : ''
  const queue = (name: string): Promise<Queue> =>
    openQueue(boss, { name: name + suffix, isTemporary }, closers, log)
  const runs = await queue('runs')
  const posts = await queue('posts')

  const { db } = database
  const outbox = createOutbox(posts)
  const perform = createPerform(db, search, team)
  posts.work(POSTS_AT_ONCE, createPoster(db, surface, runs))
  runs.work(config.concurrentRuns, createRunner(db, perform, surface, outbox, log))
  return { database, inbox: createInbox(db, runs, outbox) }
}

/** Mastra takes seconds to load, and quotes-only mode does without it. */
async function loadTeam(
  { models }: Config,
  { pool }: Database,
  log: Log,
): Promise<Team | undefined> {
  if (!models) return undefined
  const { createTeam } = await import('./agents/team.ts')
  return createTeam(models, pool, log)
}
