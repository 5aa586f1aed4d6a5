import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { parseEnv } from 'node:util'
import { legacyHookDecode } from '@exodus/bytes/encoding.js'
import { SettingError } from '../lib/errors.ts'
import { type McpServerConfig, readMcpServers } from './mcp.ts'
import {
  anthropicApi,
  DEFAULT_MODELS,
  type Effort,
  openAiApi,
  type ProviderApi,
  splitModelName,
} from './model-providers.ts'
import {
  badSetting,
  type Environment,
  type LibraryFolder,
  type PrivateRepository,
  read,
} from './settings.ts'

/** Which hosts pages may be fetched from. */
export interface FetchConfig {
  /** Whether any host with a public address may. */
  allowsPublic: boolean
  /** Names or addresses in lower case, each perhaps with a port. These may be private. */
  hosts: string[]
}

export interface SearchConfig {
  /** Folders of the team's own documents. */
  library: LibraryFolder[]
  /** Where what was parsed of them is kept between starts. */
  cacheFolder: string
  /** Back ends in order, and publishers of statistics. Undefined means all that are set up or need no key. */
  backEnds: string[] | undefined
  /** The ids of the channels that have no outside search. */
  offlineChannels: string[]
  fetch: FetchConfig
  /** The operator's e-mail address or URL, for the User-Agent. */
  contact: string | undefined
  tavily: { url: string; key: string | undefined }
  brave: { url: string; key: string | undefined }
  searxng: { url: string | undefined }
  /** `{language}` in the URL stands for `id` or `en`. */
  wikipedia: { url: string }
  bps: { url: string; key: string | undefined }
  worldBank: { url: string }
  /** `gapMs` is the least time between two requests. */
  comtrade: { url: string; gapMs: number }
  providers: ProviderSearchConfig
}

/** Those whose keys are set. */
export type ProviderApis = Partial<Record<'openai' | 'anthropic', ProviderApi>>

/** The web search of model providers. */
export interface ProviderSearchConfig {
  apis: ProviderApis
  /** The one to use when no other search of the web is set up. */
  preferred: keyof ProviderApis | undefined
  /** The operator's own models, which search if the provider's cheapest does not. */
  models: string[]
}

export interface ModelConfig {
  /** `provider/model` names; each is the fallback of the one before. */
  main: string[]
  fast: string[]
  /** Undefined for the provider's own default. */
  effort: Record<'main' | 'fast', Effort | undefined>
  endpoint: { url: string; key: string | undefined } | undefined
  apis: ProviderApis
  timeoutMs: number
  /** Folders of the team's own skills and specialists. */
  skills: string[]
  specialists: string[]
  /** Providers name their own key variables, so those are looked up on demand. */
  providerKey(variable: string): string | undefined
}

export type StorageConfig = { type: 'postgres'; url: string } | { type: 'embedded'; folder: string }

export interface SlackConfig {
  botToken: string
  apiUrl: string
  /** Whether guests and people of other organisations may use Riset. */
  allowsOutsiders: boolean
  transport: { type: 'socket'; appToken: string } | { type: 'http'; signingSecret: string }
}

export interface GitHubConfig {
  apiUrl: string
  /** Undefined turns the webhook's route off. */
  webhookSecret: string | undefined
  token: string | undefined
  /** Used for the repositories that it is installed on, and the token for any others. */
  app: { id: string; privateKey: string } | undefined
  /** Undefined for the default, which depends on the credentials and the webhook. */
  pollSeconds: number | undefined
}

export interface Amount {
  tokens: number
  usd: number
}

/** All but a run's are for a day, which ends at midnight in `zone`. */
export type Budgets = Record<'run' | 'person' | 'channel' | 'workspace', Amount> & { zone: string }

