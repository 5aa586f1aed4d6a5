import { AsyncLocalStorage } from 'node:async_hooks'
import { type DestinationStream, destination, type Logger, pino } from 'pino'
import { MASK } from './private-keys.ts'
import { maskSecrets } from './secrets.ts'
import { clip, oneLine } from './text.ts'

export type Log = Logger

interface Ids {
  thread?: string
  run?: string
}

type Environment = Readonly<NodeJS.ProcessEnv>
type Scrub = (text: string) => string

const WITHHELD = '[withheld]'
const MAX_CHARACTERS = 300
const MAX_CAUSES = 4
const MIN_SECRET_CHARACTERS = 6

/** The only fields whose text is written. Any field may hold a number. */
const NAMED_FIELDS = new Set([
  ...[
    'thread',
    'run',
    'id',
    'queue',
    'schedule',
    'watch',
    'event',
    'watchTarget',
    'agent',
    'models',
  ],
  ...['msg', 'hostname', 'from', 'transport', 'path', 'code', 'outcome', 'result', 'runError'],
  ...['post', 'what', 'malformed', 'type', 'message', 'stack'],
])

/** Libraries put the values that they refuse in quotes, or as JSON. Postgres quotes names too. */
const VALUES = [
  /(?<!(?:relation|column|constraint|schema|database|role|user) )(?<![\w"])["“].*["”]/g,
  /(?<!\w)'[^']*\s.*'(?!\w)/g,
  /\[?\s*\{.*|(?<=\b(?:Text|Value): ).*/g,
]
const ADDRESS = /\b([a-z][a-z\d+]{0,20}:\/\/)(?:[^\s/]*@)?([^\s/?#)]*)[^\s)]*/gi

const ids = new AsyncLocalStorage<Ids>()

/** Every line and span of the work carries these ids, whichever part of Riset writes it. */
export function withIds<Result>(given: Ids, work: () => Result): Result {
  return ids.run(given, work)
}

export function currentIds(): Ids {
  return { ...ids.getStore() }
}

/** JSON lines with no secret and nothing that people wrote. On stderr: stdout is for reports. */
export function createLog(
  level: string,
  environment: Environment = {},
  stream: DestinationStream = destination({ dest: 2, sync: true }),
): Log {
  const conceal = concealing(environment)
  const scrub: Scrub = (text) => clip(withoutValues(maskSecrets(conceal(text))), MAX_CHARACTERS)
  // The finished line is the one place that a child's bindings and every message pass through.
  const streamWrite = (line: string): string =>
    `${JSON.stringify(screened(JSON.parse(line), '', scrub))}\n`
  const serializers = { err: describeError }
  return pino({ level, mixin: currentIds, serializers, hooks: { streamWrite } }, stream)
}

/** For a person at a terminal: only what each line says. */
export function createPlainLog(level: string): Log {
  const write = (line: string): void => {
    const { msg, err }: { msg: string; err?: { message: string } } = JSON.parse(line)
    console.error(`riset: ${maskSecrets(oneLine(err ? `${msg}: ${err.message}` : msg))}`)
  }
  return pino({ level }, { write })
}

/** Masks the settings' own keys and passwords, many of which have no shape to know them by. */
export function concealing(environment: Environment): Scrub {
  const secrets = Object.entries(environment)
    .flatMap(([name, value = '']) =>
      /(?:KEY|TOKEN|SECRET|PASSWORD|HEADERS)$/.test(name)
        ? value.trim()
        : (/:\/\/([^/:]*:([^/]+))@/.exec(value)?.slice(1) ?? []),
    )
    .filter((secret) => secret.length >= MIN_SECRET_CHARACTERS)
  return (text) => secrets.reduce((rest, secret) => rest.replaceAll(secret, MASK), text)
}

function screened(value: unknown, field: string, scrub: Scrub): unknown {
  if (typeof value === 'string') return NAMED_FIELDS.has(field) ? scrub(value) : WITHHELD
  if (Array.isArray(value)) return value.map((item) => screened(item, field, scrub))
  if (typeof value !== 'object' || value === null) return value
  return Object.fromEntries(
    Object.entries(value).map(([name, item]) => [name, screened(item, name, scrub)]),
  )
}

/** A token can be in any part of an address but its host. */
function withoutValues(text: string): string {
  const line = oneLine(text.slice(0, MAX_CHARACTERS * 10)).replace(ADDRESS, '$1$2')
  // A value can hold anything, its closing quote included, so each pattern takes all that it can.
  return VALUES.reduce((rest, pattern) => rest.replace(pattern, WITHHELD), line)
}

/** Errors carry request bodies, headers and rows, so their parts are picked and never copied. */
function describeError(error: unknown, depth = 0): object {
  if (!(error instanceof Error)) return { type: typeof error }
  const { code, status, statusCode }: Error & Record<string, unknown> = Object(error)
  return {
    type: error.name,
    message: isFromProvider(error) ? WITHHELD : error.message,
    code: typeof code === 'object' ? undefined : code,
    status: [status, statusCode].find((one) => typeof one === 'number'),
    stack: framesOf(error),
    cause: error.cause && depth < MAX_CAUSES ? describeError(error.cause, depth + 1) : undefined,
  }
}

/** A model's provider may repeat the prompt in its own words, and wrappers repeat the provider. */
function isFromProvider(error: unknown, depth = 0): boolean {
  if (!(error instanceof Error) || depth > MAX_CAUSES) return false
  return 'requestBodyValues' in error || isFromProvider(error.cause, depth + 1)
}

/** A stack begins with the message, which can have several lines. */
function framesOf({ stack = '', message }: Error): string[] {
  const frames = stack.replace(message, '').match(/(?<=^ {4}at ).*:\d+:\d+\)?$/gm) ?? []
  return frames.map((frame) => frame.replace('file://', ''))
}
