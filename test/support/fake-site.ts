import { createHash } from 'node:crypto'
import type { IncomingHttpHeaders, IncomingMessage, ServerResponse } from 'node:http'
import { extname } from 'node:path'
import { startLoopbackServer } from './loopback-server.ts'

export interface Resource {
  body?: string | Uint8Array
  status?: number
  /** Over the defaults, an ETag and a type by the path's extension. Undefined leaves one out. */
  headers?: Record<string, string | undefined>
}

export type Handler = (request: IncomingMessage, response: ServerResponse) => unknown

export interface SiteRequest {
  /** With its query. */
  path: string
  headers: IncomingHttpHeaders
  /** Undefined until it is answered. */
  status?: number
}

export interface FakeSite {
  /** Without a trailing slash. */
  url: string
  /** With its port, as RISET_FETCH takes it. */
  host: string
  /** Returns the address. Any path that is not served, robots.txt included, is a 404. */
  serve(path: string, content: string | Uint8Array | Resource | Handler): string
  redirect(path: string, to: string, status?: number): string
  journal: SiteRequest[]
  /** The paths in the journal, without robots.txt. */
  visited(): string[]
  close(): Promise<void>
}

const OFFICE = 'application/vnd.openxmlformats-officedocument'
const TYPES: Record<string, string> = {
  '': 'text/html; charset=utf-8',
  '.html': 'text/html; charset=utf-8',
  '.txt': 'text/plain; charset=utf-8',
  '.md': 'text/markdown; charset=utf-8',
  '.csv': 'text/csv',
  '.pdf': 'application/pdf',
  '.docx': `${OFFICE}.wordprocessingml.document`,
  '.xlsx': `${OFFICE}.spreadsheetml.sheet`,
  '.pptx': `${OFFICE}.presentationml.presentation`,
}

/** A web site that serves what a test gives it, and answers conditional requests. */
export async function startFakeSite(): Promise<FakeSite> {
  const handlers = new Map<string, Handler>()
  const journal: SiteRequest[] = []
  const server = await startLoopbackServer(async (request, response) => {
    const path = request.url ?? '/'
    const entry: SiteRequest = { path, headers: request.headers }
    journal.push(entry)
    const handler = handlers.get(path) ?? handlers.get(withoutQuery(path))
    await (handler ?? handlerOf({ status: 404 }))(request, response)
    if (response.headersSent) entry.status = response.statusCode
  })

  const serve: FakeSite['serve'] = (path, content) => {
    const isBody = typeof content === 'string' || content instanceof Uint8Array
    const given = isBody ? { body: content } : content
    handlers.set(path, typeof given === 'function' ? given : handlerOf(given))
    return `${server.url}${path}`
  }
  return {
    ...server,
    host: new URL(server.url).host,
    serve,
    redirect: (path, location, status = 302) => serve(path, { status, headers: { location } }),
    journal,
    visited: () => journal.map(({ path }) => path).filter((path) => path !== '/robots.txt'),
  }
}

/** A news page. Blank lines divide `text` into paragraphs. Nothing is escaped. */
export function articlePage(article: { title: string; text: string; date?: string }): string {
  const { title, text, date } = article
  const dated = date ? `<meta property="article:published_time" content="${date}">` : ''
  const paragraphs = text.split('\n\n').map((paragraph) => `<p>${paragraph}</p>`)
  const head = `<head><title>${title}</title>${dated}</head>`
  return `<!doctype html><html>${head}<body><article>${paragraphs.join('')}</article></body></html>`
}

function handlerOf({ body = '', status = 200, headers }: Resource): Handler {
  return (request, response) => {
    const type = TYPES[extname(withoutQuery(request.url ?? ''))] ?? 'application/octet-stream'
    const etag = `"${createHash('sha1').update(body).digest('hex')}"`
    const all = { 'content-type': type, ...(status === 200 && { etag }), ...headers }
    for (const [name, value] of Object.entries(all)) if (value) response.setHeader(name, value)
    response.statusCode = status === 200 && isUnchanged(request, response) ? 304 : status
    response.end(response.statusCode === 304 ? undefined : body)
  }
}

function isUnchanged({ headers }: IncomingMessage, response: ServerResponse): boolean {
  // As in Express.
  if (headers['cache-control'] === 'no-cache') return false
  if (headers['if-none-match']) return headers['if-none-match'] === response.getHeader('etag')
  const since = headers['if-modified-since']
  return since !== undefined && since === response.getHeader('last-modified')
}

function withoutQuery(path: string): string {
  return path.replace(/\?.*/, '')
}

export interface RssItem {
  title: string
  text?: string
  /** By default it is made of the title. */
  link?: string
  guid?: string
  date?: string
}

/** An RSS feed, whose texts may be HTML. */
export function rssFeed(...items: RssItem[]): string {
  const element = (name: string, text?: string): string =>
    text === undefined ? '' : `<${name}><![CDATA[${text}]]></${name}>`
  const shown = items.map(({ title, text, link = `/${encodeURIComponent(title)}`, guid, date }) => {
    const fields = { title, description: text, link, guid, pubDate: date }
    return `<item>${Object.entries(fields)
      .map(([name, value]) => element(name, value))
      .join('')}</item>`
  })
  return `<?xml version="1.0"?><rss version="2.0"><channel><title>News</title>${shown.join('')}</channel></rss>`
}
