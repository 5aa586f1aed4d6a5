import { existsSync, readFileSync } from 'node:fs'
import { dirname, isAbsolute, resolve } from 'node:path'
import { legacyHookDecode } from '@exodus/bytes/encoding.js'
import { z } from 'zod'
import { codeOf, messageOf, SettingError } from '../lib/errors.ts'
import { maskSecrets } from '../lib/secrets.ts'
import { clip, oneLine, unique } from '../lib/text.ts'
import { isUrl } from '../lib/urls.ts'
import { badSetting, type Environment, read } from './settings.ts'

export type McpTransport =
  | { type: 'stdio'; command: string; args: string[]; env: Record<string, string>; cwd?: string }
  | { type: 'http'; url: string; headers: Record<string, string>; oauth?: OAuthConfig }

/** For a server that does not register clients by itself, or whose own scopes are too wide. */
export type OAuthConfig = z.output<typeof oauth>

/** One entry of the `mcpServers` file, with its variables expanded. */
export interface McpServerConfig {
  /** Its name in lower case, which is its connector's id. */
  id: string
  transport: McpTransport
  /** The only tools that may be called. */
  tools: string[]
  /** Channel ids, `dm` and `*`. With none it serves only the terminal. */
  channels: string[]
  /** What must be masked in all that it says. */
  secrets: string[]
}

/** Providers take 128 tools in a call, and Riset has some of its own. */
const MAX_TOOLS = 100
const MIN_SECRET_CHARACTERS = 6
const VARIABLE = /\$\{(?:env:)?([A-Za-z_]\w*)(?::-([^}]*))?\}|\$\{[^}]*\}?/g
const SECRET_NAME =
  /key(?!word)|token|secret|pass(?!age)|pwd|sandi|auth(?!ors?(?:\b|_))|cred|cookie|bearer|headers|(?:\b|_)(?:pat|pw|jwt|dsn|sig)(?:\b|_)/i
/** A long run of letters and digits, a UUID, or a long mix of digits and both cases. */
const RANDOM = [
  /(?=[a-z]*\d)[a-z\d]{16}|[a-z]{24}|[\da-f]{8}(?:-[\da-f]{4}){3}/i,
  /^(?=.*\d)(?=.*[a-z][A-Z])\S{16,}$/,
]
/** Fields of other clients that are one letter from one of Riset's. */
const OF_OTHERS = ['auth', 'cmd']

const text = z.string()
const scalar = z.union([text, z.number(), z.boolean()]).transform(String)
const channel = text.regex(/^(?:\*|dm|[CDG][A-Z\d]{2,})$/)
const oauth = z
  .strictObject({
    clientId: text.min(1),
    clientSecret: text.min(1),
    scopes: z.union([z.array(text), text.transform((all) => [all])]),
    callbackPort: z.int().min(1).max(65_535),
  })
  .partial()
  .refine(({ clientId, clientSecret }) => clientId || !clientSecret)

/** The fields that Riset reads: the shape of each, and what to do when it is wrong. */
const FIELDS = {
  type: [
    z.enum(['stdio', 'http', 'streamable-http', 'streamableHttp']),
    'Give stdio or http. For a server with the older sse, give its Streamable HTTP address, which often ends in /mcp',
  ],
  command: [text.min(1), 'Give the program to start, and its arguments in "args"'],
  args: [z.array(scalar), 'Give a list of strings'],
  env: [z.record(text, scalar), 'Give an object of names and strings'],
  cwd: [text.min(1), 'Give a folder'],
  url: [text, 'Give an http or https URL. A password belongs in "headers"'],
  headers: [z.record(text, scalar), 'Give an object of header names and one-line ASCII strings'],
  oauth: [
    oauth,
    'Give any of "clientId", its "clientSecret", a list of "scopes", and a number as "callbackPort"',
  ],
  tools: [
    z.array(text.regex(/^[^*\s]+$/)).min(1),
    'List each tool by its name, as in ["search", "fetch"]. riset doctor shows what a server has',
  ],
  channels: [
    z.preprocess((given) => [given].flat(), z.array(channel)),
    'List channel ids, as in ["C0123"], "dm" for direct messages, or "*" for all',
  ],
  disabled: [z.boolean(), 'Give true or false'],
  enabled: [z.boolean(), 'Give true or false'],
} as const

type Field = keyof typeof FIELDS
type Value<Name extends Field> = z.output<(typeof FIELDS)[Name][0]>

const object = z.record(text, z.unknown())

