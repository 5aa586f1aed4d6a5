import type { Config } from './config/config.ts'
import type { ResearchPlugins } from './connectors/registry.ts'
import type { OpenSources } from './connectors/sources.ts'
import type { Db } from './db/schema.ts'
import type { Mode } from './db/tables/watch-targets.ts'
import type { Log } from './lib/log.ts'
import { unique } from './lib/text.ts'
import type { ProviderPlugin } from './providers/provider.ts'
import type { Recorder } from './providers/recorder.ts'
import type { Providers } from './providers/registry.ts'
import type { FeatureAgent } from './research/agents/contract.ts'
import type { BudgetConfig } from './research/spend/run-budget.ts'
import type { Access } from './threads/access.ts'
import type { Feature } from './threads/feature.ts'
import type { Inbox } from './threads/inbox.ts'
import type { Queue } from './threads/queue.ts'
import type { Registry } from './threads/registry.ts'
import type { Channels, Surface } from './threads/surface.ts'
import type { Withholding } from './threads/withholding.ts'

/** What plugs into the core: one list for each kind. */
export interface Plugins extends ResearchPlugins {
  features: Feature<Available>[]
  providers: ProviderPlugin[]
}

/** All that a feature may ask for. Each names the part that it uses, and knows of no more. */
export interface Available
  extends Pick<Config, 'admins' | 'goalRounds' | 'minScheduleMinutes'>,
    Pick<Registry, 'grammar' | 'kindOf'> {
  db: Db
  mode: Mode
  inbox: Inbox
  surface: Surface
  channels: Channels
  access: Access
  withholding: Withholding
  providers: Providers
  record: Recorder
  events: Queue
  checks: Queue
  sources: OpenSources
  budgetConfig: BudgetConfig
  hasModel: boolean
  isTemporary: boolean
  isOneOff: boolean
  /** Where other machines reach this process, if they can. */
  baseUrl(): string | undefined
  now(): Date
  isPaused(): boolean
  log: Log
}

/** The listed features, and those that providers bring. */
export function featuresOf({ features, providers }: Plugins): Feature<Available>[] {
  return [...features, ...unique(providers.flatMap(({ feature }) => feature ?? []))]
}

export function agentsOf(plugins: Plugins): FeatureAgent[] {
  return featuresOf(plugins).flatMap(({ agents = [] }) => agents)
}
