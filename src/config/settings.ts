import { homedir } from 'node:os'
import { z } from 'zod'
import { SettingError } from '../lib/errors.ts'
import { EFFORTS } from './model-providers.ts'

export type Environment = Readonly<Record<string, string | undefined>>

/** With no channels, any may search it. */
export interface LibraryFolder {
  path: string
  channels: string[] | undefined
}

/** `name` is `owner/repo` or `owner/*`, in lower case. With no channels, any may watch it. */
export interface PrivateRepository {
  name: string
  channels: string[] | undefined
}

const text = z.string()
const list = text.transform((value) => value.split(/\s*,\s*/).filter(Boolean))
/** No shell expands the ~ in a .env file. */
const path = text.transform((value) => value.replace(/^~(?=\/|$)/, homedir))
const url = z.url({ protocol: /^https?$/ })
const apiKey = text.regex(/^(?!["'])[!-~]+$/)
const modelList = list.pipe(z.array(text.regex(/^[^/\s]+\/\S+$/)).min(1))
const whole = (min: number, max: number) => z.coerce.number().int().min(min).max(max)
const channelId = text.regex(/^[CDG][A-Z\d]{2,}$/)
const libraryFolder = path.transform((value): LibraryFolder => {
  const [, folder = value, channels] = /^(.+)=([CDG][A-Z\d]{2,}(?:\+[A-Z\d]+)*)$/.exec(value) ?? []
  return { path: folder, channels: channels?.split('+') }
})
const host = text.toLowerCase().regex(/^(?:[\w.-]+|\[[\da-f:]+\])(?::\d+)?$/)
const baseUrl = url.transform((value) => value.replace(/\/+$/, ''))
const privateRepository = text
  .regex(/^[\w.-]+\/(?:[\w.-]+|\*)(?:=[A-Z\d]+(?:\+[A-Z\d]+)*)?$/)
  .transform((value): PrivateRepository => {
    const [name = '', channels] = value.split('=')
    return { name: name.toLowerCase(), channels: channels?.split('+') }
  })
/** Where a setting cannot have several lines, people write \n. */
const privateKey = text
  .regex(/-----BEGIN [A-Z ]*PRIVATE KEY-----.+-----END/s)
  .transform((value) => value.replaceAll('\\n', '\n'))

// In Indonesian, 500.000 is half a million. Read as 500, it would pass unnoticed.
const tokens = [
  text.regex(/^[1-9]\d{0,14}$/).transform(Number),
  'Give a number of tokens above 0, with no separators, such as 2000000',
] as const
const dollars = [
  text
    .regex(/^\d+(?:\.\d\d?)?$/)
    .transform(Number)
    .pipe(z.number().positive()),
  'Give US dollars above 0, with a point only before the cents, such as 1000 or 2.50',
] as const

const effort = [
  text.toLowerCase().pipe(z.enum(EFFORTS)),
  `Give one of ${EFFORTS.join(', ')}`,
] as const

const bearerToken = [
  text.regex(/^[!-~]+$/),
  'Give a secret in ASCII with no spaces, such as the output of openssl rand -hex 16',
] as const

function isTimeZone(timeZone: string): boolean {
  try {
    return Boolean(new Intl.DateTimeFormat('en', { timeZone }))
  } catch {
    return false
  }
}

/** Every variable that Riset reads: its shape, and what to do when it is wrong. */
export const SETTINGS = {
  SLACK_BOT_TOKEN: [
    text.startsWith('xoxb-'),
    'Copy the Bot User OAuth Token (xoxb-…) from the Slack app’s OAuth & Permissions page',
  ],
  SLACK_APP_TOKEN: [
    text.startsWith('xapp-'),
    'Create an app-level token (xapp-…) with connections:write on the app’s Basic Information page',
  ],
  SLACK_SIGNING_SECRET: [text, 'Copy it from the Slack app’s Basic Information page'],
  SLACK_API_URL: [url, 'Give a URL such as https://slack.com/api/'],
  HOST: [text, 'Give an address of this machine, such as 127.0.0.1 or 0.0.0.0'],
  PORT: [whole(0, 65_535), 'Give a free port number, such as 3000'],
  DATABASE_URL: [
    text.regex(/^postgres(ql)?:\/\//),
    'Give postgres://user:password@host:5432/database, or unset it to use the embedded database',
  ],
  RISET_DATA_DIR: [path, 'Give a folder that Riset may write to'],
  RISET_MODEL: [
    z.literal('none').or(modelList),
    'Give provider/model, or several with commas between them, or none for quotes only',
  ],
  RISET_FAST_MODEL: [modelList, 'Give provider/model, or several with commas between them'],
  RISET_REASONING_EFFORT: effort,
  RISET_FAST_REASONING_EFFORT: effort,
  RISET_MODEL_URL: [url, 'Give a base URL such as http://127.0.0.1:11434/v1'],
  RISET_MODEL_KEY: [text, 'Give the key that RISET_MODEL_URL expects'],
  RISET_MODEL_TIMEOUT_SECONDS: [whole(1, 3600), 'Give a whole number from 1 to 3600'],
  RISET_WORKER_TIMEOUT_SECONDS: [whole(1, 7200), 'Give a whole number from 1 to 7200'],
  RISET_SKILLS: [
    list.pipe(z.array(path)),
    'Give folders that hold one folder with a SKILL.md for each skill',
  ],
  RISET_SPECIALISTS: [
    list.pipe(z.array(path)),
    'Give folders that hold one Markdown file for each specialist',
  ],
  RISET_ALLOW_OUTSIDERS: [z.stringbool(), 'Give true or false'],
  OPENAI_API_KEY: [apiKey, 'Give an OpenAI API key, with no quotation marks'],
  ANTHROPIC_API_KEY: [apiKey, 'Give an Anthropic API key, with no quotation marks'],
  GOOGLE_API_KEY: [apiKey, 'Give a Gemini API key, with no quotation marks'],
  OPENAI_BASE_URL: [baseUrl, 'Give a URL such as https://api.openai.com/v1'],
  ANTHROPIC_BASE_URL: [baseUrl, 'Give a URL such as https://api.anthropic.com/v1'],
  GOOGLE_BASE_URL: [baseUrl, 'Give a URL such as https://generativelanguage.googleapis.com/v1beta'],
  RISET_LIBRARY: [
    list.pipe(z.array(libraryFolder)),
    'Give folders or files, with commas between them',
  ],
  RISET_MCP_CONFIG: [
    path,
    'Give a JSON file such as {"mcpServers": {"wiki": {"url": "https://…"}}}',
  ],
  RISET_SEARCH: [list, 'Give back ends with commas between them, or none'],
  RISET_OFFLINE_CHANNELS: [
    list.pipe(z.array(channelId)),
    'Give channel ids, such as C0123, with commas between them',
  ],
  RISET_FETCH: [
    list.pipe(z.array(host)),
    'Give public, or none, and any private hosts, with commas between them, as in public,wiki.corp:8080',
  ],
  BRAVE_API_KEY: [text.regex(/^[!-~]+$/), 'Give a Brave Search API key'],
  BRAVE_API_URL: [baseUrl, 'Give a URL such as https://api.search.brave.com'],
  SEARXNG_URL: [baseUrl, 'Give the URL of your SearXNG, such as http://127.0.0.1:8080'],
  TAVILY_API_KEY: [text, 'Give a Tavily API key'],
  TAVILY_API_URL: [baseUrl, 'Give a URL such as https://api.tavily.com'],
  WIKIPEDIA_API_URL: [url, 'Give a URL such as https://{language}.wikipedia.org/w/api.php'],
  BPS_API_KEY: [text.regex(/^[\w-]+$/), 'Give the key of an application at webapi.bps.go.id'],
  BPS_API_URL: [baseUrl, 'Give a URL such as https://webapi.bps.go.id/v1/api'],
  WORLD_BANK_API_URL: [baseUrl, 'Give a URL such as https://api.worldbank.org/v2'],
  COMTRADE_API_URL: [baseUrl, 'Give a URL such as https://comtradeapi.un.org'],
  RISET_CONTACT: [text.regex(/^[ -~]+$/), 'Give your e-mail address or URL, in ASCII'],
  GITHUB_API_URL: [baseUrl, 'Give a URL such as https://github.example.com/api/v3'],
  GITHUB_WEBHOOK_SECRET: [text, 'Give the secret that the webhook has on GitHub'],
  GITHUB_TOKEN: [text.regex(/^[!-~]+$/), 'Give a GitHub token that may read the repositories'],
  GITHUB_APP_ID: [text.regex(/^[\w.]+$/), 'Copy the App ID from the GitHub App’s settings'],
  GITHUB_APP_PRIVATE_KEY: [privateKey, 'Give the whole text of the GitHub App’s .pem file'],
  RISET_GITHUB_PRIVATE_REPOS: [
    list.pipe(z.array(privateRepository)),
    'Give owner/repo or owner/*, with commas between them, and after = any channel ids, as in acme/api=C0123+C0456',
  ],
  RISET_GITHUB_POLL_SECONDS: [whole(1, 86_400), 'Give a whole number from 1 to 86400'],
  RISET_FEED_POLL_SECONDS: [whole(1, 86_400), 'Give a whole number from 1 to 86400'],
  RISET_SCHEDULE_MIN_MINUTES: [whole(1, 1440), 'Give a whole number from 1 to 1440'],
  RISET_GOAL_ROUNDS: [whole(1, 20), 'Give a whole number from 1 to 20'],
  RISET_RUN_TOKENS: tokens,
  RISET_RUN_USD: dollars,
  RISET_PERSON_TOKENS: tokens,
  RISET_PERSON_USD: dollars,
  RISET_CHANNEL_TOKENS: tokens,
  RISET_CHANNEL_USD: dollars,
  RISET_WORKSPACE_TOKENS: tokens,
  RISET_WORKSPACE_USD: dollars,
  RISET_TIME_ZONE: [text.refine(isTimeZone), 'Give an IANA name, such as Asia/Jakarta'],
  RISET_ADMINS: [
    list.pipe(z.array(text.regex(/^[UW][A-Z\d]{2,}$/))),
    'Give member ids, such as U0123, with commas between them',
  ],
  RISET_CHANNELS: [
    list.pipe(z.array(channelId.or(z.literal('dm')))),
    'Give channel ids, such as C0123, and dm for direct messages, with commas between them',
  ],
  RISET_KEEP_DAYS: [whole(1, 36_500), 'Give a whole number of days, from 1'],
  RISET_METRICS_TOKEN: bearerToken,
  RISET_MCP_TOKEN: bearerToken,
  OTEL_EXPORTER_OTLP_ENDPOINT: [baseUrl, 'Give a collector’s URL, such as http://127.0.0.1:4318'],
  RISET_PUBLIC_URL: [baseUrl, 'Give the URL at which your CI reaches Riset'],
  RISET_CONCURRENT_RUNS: [whole(1, 50), 'Give a whole number from 1 to 50'],
  RISET_LOG_LEVEL: [
    z.enum(['debug', 'info', 'warn', 'error', 'silent']),
    'Give debug, info, warn, error or silent',
  ],
} as const

type Setting = keyof typeof SETTINGS
type Value<Name extends Setting> = z.output<(typeof SETTINGS)[Name][0]>

/** An error about a setting, with its usual remedy. Values are left out: many are secrets. */
export function badSetting(name: Setting, problem: string, cause?: unknown): SettingError {
  return new SettingError(name, problem, SETTINGS[name][1], { cause })
}

/** A misspelt limit would else leave its default in force, unnoticed. */
export function unknownSettings(environment: Environment): string[] {
  return Object.keys(environment).filter((name) => name.startsWith('RISET_') && !(name in SETTINGS))
}

export function read<Name extends Setting>(
  environment: Environment,
  name: Name,
): Value<Name> | undefined {
  const raw = environment[name]?.trim()
  if (!raw) return undefined
  const parsed = SETTINGS[name][0].safeParse(raw)
  if (!parsed.success) throw badSetting(name, 'is not valid')
  return parsed.data as Value<Name>
}