export interface Config {
  storage: StorageConfig
  /** Undefined means quotes-only mode. */
  models: ModelConfig | undefined
  search: SearchConfig
  mcpServers: McpServerConfig[]
  github: GitHubConfig
  privateRepositories: PrivateRepository[]
  /** `publicUrl` is where other machines reach the server, with no slash at its end. */
  http: {
    host: string
    port: number
    publicUrl: string | undefined
    metricsToken: string | undefined
    mcpToken: string | undefined
  }
  budgets: Budgets
  /** The ids of the people who may see the whole workspace, and pause Riset. */
  admins: string[]
  /** The ids of the only channels that Riset serves, and `dm`. Undefined for all. */
  channels: string[] | undefined
  /** How long events, caches and transcripts are kept. */
  keepDays: number
  /** The OpenTelemetry collector that traces are sent to. */
  tracesUrl: string | undefined
  feedPollMs: number
  /** The shortest time that a schedule may have between two occurrences. */
  minScheduleMinutes: number
  /** How many rounds a goal gets, and how many more at each Continue. */
  goalRounds: number
  concurrentRuns: number
  workerTimeoutMs: number
  logLevel: string | undefined
}

const DATA_DIR = '.riset'

export function readConfig(environment: Environment): Config {
  const databaseUrl = read(environment, 'DATABASE_URL')
  const models = readModels(environment)
  return {
    storage: databaseUrl
      ? { type: 'postgres', url: databaseUrl }
      : { type: 'embedded', folder: read(environment, 'RISET_DATA_DIR') ?? DATA_DIR },
    models,
    search: readSearch(environment, models),
    mcpServers: readMcpServers(environment),
    github: readGitHub(environment),
    privateRepositories: read(environment, 'RISET_GITHUB_PRIVATE_REPOS') ?? [],
    http: {
      publicUrl: read(environment, 'RISET_PUBLIC_URL'),
      host: read(environment, 'HOST') ?? '127.0.0.1',
      port: read(environment, 'PORT') ?? 3000,
      metricsToken: read(environment, 'RISET_METRICS_TOKEN'),
      mcpToken: read(environment, 'RISET_MCP_TOKEN'),
    },
    budgets: readBudgets(environment),
    admins: read(environment, 'RISET_ADMINS') ?? [],
    channels: read(environment, 'RISET_CHANNELS'),
    keepDays: read(environment, 'RISET_KEEP_DAYS') ?? 90,
    tracesUrl: read(environment, 'OTEL_EXPORTER_OTLP_ENDPOINT'),
    feedPollMs: (read(environment, 'RISET_FEED_POLL_SECONDS') ?? 1800) * 1000,
    minScheduleMinutes: read(environment, 'RISET_SCHEDULE_MIN_MINUTES') ?? 60,
    goalRounds: read(environment, 'RISET_GOAL_ROUNDS') ?? 5,
    concurrentRuns: read(environment, 'RISET_CONCURRENT_RUNS') ?? 10,
    workerTimeoutMs: (read(environment, 'RISET_WORKER_TIMEOUT_SECONDS') ?? 600) * 1000,
    logLevel: read(environment, 'RISET_LOG_LEVEL'),
  }
}

function readBudgets(environment: Environment): Budgets {
  const amount = (
    name: 'RUN' | 'PERSON' | 'CHANNEL' | 'WORKSPACE',
    millions: number,
    usd: number,
  ): Amount => ({
    tokens: read(environment, `RISET_${name}_TOKENS`) ?? millions * 1_000_000,
    usd: read(environment, `RISET_${name}_USD`) ?? usd,
  })
  return {
    run: amount('RUN', 1, 3),
    person: amount('PERSON', 5, 10),
    channel: amount('CHANNEL', 10, 20),
    workspace: amount('WORKSPACE', 30, 50),
    zone: read(environment, 'RISET_TIME_ZONE') ?? 'UTC',
  }
}

