import { once } from 'node:events'
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http'
import type { AddressInfo } from 'node:net'
import { buffer } from 'node:stream/consumers'

export interface LoopbackServer {
  /** Without a trailing slash. */
  url: string
  close(): Promise<void>
}

/** A server on a free port of 127.0.0.1. A handler that throws gives a 500 with its error. */
export async function startLoopbackServer(
  handler: (
    request: IncomingMessage,
    response: ServerResponse,
    body: string,
    bytes: Buffer,
  ) => unknown,
): Promise<LoopbackServer> {
  const server = createServer((request, response) => {
    buffer(request)
      .then((bytes) => handler(request, response, bytes.toString(), bytes))
      .catch((error: unknown) => {
        if (!response.headersSent) response.writeHead(500)
        response.end(String(error))
      })
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    close: () =>
      new Promise((resolve) => {
        server.close(() => resolve())
        server.closeAllConnections()
      }),
  }
}

export function sendJson(response: ServerResponse, status: number, body: unknown): void {
  response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(body))
}
