import type { Config, SlackConfig } from './config/config.ts'
import { attachmentsConnector } from './connectors/attachments/connector.ts'
import { libraryConnector } from './connectors/library/connector.ts'
import { messagesConnector } from './connectors/messages/connector.ts'
import type { OpenSources } from './connectors/sources.ts'
import { webConnector } from './connectors/web/connector.ts'
import { type Core, startCore } from './core.ts'
import { probeStoring } from './db/probe.ts'
import type { Db } from './db/schema.ts'
import { administration } from './features/admin/feature.ts'
import { corrections } from './features/corrections/feature.ts'
import { fileExport } from './features/export/feature.ts'
import { factCheck } from './features/fact-check/feature.ts'
import { goals } from './features/goals/feature.ts'
import { lists } from './features/lists/feature.ts'
import { notes } from './features/notes/feature.ts'
import { schedules } from './features/schedules/feature.ts'
import { repositoryConnector } from './features/watches/connector.ts'
import { watches } from './features/watches/feature.ts'
import { type Closers, startUp } from './lib/closers.ts'
import type { Log } from './lib/log.ts'
import type { Plugins } from './plugins.ts'
import { alertsProvider } from './providers/alerts/provider.ts'
import { ciProvider } from './providers/ci/provider.ts'
import { feedsProvider } from './providers/feeds/signal-provider.ts'
import { gitHubOwnerProvider } from './providers/github/owner.ts'
import { gitHubProvider } from './providers/github/signal-provider.ts'
import { healthRoutes } from './surfaces/http/health.ts'
import { createMetrics } from './surfaces/http/metrics.ts'
import { startHttp } from './surfaces/http/server.ts'
import { webhookRoutes } from './surfaces/http/webhooks.ts'
import { withMcpThreads } from './surfaces/mcp/surface.ts'
import { connectApi } from './surfaces/slack/api.ts'
import { createDownload } from './surfaces/slack/files.ts'
import { createChannelReader } from './surfaces/slack/history.ts'
import { createPeople } from './surfaces/slack/people.ts'
import { startSessions } from './surfaces/slack/sessions.ts'
import { createSlackSurface } from './surfaces/slack/surface.ts'
import { watchForStalls } from './threads/stalls.ts'
import type { Surface } from './threads/surface.ts'

type Started = Core & Pick<Closers, 'close'>

const systemClock = (): Date => new Date()

export const PLUGINS: Plugins = {
  features: [
    notes,
    watches,
    schedules,
    corrections,
    goals,
    factCheck,
    fileExport,
    administration,
    lists,
  ],
  connectors: [
    repositoryConnector,
    attachmentsConnector,
    messagesConnector,
    libraryConnector,
    webConnector,
  ],
  tools: [],
  providers: [gitHubProvider, gitHubOwnerProvider, ciProvider, alertsProvider, feedsProvider],
}

interface Options {
  now?(): Date
  /** Added to the built-in lists. */
  plugins?: Partial<Plugins>
}

/** The Slack bot. */
export function startServer(
  config: Config,
  slack: SlackConfig,
  log: Log,
  { now = systemClock, plugins = {} }: Options = {},
): Promise<Started & { port: number }> {
  return startUp(async (closers) => {
    const { host, publicUrl, mcpToken } = config.http
    let { port } = config.http
    const metrics = createMetrics(config.http.metricsToken)
    const api = await connectApi(slack, log, metrics.countSlackError)
    const { admits: isMember, nameOf } = createPeople(api)
    const setting = {
      role: 'server',
      surfaceOn: (db: Db) => withMcpThreads(createSlackSurface(api, db, log)),
      baseUrl: () => publicUrl ?? `http://${host}:${port}`,
      download: createDownload(slack),
      channelReader: createChannelReader({ api, nameOf }, config.budgets.zone, log),
      onEnd: metrics.countRun,
      now,
      plugins: withBuiltIn(plugins),
    } as const
    const core = await startCore(config, setting, closers, log)
    const { database, router, withholding, available, sources } = core
    const { db, pool } = database
    await core.startFeatures()
    const admits = slack.allowsOutsiders ? async (): Promise<boolean> => true : isMember
    const { startBolt } = await import('./surfaces/slack/bolt.ts')
    const searchesWeb = (id: string): boolean =>
      sources.web.names().length > 0 && !sources.isOffline(id)
    const intake = { api, router, withholding, available, searchesWeb, admits, nameOf, db, log }
    startSessions(intake, closers)
    const stall = watchForStalls(core.queues, database, closers, log)
    const routes = {
      ...(await startBolt(slack, intake, closers)),
      ...webhookRoutes(available.providers.webhooks, log),
      ...healthRoutes({ stall, probe: () => probeStoring(pool) }, log),
      ...metrics.routes(db, core.isPaused),
      ...(mcpToken && (await import('./surfaces/mcp/http.ts')).mcpRoutes(mcpToken, core, closers)),
    }
    port = await startHttp(config.http, routes, closers)
    // The newest is closed first, so nothing that is slow to close holds the jobs back.
    closers.add(core.handOver)
    return { ...core, port }
  })
}

/** The same inbox, runner and agents for one process's own use, such as a terminal's. */
export function startTerminal(
  config: Config,
  surface: Surface,
  log: Log,
  { isWatching, sources }: { isWatching?: boolean; sources?: OpenSources } = {},
): Promise<Started> {
  return startUp(async (closers) => {
    const nothing = (): undefined => undefined
    const setting = {
      role: 'terminal',
      surfaceOn: () => surface,
      baseUrl: nothing,
      onEnd: nothing,
      isOneOff: !isWatching,
      sources,
      now: systemClock,
      plugins: PLUGINS,
    } as const
    const core = await startCore(config, setting, closers, log)
    if (isWatching) await core.startFeatures()
    return core
  })
}

function withBuiltIn({
  features = [],
  connectors = [],
  tools = [],
  providers = [],
}: Partial<Plugins>): Plugins {
  return {
    features: [...PLUGINS.features, ...features],
    connectors: [...PLUGINS.connectors, ...connectors],
    tools: [...PLUGINS.tools, ...tools],
    // The provider of feeds takes any address, so it stays last.
    providers: [...providers, ...PLUGINS.providers],
  }
}
