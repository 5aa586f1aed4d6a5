import type { Config } from './config/config.ts'
import { createAttachments, type Download } from './connectors/attachments/load.ts'
import { removeUnusedCaches } from './connectors/library/cache.ts'
import { openMcpServers } from './connectors/mcp/connector.ts'
import { openSignIns } from './connectors/mcp/oauth/sign-ins.ts'
import { answeringSignIns, storeBeside } from './connectors/mcp/oauth/store.ts'
import { openPlugins, placesOf } from './connectors/registry.ts'
import { type OpenSources, openSources } from './connectors/sources.ts'
import { connectDatabase, type Database } from './db/database.ts'
import type { Role } from './db/embedded.ts'
import type { Sweep } from './db/expiry.ts'
import type { Answerer } from './db/lock.ts'
import { migrate } from './db/migrate.ts'
import type { Db } from './db/schema.ts'
import type { Closers } from './lib/closers.ts'
import type { Log } from './lib/log.ts'
import { type Available, agentsOf, featuresOf, type Plugins } from './plugins.ts'
import { createMembers } from './providers/members.ts'
import { createRecorder } from './providers/recorder.ts'
import { registerProviders } from './providers/registry.ts'
import type { ChannelReader } from './research/channel-history/channel-history.ts'
import { isOpenTo } from './research/connector.ts'
import { onceInOpening } from './research/opening.ts'
import { createPerform } from './research/perform.ts'
import { NOTHING_WATCHED } from './research/watched.ts'
import { type Access, createAccess, type Permissions } from './threads/access.ts'
import type { FileDelivery } from './threads/feature.ts'
import { createInbox } from './threads/inbox.ts'
import { startListening } from './threads/listening.ts'
import { createOutbox } from './threads/outbox.ts'
import { followPause } from './threads/pause.ts'
import { createPoster } from './threads/poster.ts'
import { startPruning } from './threads/pruning.ts'
import { openQueues, type Queue } from './threads/queue.ts'
import { createRegistry } from './threads/registry.ts'
import { createRouter, type Router } from './threads/router/router.ts'
import { createRunner, type RunnerParts } from './threads/runner.ts'
import { createAnswerer } from './threads/script-signal.ts'
import type { Delivered, Surface } from './threads/surface.ts'
import { createWithholding, type Withholding } from './threads/withholding.ts'

// The wiring that the Slack bot and the terminal share.

export interface Core {
  database: Database
  queues: Record<string, Queue>
  router: Router
  available: Available
  sources: OpenSources
  withholding: Withholding
  isPaused(): boolean
  /** Begins the features' background work, in a process that stays up. */
  startFeatures(): Promise<void>
  /** Begins to hand all running jobs over. Closing waits for that. */
  handOver(): void
  /** For the commands of other processes. */
  answer: Answerer
}

interface Setting extends Pick<RunnerParts, 'onEnd'>, Pick<Available, 'baseUrl' | 'now'> {
  role: Role
  surfaceOn(db: Db): Surface
  download?: Download
  channelReader?: ChannelReader
  /** Whether the process takes one request to its end, and then exits. */
  isOneOff?: boolean
  /** Those that the process has opened already, and closes itself. */
  sources?: OpenSources
  plugins: Plugins
}

const POSTS_AT_ONCE = 10

