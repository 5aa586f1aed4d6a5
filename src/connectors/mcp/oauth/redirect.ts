import { randomBytes } from 'node:crypto'
import { once } from 'node:events'
import { createServer } from 'node:http'
import type { AddressInfo } from 'node:net'
import { codeOf, UsageError } from '../../../lib/errors.ts'

/** Where the browser comes back to, on loopback. */
export interface Redirect {
  url: string
  state: string
  /** The parameters of the first address that had the right `state`. */
  arrived: Promise<URLSearchParams>
  /** False if the address does not answer this sign-in. */
  take(address: string): boolean
  close(): void
}

const HOST = '127.0.0.1'
const PATH = '/callback'

export async function listenForRedirect(port = 0): Promise<Redirect> {
  const state = randomBytes(32).toString('base64url')
  let arrive: (parameters: URLSearchParams) => void
  const arrived = new Promise<URLSearchParams>((resolve) => {
    arrive = resolve
  })

  function take(address: string): boolean {
    const parameters = new URLSearchParams(/\?([^#\s]*)/.exec(address)?.[1])
    // The address that was printed has the state too.
    const isAnswer = parameters.has('code') || parameters.has('error')
    if (!isAnswer || parameters.get('state') !== state) return false
    arrive(parameters)
    return true
  }

  const server = createServer(({ url = '' }, response) => {
    const isTaken = url.startsWith(`${PATH}?`) && take(url)
    response
      .writeHead(isTaken ? 200 : 400, { 'content-type': 'text/plain', connection: 'close' })
      .end(
        isTaken
          ? 'You can close this page. The terminal says whether Riset is signed in.'
          : 'This is not the sign-in that riset login is waiting for.',
      )
  })
  await once(server.listen(port, HOST), 'listening').catch((error: unknown) => {
    throw new UsageError(
      `Riset cannot listen on port ${port} (${codeOf(error)}). Free it, or change "callbackPort".`,
    )
  })
  const url = `http://${HOST}:${(server.address() as AddressInfo).port}${PATH}`
  const close = (): void => server.close().closeAllConnections()
  return { url, state, arrived, take, close }
}
