import { setMaxListeners } from 'node:events'
import { createRequire } from 'node:module'
import {
  type AuthProvider,
  Client,
  ProtocolError,
  type RequestOptions,
  type Tool,
} from '@modelcontextprotocol/client'
import type { McpServerConfig } from '../../config/mcp.ts'
import { MINUTE_MS } from '../../lib/durations.ts'
import { untilAborted } from '../../lib/waiting.ts'
import { type OpenTransport, openTransport } from './transport.ts'

// Only this file and the transports load the SDK, and only once a server is wanted.

export type Request<Result> = (client: Client, options: RequestOptions) => Promise<Result>

/** One connection, from its handshake until it breaks. It is never mended. */
export interface Session {
  /** Shakes hands, and returns all the tools that the server has. */
  start(timeoutMs: number): Promise<Tool[]>
  request<Result>(send: Request<Result>, options: RequestOptions): Promise<Result>
  /** Whether the server holds state for it, which it may have dropped after a while. */
  hasServerState(): boolean
  isBroken(): boolean
  stderr(): string
  close(): Promise<void>
}

export interface SessionLimits {
  maxBytes: number
  /** Notifications, requests and malformed messages, in any minute. */
  maxUnasked: number
}

const { version }: { version: string } = createRequire(import.meta.url)('../../../package.json')

const MAX_PAGES_OF_TOOLS = 20

/** Whether the server itself answered so, and is therefore alive. */
export function isRefusal(error: unknown): boolean {
  return error instanceof ProtocolError
}

export function createSession(
  { transport: config }: McpServerConfig,
  authProvider: AuthProvider | undefined,
  { maxBytes, maxUnasked }: SessionLimits,
): Session {
  const broken = new AbortController()
  setMaxListeners(0, broken.signal)
  let open: (OpenTransport & { client: Client }) | undefined
  let closing: Promise<void> | undefined
  let unasked = { count: 0, since: Date.now() }

  function close(reason: unknown = new Error('the connection was closed')): Promise<void> {
    broken.abort(reason)
    closing ??= Promise.resolve().then(() => open?.close())
    return closing
  }
  const onBroken = (reason: unknown): void => void close(reason)

  function countUnasked(): void {
    if (Date.now() - unasked.since > MINUTE_MS) unasked = { count: 0, since: Date.now() }
    unasked.count += 1
    if (unasked.count > maxUnasked)
      onBroken(new Error(`it sent more than ${maxUnasked} messages that were not asked for`))
  }

  async function connect(mode: 'auto' | 'legacy', timeout: number): Promise<Client> {
    broken.signal.throwIfAborted()
    // With no capabilities, a server can ask for no model, no folders and no answer from a person.
    const client = new Client(
      { name: 'riset', version },
      {
        versionNegotiation: { mode },
        inputRequired: { autoFulfill: false },
        listMaxPages: MAX_PAGES_OF_TOOLS,
        logger: {},
      },
    )
    open = { ...openTransport(config, { maxBytes, authProvider, onBroken }), client }
    const { transport } = open
    await client.connect(transport, { timeout })
    const deliver = transport.onmessage
    transport.onmessage = (message, extra) => {
      if ('method' in message) countUnasked()
      if (!broken.signal.aborted) deliver?.(message, extra)
    }
    let lastError: Error | undefined
    client.onerror = (error) => {
      lastError = error
      countUnasked()
    }
    client.onclose = () => onBroken(new Error('the connection closed', { cause: lastError }))
    return client
  }

  /** Some programs exit when they are asked for their protocol, so only one that refuses the older is asked. */
  async function negotiate(timeout: number): Promise<Client> {
    if (config.type === 'http') return connect('auto', timeout)
    return connect('legacy', timeout).catch(async (error: unknown) => {
      if (!isRefusal(error)) throw error
      await open?.close()
      return connect('auto', timeout)
    })
  }

  return {
    async start(timeout) {
      const listing = negotiate(timeout).then((client) => client.listTools(undefined, { timeout }))
      return (await untilAborted(listing, broken.signal)).tools
    },
    async request(send, options) {
      if (!open) throw new Error('the session has not started')
      return untilAborted(send(open.client, options), broken.signal)
    },
    hasServerState: () => open?.transport.sessionId !== undefined,
    isBroken: () => broken.signal.aborted,
    stderr: () => open?.stderr() ?? '',
    close: () => close(),
  }
}