function readModels(environment: Environment): ModelConfig | undefined {
  const endpointUrl = read(environment, 'RISET_MODEL_URL')
  const endpointKey = read(environment, 'RISET_MODEL_KEY')
  const main = read(environment, 'RISET_MODEL')
  const fast = read(environment, 'RISET_FAST_MODEL')
  const effort = read(environment, 'RISET_REASONING_EFFORT')
  if (main === 'none') return undefined
  if (endpointKey && !endpointUrl) {
    throw badSetting('RISET_MODEL_URL', 'is missing, though RISET_MODEL_KEY is set')
  }
  const apis = readProviderApis(environment)
  const googleKey = readGoogleKey(environment)
  const shared = {
    apis,
    effort: { main: effort, fast: read(environment, 'RISET_FAST_REASONING_EFFORT') ?? effort },
    endpoint: endpointUrl ? { url: endpointUrl, key: endpointKey } : undefined,
    timeoutMs: (read(environment, 'RISET_MODEL_TIMEOUT_SECONDS') ?? 240) * 1000,
    skills: read(environment, 'RISET_SKILLS') ?? [],
    specialists: read(environment, 'RISET_SPECIALISTS') ?? [],
    providerKey: (variable: string) =>
      variable === 'GOOGLE_API_KEY' ? googleKey : environment[variable]?.trim() || undefined,
  }
  if (main) return { ...shared, main, fast: fast ?? main }
  const provider =
    (apis.openai && 'openai') || (apis.anthropic && 'anthropic') || (googleKey && 'google')
  if (provider && !endpointUrl) {
    const defaults = DEFAULT_MODELS[provider]
    return { ...shared, main: [defaults.main], fast: fast ?? [defaults.fast] }
  }
  if (endpointUrl || fast) {
    throw badSetting('RISET_MODEL', 'is missing, though other model settings are given')
  }
  return undefined
}

/** Google's own pages and libraries give the key three names. */
function readGoogleKey(environment: Environment): string | undefined {
  const { GOOGLE_API_KEY, GEMINI_API_KEY, GOOGLE_GENERATIVE_AI_API_KEY } = environment
  const key = GEMINI_API_KEY || GOOGLE_GENERATIVE_AI_API_KEY
  return read({ GOOGLE_API_KEY: GOOGLE_API_KEY || key }, 'GOOGLE_API_KEY')
}

function readProviderApis(environment: Environment): ProviderApis {
  const openai = read(environment, 'OPENAI_API_KEY')
  const anthropic = read(environment, 'ANTHROPIC_API_KEY')
  return {
    ...(openai && { openai: openAiApi(openai, read(environment, 'OPENAI_BASE_URL')) }),
    ...(anthropic && {
      anthropic: anthropicApi(anthropic, read(environment, 'ANTHROPIC_BASE_URL')),
    }),
  }
}

/** Someone who runs models of their own, or none, has not chosen to send a provider anything. */
function readProviderSearch(
  environment: Environment,
  config: ModelConfig | undefined,
): ProviderSearchConfig {
  const apis = readProviderApis(environment)
  if (!config || config.endpoint) return { apis, preferred: undefined, models: [] }
  const models = [...config.fast, ...config.main]
  const offered = (['openai', 'anthropic'] as const).filter((name) => apis[name])
  const inUse = models.map((name) => splitModelName(name).provider)
  return { apis, models, preferred: offered.find((name) => inUse.includes(name)) ?? offered[0] }
}

