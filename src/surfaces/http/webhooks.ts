import type { IncomingMessage } from 'node:http'
import readBody from 'raw-body'
import type { Log } from '../../lib/log.ts'
import { Rejection, type Webhook } from '../../providers/provider.ts'
import { answer, pathOf, type Routes } from './server.ts'

/** GitHub's own limit. */
const MAX_MEGABYTES = 25

/** A delivery is answered with success only once it is stored, since GitHub sends nothing twice. */
export function webhookRoutes(webhooks: Record<string, Webhook>, log: Log): Routes {
  async function take(webhook: Webhook, request: IncomingMessage): Promise<[number, string]> {
    try {
      const id = pathOf(request).split('/').at(-1) ?? ''
      const query = new URLSearchParams(request.url?.slice(pathOf(request).length))
      await webhook({ headers: request.headers, query, body: await bodyOf(request) }, id)
      return [200, 'ok']
    } catch (error) {
      if (!(error instanceof Rejection)) {
        log.error({ err: error }, 'a delivery could not be stored')
        return [503, 'The delivery could not be stored. Send it again.']
      }
      log.warn({ path: pathOf(request), status: error.status }, 'a delivery was refused')
      return [error.status, error.message]
    }
  }

  return Object.fromEntries(
    Object.entries(webhooks).map(([path, webhook]): [string, Routes[string]] => [
      `POST ${path}`,
      (request, response) => void take(webhook, request).then((said) => answer(response, ...said)),
    ]),
  )
}

function bodyOf(request: IncomingMessage): Promise<Buffer> {
  const options = { limit: `${MAX_MEGABYTES}mb`, length: request.headers['content-length'] }
  return readBody(request, options).catch(({ status }: { status?: number }) => {
    // A sender that is still writing would see a broken pipe, and not the answer.
    request.resume()
    throw status === 413
      ? new Rejection(413, `The body is over ${MAX_MEGABYTES} MB.`)
      : new Rejection(400, 'The body broke off.')
  })
}