export function readMcpServers(environment: Environment): McpServerConfig[] {
  const path = read(environment, 'RISET_MCP_CONFIG')
  if (!path) return []
  const servers = Object.entries(entriesIn(path)).flatMap(
    ([name, entry]) => serverOf(name, entry, environment, dirname(path)) ?? [],
  )
  const twice = servers.find(({ id }, at) => servers.findIndex((one) => one.id === id) < at)
  if (twice) throw badServer(twice.id, 'is named twice', 'Rename one. Case does not count')
  if (servers.flatMap(({ tools }) => tools).length > MAX_TOOLS) {
    const remedy = 'Keep only those that research needs'
    throw new SettingError('RISET_MCP_CONFIG', `allows more than ${MAX_TOOLS} tools`, remedy)
  }
  return servers
}

export function badServer(name: string, problem: string, remedy: string): SettingError {
  const shown = clip(oneLine(name), 60)
  return new SettingError(`RISET_MCP_CONFIG: the server “${shown}”`, problem, remedy)
}

function entriesIn(path: string): Record<string, unknown> {
  let file: unknown
  try {
    file = JSON.parse(legacyHookDecode(readFileSync(path)))
  } catch (error) {
    // The parser's own message quotes the file, which may hold a token.
    const position = /at position \d+/.exec(messageOf(error))?.[0]
    const problem =
      error instanceof SyntaxError
        ? `is not valid JSON${position ? ` ${position}` : ''}`
        : `cannot be read (${codeOf(error)})`
    throw badSetting('RISET_MCP_CONFIG', `names ${path}, which ${problem}`)
  }
  const parsed = z.object({ mcpServers: object }).safeParse(file)
  if (parsed.success) return parsed.data.mcpServers
  throw badSetting('RISET_MCP_CONFIG', `names ${path}, which has no "mcpServers" object`)
}

/** Undefined for one that is turned off. Keys that only other clients know are passed over. */
function serverOf(
  name: string,
  given: unknown,
  environment: Environment,
  folder: string,
): McpServerConfig | undefined {
  const entry = object.safeParse(given).data
  if (!entry) throw badServer(name, 'is not an object', 'Give it a "command" or a "url"')
  const secrets: string[] = []
  const invalid = (key: Field): SettingError =>
    badServer(name, `has a "${key}" that is not valid`, FIELDS[key][1])

  function field<Name extends Field>(key: Name): Value<Name> | undefined {
    if (entry?.[key] === undefined || entry[key] === null) return undefined
    const parsed = FIELDS[key][0].safeParse(entry[key])
    if (parsed.success) return parsed.data as Value<Name>
    if (key !== 'channels') throw invalid(key)
    const bad = [entry[key]].flat().find((one) => !channel.safeParse(one).success)
    const problem = `has ${clip(JSON.stringify(bad), 60)} in a "channels" that is not valid`
    throw badServer(name, problem, FIELDS[key][1])
  }

  /** `label` is what it stands under: a name in `env`, or the flag before it. */
  function expand(key: Field, written: string, label = ''): string {
    const values: string[] = []
    const whole = written.replace(
      VARIABLE,
      (_whole, variable: string | undefined, fallback: string | undefined, at: number) => {
        if (!variable) {
          const remedy = `Write \${NAME} or \${NAME:-default}`
          throw badServer(name, `has a variable in "${key}" that Riset cannot read`, remedy)
        }
        const value = environment[variable]?.trim()
        if (!value && fallback === undefined) {
          const remedy = `Set ${variable} in the environment or in .env`
          throw badServer(name, `needs ${variable} for "${key}", which is not set`, remedy)
        }
        const names = `${variable} ${label} ${/[\w-]+["']?[=: ]+["']?$/.exec(written.slice(0, at)) ?? ''}`
        const isNamed = key === 'headers' || key === 'oauth' || SECRET_NAME.test(names)
        if (value) (isNamed ? secrets : values).push(value)
        return value || (fallback ?? '')
      },
    )
    const masked = maskSecrets(whole)
    secrets.push(
      ...values.filter((one) => !masked.includes(one) || RANDOM.some((shape) => shape.test(one))),
    )
    return whole
  }

  const expandAll = (key: 'env' | 'headers'): Record<string, string> =>
    Object.fromEntries(
      Object.entries(field(key) ?? {}).map(([one, value]) => [one, expand(key, value, one)]),
    )

  function transportOf(): McpTransport {
    const [type, command, url, cwd] = [field('type'), field('command'), field('url'), field('cwd')]
    if (command && url)
      throw badServer(name, 'has both a "command" and a "url"', 'Keep one of them')
    if (command && (type ?? 'stdio') === 'stdio') {
      return {
        type: 'stdio',
        command: expand('command', command),
        args: (field('args') ?? []).map((one, at, all) =>
          expand('args', one, /^-[\w-]+$/.exec(all[at - 1] ?? '')?.[0]),
        ),
        env: expandAll('env'),
        cwd: cwd && resolve(folder, expand('cwd', cwd)),
      }
    }
    if (url === undefined || type === 'stdio') {
      const lacking = type ? (type === 'stdio' ? '"command"' : '"url"') : '"command" or "url"'
      throw badServer(name, `has no ${lacking}`, 'Give a "command" for stdio, or a "url" for http')
    }
    const http = { type: 'http', url: expand('url', url), headers: expandAll('headers') } as const
    if (!/^https?:\/\/[^/@]+(?:\/|$)/i.test(http.url) || !isUrl(http.url)) throw invalid('url')
    if (!Object.entries(http.headers).every(isHeader)) throw invalid('headers')
    return field('oauth') ? { ...http, oauth: oauthBeside(http.headers) } : http
  }

  function oauthBeside(headers: Record<string, string>): OAuthConfig {
    if (new Headers(headers).has('authorization'))
      throw badServer(name, 'has both "oauth" and an Authorization header', 'Keep one of them')
    const { clientId, clientSecret, ...rest } = field('oauth') ?? {}
    const [id, secret] = [clientId, clientSecret].map((one) => one && expand('oauth', one))
    return { ...rest, clientId: id, clientSecret: secret || undefined }
  }

  if (field('disabled') || field('enabled') === false) return undefined
  for (const key of Object.keys(entry).filter(
    (one) => !(one in FIELDS || OF_OTHERS.includes(one)),
  )) {
    const meant = Object.keys(FIELDS).find((one) => isSlipFor(key.toLowerCase(), one))
    if (meant)
      throw badServer(name, `has the unknown field ${JSON.stringify(key)}`, `Write "${meant}"`)
  }
  const id = idOf(name)
  const transport = transportOf()
  return {
    id,
    transport,
    tools: unique(field('tools') ?? ['search', 'fetch']),
    channels: field('channels') ?? [],
    secrets: secretsOf(transport, secrets),
  }
}

