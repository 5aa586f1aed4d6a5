import { extname } from 'node:path'
import { Readable } from 'node:stream'
import readBody from 'raw-body'
import { z } from 'zod'
import type { SlackConfig } from '../../config/config.ts'
import type { Download } from '../../connectors/attachments/load.ts'
import { UnreadableError } from '../../documents/document.ts'
import { byteLimitOf } from '../../documents/readers/registry.ts'
import { clip, oneLine } from '../../lib/text.ts'
import { isUrl } from '../../lib/urls.ts'
import { within } from '../../lib/waiting.ts'
import type { AttachedFile } from '../../report/given.ts'

const MAX_NAME_CHARACTERS = 150
const MAX_REDIRECTS = 3
const TIME_LIMIT_MS = 120_000
const SLACK_HOST = /(?:^|\.)slack(?:-gov)?\.com$/

/** Slack leaves out all but the id of a file that is deleted, hidden, or another organisation's. */
const listed = z.object({
  id: z.string(),
  name: z.string().nullish(),
  size: z.number().nullish(),
  url_private: z.string().nullish(),
  url_private_download: z.string().nullish(),
})

export function filesOf(files: unknown[] = []): AttachedFile[] {
  return files.flatMap((given) => {
    const file = listed.safeParse(given).data
    if (!file) return []
    const name = oneLine(file.name ?? file.id)
    const url = file.url_private_download ?? file.url_private ?? file.id
    const short =
      name.length > MAX_NAME_CHARACTERS
        ? `${clip(name, MAX_NAME_CHARACTERS)}${extname(name)}`
        : name
    return { name: short, url, size: file.size ?? 0 }
  })
}

export function createDownload({ botToken, apiUrl }: SlackConfig): Download {
  /** The token goes to Slack alone. A file kept in another service has that service's address. */
  function isSlack(address: URL): boolean {
    const isOwn = address.protocol === 'https:' && SLACK_HOST.test(address.hostname)
    return isOwn || address.origin === new URL(apiUrl).origin
  }

  /** Slack's hosts redirect to each other, and `fetch` would drop the token on the way. */
  async function follow(url: string, signal: AbortSignal): Promise<Response> {
    if (!isUrl(url)) throw new UnreadableError('locked')
    let address = new URL(url)
    for (let hops = 0; hops <= MAX_REDIRECTS; hops += 1) {
      if (!isSlack(address)) throw new UnreadableError(hops === 0 ? 'unsupported' : 'locked')
      const headers = { authorization: `Bearer ${botToken}` }
      const response = await fetch(address, { headers, signal, redirect: 'manual' })
      const location = response.headers.get('location')
      if (!location) return response
      await response.body?.cancel()
      address = new URL(location, address)
    }
    throw new UnreadableError('unreachable')
  }

  return async ({ url, name }, caller) => {
    const download = async (signal: AbortSignal): Promise<Uint8Array> =>
      bytesOf(await follow(url, signal), name)
    try {
      return await within(TIME_LIMIT_MS, caller, download)
    } catch (error) {
      caller.throwIfAborted()
      throw error instanceof UnreadableError ? error : new UnreadableError('unreachable')
    }
  }
}

async function bytesOf({ status, headers, body }: Response, name: string): Promise<Uint8Array> {
  if (status === 404 || status === 410) throw new UnreadableError('not-found')
  // Without the scope, Slack answers 200 with its login page.
  const isOwnPage = /\.html?$/i.test(name) && headers.has('content-disposition')
  const isLogin = status === 200 && headers.get('content-type')?.includes('text/html') && !isOwnPage
  if (isLogin || status === 401 || status === 403) throw new UnreadableError('missing-scope')
  if (status !== 200 || !body) throw new UnreadableError('unreachable')
  const stream = Readable.fromWeb(body).on('error', () => undefined)
  const { maxBytes, cause } = byteLimitOf(name)
  return readBody(stream, { limit: maxBytes }).catch((error: { status?: number }) => {
    throw new UnreadableError(error.status === 413 ? cause : 'unreachable')
  })
}
