import { statSync } from 'node:fs'
import {
  type AuthProvider,
  type FetchLike,
  StreamableHTTPClientTransport,
  type Transport,
} from '@modelcontextprotocol/client'
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio'
import type { McpTransport } from '../../config/mcp.ts'
import { endsWithin } from '../../lib/closers.ts'
import { notingTokens } from './oauth/sign-ins.ts'
import { ProgramTransport } from './program.ts'

export interface OpenTransport {
  transport: Transport
  /** The end of what a child has written to its standard error. */
  stderr(): string
  close(): Promise<void>
}

interface Options {
  /** Of one reply. */
  maxBytes: number
  authProvider: AuthProvider | undefined
  /** A reply has broken off. The SDK would leave its call waiting until the time limit. */
  onBroken(error: unknown): void
}

const KEPT_STDERR_CHARACTERS = 8000
const GOODBYE_MS = 1000

export function openTransport(config: McpTransport, options: Options): OpenTransport {
  if (config.type === 'http') {
    const transport = new StreamableHTTPClientTransport(new URL(config.url), {
      authProvider: options.authProvider,
      requestInit: { headers: config.headers },
      fetch: notingTokens(limitedFetch(options)),
    })
    async function close(): Promise<void> {
      await endsWithin(transport.terminateSession().catch(String), GOODBYE_MS)
      await transport.close()
    }
    return { transport, stderr: () => '', close }
  }
  // Windows has no process groups. To `env` both add only HOME, LOGNAME, PATH, SHELL, TERM and USER.
  const Stdio = process.platform === 'win32' ? StdioClientTransport : ProgramTransport
  // Node would blame the command.
  if (config.cwd && !statSync(config.cwd, { throwIfNoEntry: false })?.isDirectory())
    throw new Error(`its "cwd" is not a folder: ${config.cwd}`)
  const child = new Stdio({ ...config, stderr: 'pipe', maxBufferSize: options.maxBytes })
  let stderr = ''
  child.stderr?.on('data', (chunk: Buffer) => {
    stderr = `${stderr}${chunk.toString()}`.slice(-KEPT_STDERR_CHARACTERS)
  })
  return {
    transport: child,
    stderr: () => stderr,
    close: () => child.close(),
  }
}

function limitedFetch({ maxBytes, onBroken }: Options): FetchLike {
  return async (url, init) => {
    const headers = new Headers(init?.headers)
    const isListening = init?.method === 'GET' && headers.get('accept') === 'text/event-stream'
    // Riset wants no news between calls, and this is how a server says that it has none.
    if (isListening && !headers.has('last-event-id')) return new Response(null, { status: 405 })
    const response = await fetch(url, init)
    if (!response.body) return response
    let bytes = 0
    const { readable, writable } = new TransformStream<Uint8Array, Uint8Array>({
      transform(chunk, controller) {
        bytes += chunk.length
        if (bytes > maxBytes) throw new Error(`a reply has more than ${maxBytes} bytes`)
        controller.enqueue(chunk)
      },
    })
    response.body.pipeTo(writable).catch((error: unknown) => {
      // A body that the SDK cancels gives no error.
      if (error && !init?.signal?.aborted) onBroken(error)
    })
    return new Response(readable, response)
  }
}