/** The same but for one letter, or for two that are swapped. */
function isSlipFor(given: string, meant: string): boolean {
  let at = 0
  while (at < meant.length && given[at] === meant[at]) at += 1
  const [one, other] = [given.slice(at), meant.slice(at)]
  const swapped = one.charAt(1) + one.charAt(0) + one.slice(2)
  return [one.slice(1), swapped].includes(other) || [one, one.slice(1)].includes(other.slice(1))
}

/** It has no two underscores in a row, so those can part it from a tool's name. */
export function normalName(name: string): string {
  return (name.toLowerCase().match(/[a-z\d]+(?:_[a-z\d]+)*/g) ?? []).join('-')
}

function idOf(name: string): string {
  const id = normalName(name)
  if (/^[a-z].{0,39}$/.test(id)) return id
  const remedy = 'Give up to 40 letters, digits, - and _, starting with a letter'
  throw badServer(name, 'has a name that is not valid', remedy)
}

function isHeader([name, value]: [string, string]): boolean {
  return /^[\w!#$%&'*+.^`|~-]+$/.test(name) && /^[\t -~]*$/.test(value)
}

/** Whatever it is named, a folder or a site's bare address must stay legible in results. */
function secretsOf(transport: McpTransport, expanded: string[]): string[] {
  const written = Object.entries(transport.type === 'http' ? transport.headers : transport.env)
    .filter(([name]) => SECRET_NAME.test(name))
    .map(([, value]) => value)
  const isPlace = (value: string): boolean =>
    /^https?:\/\/[^/@?#]+\/?$/.test(value) || (isAbsolute(value) && existsSync(value))
  const secrets = [...expanded, ...written]
    .filter((value) => !isPlace(value))
    .flatMap((value) => [
      value,
      // The token behind a scheme such as Bearer, and the password in a URL.
      ...(/^[\w-]+ (\S+)$/.exec(value)?.slice(1) ?? []),
      ...(/:\/\/[^/:]*:([^/]+)@/.exec(value)?.slice(1) ?? []),
    ])
  return unique(secrets).filter(({ length }) => length >= MIN_SECRET_CHARACTERS)
}
