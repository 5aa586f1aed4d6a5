import { Writable } from 'node:stream'
import type { McpServer } from '@modelcontextprotocol/server'
import { StdioServerTransport, serveStdio } from '@modelcontextprotocol/server/stdio'
import type { Log } from '../../lib/log.ts'

/** Keeps stdout for the protocol. Whatever a library or a worker thread prints goes to stderr. */
export function claimStdout(): Writable {
  const { stdout, stderr } = process
  const write = stdout.write.bind(stdout)
  stdout.write = stderr.write.bind(stderr)
  const protocol = new Writable({ write: (chunk, _encoding, done) => write(chunk, done) })
  stdout.on('error', (error) => protocol.destroy(error))
  return protocol
}

/** Resolves when the client has gone. */
export function serveUntilGone(
  factory: () => McpServer,
  output: Writable,
  log: Log,
): Promise<void> {
  const transport = new StdioServerTransport(process.stdin, output)
  const onerror = (error: Error): void => log.warn({ err: error }, 'an MCP message was not served')
  serveStdio(factory, { transport, onerror })
  const { onclose } = transport
  return new Promise((resolve) => {
    transport.onclose = () => {
      onclose?.()
      resolve()
    }
  })
}