export async function startCore(
  config: Config,
  setting: Setting,
  closers: Closers,
  log: Log,
): Promise<Core> {
  const { role, surfaceOn, baseUrl, download, now, onEnd, plugins } = setting
  const { workerTimeoutMs, concurrentRuns, goalRounds, admins, budgets } = config
  const registry = createRegistry(featuresOf(plugins))
  const { features, grammar, kindOf } = registry

  const sources =
    setting.sources ?? (await openSources(config.search, log, setting.isOneOff ?? false))
  if (!setting.sources) closers.add(sources.close)
  let answer: Answerer = async () => ''
  const opener = { role, answer: (question: string) => answer(question) }
  // The embedded database starts in its own thread, for about as long as Mastra takes to load.
  const [database, { openMemoryStore }, { createTeam }] = await Promise.all([
    connectDatabase(config.storage, opener, closers, log),
    import('./research/agents/memory.ts'),
    import('./research/agents/team.ts'),
  ])
  const { db, pool } = database
  await database.setUp(() => migrate(db))
  const memory = await database.setUp(() => openMemoryStore(pool))
  const signIns = openSignIns(storeBeside(database, config.storage, log))
  closers.add(signIns.close)
  const mcp = openMcpServers(config.mcpServers, { parser: sources.parser, signIns, log })
  closers.add(mcp.close)
  const traces = { url: config.tracesUrl, closers }
  const added = { places: placesOf(plugins, config.mcpServers), agents: agentsOf(plugins) }
  const team = config.models && (await createTeam(config.models, added, memory, log, traces))
  const isPrivate = role === 'terminal'
  const longestWaitMs = Math.max(workerTimeoutMs, config.models?.timeoutMs ?? 0)
  const queues = await database.setUp(() =>
    openQueues(database, { isPrivate, longestWaitMs }, closers, log),
  )
  const { runs, posts, events, checks } = queues
  const libraryCaches: Sweep = (_db, before) =>
    removeUnusedCaches(config.search.cacheFolder, before)
  const pruning = { db, memory, keepDays: config.keepDays, sweeps: { libraryCaches }, log }
  if (!isPrivate) await startPruning(pruning, closers)
  // The operator's own terminal goes on during a pause.
  const isPaused = isPrivate ? (): boolean => false : await followPause(db, closers, log)
  const budgetConfig = { budgets, now, isPaused }

  const surface = surfaceOn(db)
  const outbox = createOutbox(posts)
  const inbox = createInbox(db, runs, outbox, registry)
  const mode = isPrivate ? 'terminal' : 'server'
  const record = createRecorder(db, events)
  // Access depends on the providers, and none of them asks before Riset has started.
  const members = createMembers(db, (...asked) => access.barsTo(...asked))
  const providers = registerProviders(
    plugins.providers.map((one) => one.open({ config, db, mode, sources, record, members })),
  )
  const permissions: Permissions = {
    needsListing: (provider) => providers.of({ provider }).needsListing === true,
    allowsFile: sources.library.allows,
    // One that has been removed is open to no channel.
    allowsConnector: (id, channelId) =>
      channelId === undefined ||
      [...drawnOn.connectors, ...drawnOn.tools].some(
        (one) => one.id === id && isOpenTo(one, channelId),
      ),
  }
  const access: Access = createAccess(db, config, surface, permissions)
  const withholding = createWithholding(db, access, surface, kindOf)
  const available: Available = {
    db,
    mode,
    inbox,
    channels: surface,
    isPaused,
    log,
    surface,
    access,
    withholding,
    providers,
    record,
    events,
    checks,
    sources,
    budgetConfig,
    grammar,
    kindOf,
    baseUrl,
    now,
    admins,
    goalRounds,
    minScheduleMinutes: config.minScheduleMinutes,
    hasModel: Boolean(team),
    isTemporary: database.isTemporary,
    isOneOff: setting.isOneOff ?? false,
  }
  const isShared = onceInOpening(surface.isShared)
  const reading = createAccess(db, config, { isShared }, permissions)
  const { openWatched } = features.find((feature) => feature.openWatched) ?? {}
  const watched = openWatched?.({ ...available, access: reading }) ?? NOTHING_WATCHED
  const drawnOn = openPlugins(plugins, { ...sources, watched, mcp: mcp.connectors }, log)

  const attach = async (file: FileDelivery): Promise<Delivered> =>
    features.find((feature) => feature.attach)?.attach?.(available, file) ?? 'refused'
  const posting = { db, surface, runs, withholding, privacy: access }
  posts.work(POSTS_AT_ONCE, createPoster({ ...posting, posts, attach, isPaused, log }))

  const attachments = createAttachments({ db, sources, download })
  const dependencies = {
    db,
    sources: drawnOn,
    attachments,
    channelReader: setting.channelReader,
    watched,
    memory,
    budgetConfig,
    workerTimeoutMs,
  }
  const perform = createPerform(
    { ...dependencies, privacy: reading, commands: grammar, kindOf },
    team,
  )
  const listen = startListening(db, closers, log)
  const running = { perform, listen, memory, outbox, onEnd, log }
  const runner = createRunner({ ...posting, ...registry, ...running })
  runs.work(concurrentRuns, runner, isPaused)

  answer = answeringSignIns(db, createAnswerer(db, inbox, role))
  const router = createRouter(registry, available)
  const startFeatures = async (): Promise<void> => {
    for (const feature of features) await feature.start?.(available, closers)
  }
  const handOver = (): void => {
    for (const queue of [checks, events, runs, posts]) queue.handOver()
  }
  return {
    database,
    queues,
    router,
    available,
    sources,
    withholding,
    isPaused,
    startFeatures,
    handOver,
    answer,
  }
}
