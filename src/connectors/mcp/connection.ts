import type { CallToolResult, ReadResourceResult, Tool } from '@modelcontextprotocol/client'
import type { McpServerConfig } from '../../config/mcp.ts'
import { codeOf, messageOf } from '../../lib/errors.ts'
import type { Log } from '../../lib/log.ts'
import { MASK } from '../../lib/private-keys.ts'
import { maskSecrets } from '../../lib/secrets.ts'
import { clip, oneLine, unique } from '../../lib/text.ts'
import { TimeoutError, untilAborted, within } from '../../lib/waiting.ts'
import type { Outage } from '../../report/source.ts'
import { valuesOf } from './content.ts'
import { isErrorReply } from './envelope.ts'
import { SignInNeeded, type SignIns } from './oauth/sign-ins.ts'
import type { Request, Session } from './session.ts'

/** A server, for as long as the process lives. Nothing that it returns or throws holds a secret. */
export interface Connection {
  server: McpServerConfig
  /** All that the server has, allowed or not. This and the rest throw `ServerDown`. */
  tools(signal: AbortSignal): Promise<Tool[]>
  /** Sends it once, whatever happens. Throws `Refusal` too, as `readResource` does. */
  call(name: string, input: unknown, signal: AbortSignal): Promise<CallToolResult>
  readResource(uri: string, signal: AbortSignal): Promise<ReadResourceResult>
  mask(text: string): string
  close(): Promise<void>
}

export interface ConnectionOptions {
  log: Pick<Log, 'warn'>
  /** Where an HTTP server gets its token from, if not from its `headers`. */
  signIns?: SignIns
  limits?: Partial<typeof LIMITS>
}

const LIMITS = {
  /** A first `npx` downloads its package, so a start may take longer than anyone waits for it. */
  startMs: 90_000,
  waitForStartMs: 15_000,
  callMs: 20_000,
  /** After the second failure in a row. It doubles with each one more. */
  firstPauseMs: 5000,
  maxPauseMs: 300_000,
  /** A session that the server may have forgotten is replaced, since a failed call is not repeated. */
  idleMs: 60_000,
  maxBytes: 16 * 1024 * 1024,
  maxUnasked: 1000,
}

const MAX_REASON_CHARACTERS = 600
const MAX_CAUSES = 4
const OUTAGES: Record<number, Outage> = { 401: 'bad-key', 403: 'bad-key', 429: 'rate-limited' }

/** It gave no answer. */
export class ServerDown extends Error {
  override readonly name = 'ServerDown'
  readonly outage: Outage
  /** What to do, if it refused for want of a sign-in. */
  remedy?: string

  constructor(message: string, outage: Outage = 'down') {
    super(message)
    this.outage = outage
  }
}

/** It answered with an error. The message is the server's own text. */
export class Refusal extends Error {
  override readonly name = 'Refusal'
}

interface Started {
  session: Session
  tools: Tool[]
  isRefusal(error: unknown): boolean
  calls: Set<Promise<unknown>>
  usedAt: number
}