function readSearch(environment: Environment, models: ModelConfig | undefined): SearchConfig {
  const backEnds = read(environment, 'RISET_SEARCH')?.map((name) => name.toLowerCase())
  const hosts = read(environment, 'RISET_FETCH') ?? ['public']
  return {
    cacheFolder: join(read(environment, 'RISET_DATA_DIR') ?? DATA_DIR, 'library'),
    library: read(environment, 'RISET_LIBRARY') ?? [],
    backEnds: backEnds?.join() === 'none' ? [] : backEnds,
    offlineChannels: read(environment, 'RISET_OFFLINE_CHANNELS') ?? [],
    fetch: {
      allowsPublic: hosts.includes('public'),
      hosts: hosts.filter((name) => name !== 'public' && name !== 'none'),
    },
    contact: read(environment, 'RISET_CONTACT'),
    brave: {
      url: read(environment, 'BRAVE_API_URL') ?? 'https://api.search.brave.com',
      key: read(environment, 'BRAVE_API_KEY'),
    },
    searxng: { url: read(environment, 'SEARXNG_URL') },
    tavily: {
      url: read(environment, 'TAVILY_API_URL') ?? 'https://api.tavily.com',
      key: read(environment, 'TAVILY_API_KEY'),
    },
    wikipedia: {
      url: read(environment, 'WIKIPEDIA_API_URL') ?? 'https://{language}.wikipedia.org/w/api.php',
    },
    bps: {
      url: read(environment, 'BPS_API_URL') ?? 'https://webapi.bps.go.id/v1/api',
      key: read(environment, 'BPS_API_KEY'),
    },
    worldBank: { url: read(environment, 'WORLD_BANK_API_URL') ?? 'https://api.worldbank.org/v2' },
    comtrade: {
      url: read(environment, 'COMTRADE_API_URL') ?? 'https://comtradeapi.un.org',
      // Without a key, it refuses a request within about three seconds of the last.
      gapMs: 4000,
    },
    providers: readProviderSearch(environment, models),
  }
}

function readGitHub(environment: Environment): GitHubConfig {
  const id = read(environment, 'GITHUB_APP_ID')
  const key = read(environment, 'GITHUB_APP_PRIVATE_KEY')
  if (id && !key)
    throw badSetting('GITHUB_APP_PRIVATE_KEY', 'is missing, though GITHUB_APP_ID is set')
  if (key && !id) throw badSetting('GITHUB_APP_ID', 'is missing, though the App’s key is set')
  return {
    apiUrl: read(environment, 'GITHUB_API_URL') ?? 'https://api.github.com',
    webhookSecret: read(environment, 'GITHUB_WEBHOOK_SECRET'),
    token: read(environment, 'GITHUB_TOKEN'),
    app: id && key ? { id, privateKey: key } : undefined,
    pollSeconds: read(environment, 'RISET_GITHUB_POLL_SECONDS'),
  }
}

export function readSlackConfig(environment: Environment): SlackConfig {
  const botToken = read(environment, 'SLACK_BOT_TOKEN')
  if (!botToken) throw badSetting('SLACK_BOT_TOKEN', 'is missing')
  const shared = {
    botToken,
    allowsOutsiders: read(environment, 'RISET_ALLOW_OUTSIDERS') ?? false,
    apiUrl: read(environment, 'SLACK_API_URL') ?? 'https://slack.com/api/',
  }
  const appToken = read(environment, 'SLACK_APP_TOKEN')
  if (appToken) return { ...shared, transport: { type: 'socket', appToken } }
  const signingSecret = read(environment, 'SLACK_SIGNING_SECRET')
  if (signingSecret) return { ...shared, transport: { type: 'http', signingSecret } }
  throw new SettingError(
    'SLACK_APP_TOKEN or SLACK_SIGNING_SECRET',
    'is missing',
    'Set the first for Socket Mode or the second for HTTP; both are on the Basic Information page',
  )
}

/** The process's variables, and those of a `.env` file in the working folder that it lacks. */
export function loadEnvironment(): Environment {
  const file = existsSync('.env') ? parseEnv(legacyHookDecode(readFileSync('.env'))) : {}
  Object.assign(process.env, { ...file, ...process.env })
  // Providers' clients read their own variables, and would take an empty base URL for one.
  for (const [name, value] of Object.entries(process.env)) if (!value) delete process.env[name]
  return process.env
}

/** Mastra takes these two switches from the environment only. */
export function keepMastraOffline(): void {
  process.env.MASTRA_TELEMETRY_DISABLED = '1'
  process.env.MASTRA_OFFLINE = '1'
}