/** Connects when it is first used, and again after a failure. */
export function openConnection(server: McpServerConfig, options: ConnectionOptions): Connection {
  const limits = { ...LIMITS, ...options.limits }
  const authProvider = options.signIns?.authProviderFor(server)
  const maskSettings = masking(server.secrets)
  const mask = (text: string): string => maskSettings(options.signIns?.mask(text) ?? text)
  const sessions = new Set<Session>()
  const closed = new AbortController()
  let starting: { done: Promise<Started>; waitUntil: number } | undefined
  let current: Started | undefined
  let failures = 0
  let pause: { until: number; error: ServerDown } | undefined

  const reasonOf = (text: string): string =>
    clip(oneLine(maskSecrets(mask(text).slice(0, 10_000))), MAX_REASON_CHARACTERS)

  function downOf(error: unknown, stderr = ''): ServerDown {
    const causes = causesOf(error)
    const status = causes.map((one) => Object(one).status).find(Number.isInteger)
    const isUnauthorized = causes.some(
      (one) => one instanceof SignInNeeded || Object(one).name === 'UnauthorizedError',
    )
    const reasons = [
      status && `HTTP ${status}`,
      ...causes.map((one) => messageOf(one) || codeOf(one)),
    ]
    const said = oneLine(maskSecrets(mask(stderr))).slice(-MAX_REASON_CHARACTERS)
    const down = new ServerDown(
      reasonOf(unique(reasons.filter(Boolean)).join(': ')) + (said && `. Its stderr ends: ${said}`),
      isUnauthorized ? 'bad-key' : OUTAGES[status],
    )
    const lacksScope = causes.some((one) => Object(one).name === 'InsufficientScopeError')
    if (!authProvider || !(isUnauthorized || status === 401 || lacksScope)) return down
    const remedy = `${lacksScope ? 'Add that scope to its oauth.scopes, and run' : 'Run'} riset login ${server.id}`
    return Object.assign(new ServerDown(down.message, 'bad-key'), { remedy })
  }

  function noteFailure(error: ServerDown): void {
    // It is not paused, so that a new sign-in counts at once.
    failures = error.remedy ? 0 : failures + 1
    const ms = failures < 2 ? 0 : limits.firstPauseMs * 2 ** (failures - 2)
    pause = { until: Date.now() + Math.min(ms, limits.maxPauseMs), error }
    const said = error.remedy ? `needs a sign-in. ${error.remedy}. Cause` : 'failed'
    if (!closed.signal.aborted)
      options.log.warn(`MCP server ${server.id} ${said}: ${error.message}`)
  }

  const end = (session: Session): Promise<void> =>
    session.close().finally(() => sessions.delete(session))

  /** Calls that are under way may still get their answers. */
  function retire({ session, calls }: Started): void {
    current = undefined
    void Promise.allSettled(calls).then(() => end(session))
  }

  async function start(): Promise<Started> {
    let session: Session | undefined
    try {
      const { createSession, isRefusal } = await import('./session.ts')
      closed.signal.throwIfAborted()
      const opened = createSession(server, authProvider, limits)
      session = opened
      sessions.add(session)
      const tools = await within(limits.startMs, closed.signal, () => opened.start(limits.startMs))
      const missing = server.tools.filter((name) => !tools.some((tool) => tool.name === name))
      if (missing.length > 0)
        options.log.warn(`MCP server ${server.id} has no tool named ${missing.join(' or ')}`)
      current = {
        session,
        tools: masked(tools, mask),
        isRefusal,
        calls: new Set(),
        usedAt: Date.now(),
      }
      return current
    } catch (error) {
      const down = downOf(error, session?.stderr())
      noteFailure(down)
      if (session) void end(session)
      throw down
    } finally {
      starting = undefined
    }
  }

  async function connected(signal: AbortSignal): Promise<Started> {
    signal.throwIfAborted()
    if (current?.session.isBroken()) retire(current)
    if (current?.session.hasServerState() && Date.now() - current.usedAt > limits.idleMs)
      retire(current)
    if (current) return current
    if (!starting && pause && Date.now() < pause.until) throw pause.error
    starting ??= { done: start(), waitUntil: Date.now() + limits.waitForStartMs }
    const { done, waitUntil } = starting
    return within(Math.max(waitUntil - Date.now(), 1), signal, () => done).catch((error) => {
      const isLate = error instanceof TimeoutError && !signal.aborted
      throw isLate ? new ServerDown('it has not started in time') : error
    })
  }

  async function request<Result>(
    started: Started,
    send: Request<Result>,
    signal: AbortSignal,
  ): Promise<Result> {
    const { session, calls, isRefusal } = started
    const call = untilAborted(session.request(send, { signal, timeout: limits.callMs }), signal)
    calls.add(call)
    started.usedAt = Date.now()
    try {
      const result = masked(await call, mask)
      failures = 0
      return result
    } catch (error) {
      signal.throwIfAborted()
      if (isRefusal(error)) throw new Refusal(reasonOf(messageOf(error)))
      const down = downOf(error, session.isBroken() ? session.stderr() : '')
      // Calls that fail together are one failure.
      if (current === started) {
        noteFailure(down)
        retire(started)
      }
      throw down
    } finally {
      calls.delete(call)
    }
  }

  return {
    server,
    mask,
    tools: async (signal) => (await connected(signal)).tools,
    async call(name, input, signal) {
      const started = await connected(signal)
      const tool = started.tools.find((one) => one.name === name && server.tools.includes(name))
      if (!tool) throw new ServerDown(`it has no allowed tool named ${name}`)
      // Given the definition, the SDK never sends a call again. Riset reads a result of any shape.
      const toolDefinition = { ...tool, outputSchema: undefined }
      const result = await request(
        started,
        (client, given) =>
          client.callTool({ name, arguments: Object(input) }, { ...given, toolDefinition }),
        signal,
      )
      const [first, ...others] = valuesOf(result)
      const failure = [others.length === 0 && first, result.structuredContent].find(isErrorReply)
      if (failure && !result.isError) throw new Refusal(reasonOf(JSON.stringify(failure)))
      if (!result.isError) return result
      const said = result.content.flatMap((item) => (item.type === 'text' ? item.text : []))
      throw new Refusal(reasonOf(said.join(' ')) || 'It gave no reason.')
    },
    readResource: async (uri, signal) =>
      request(
        await connected(signal),
        (client, given) => client.readResource({ uri }, given),
        signal,
      ),
    async close() {
      closed.abort(new Error('Riset is closing'))
      current = undefined
      await Promise.all([...sessions].map(end))
    },
  }
}

function causesOf(error: unknown, depth = 1): unknown[] {
  const cause = error instanceof Error && depth < MAX_CAUSES ? error.cause : undefined
  return [error, ...(cause ? causesOf(cause, depth + 1) : [])]
}

/** Also as JSON and URLs spell them. The longest goes first, since one may hold another. */
function masking(secrets: string[]): (text: string) => string {
  const spellings = unique(
    secrets.flatMap((one) => [one, JSON.stringify(one).slice(1, -1), encodeURIComponent(one)]),
  ).sort((one, other) => other.length - one.length)
  return (text) => spellings.reduce((rest, secret) => rest.replaceAll(secret, MASK), text)
}

function masked<Value>(value: Value, mask: (text: string) => string): Value {
  const written = JSON.stringify(value, (_key, item: unknown) =>
    typeof item === 'string' ? mask(item) : item,
  )
  return JSON.parse(written)
}
