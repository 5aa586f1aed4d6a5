import { createHash, createHmac, generateKeyPairSync, randomUUID, verify } from 'node:crypto'
import type { IncomingMessage, ServerResponse } from 'node:http'
import { pipeline } from 'node:stream/promises'
import { findJob, type Reply, refusal, serve } from './fake-github-routes.ts'
import { serveLookUp, serveSearch } from './fake-look-ups.ts'
import { serveOwner } from './fake-owners.ts'
import { FakeRepository, type RepositoryOptions } from './fake-repository.ts'
import { timestamp } from './github-payloads.ts'
import { startLoopbackServer } from './loopback-server.ts'

const TOKEN = 'fake-github-token'
const SECRET = 'fake-webhook-secret'
const APP_ID = '4242'

type Caller = 'anonymous' | 'token' | 'app' | 'installation' | 'unknown'
type Sendable = { name: string; payload: unknown }
type Sending = { form?: boolean; secret?: string }

interface Failure {
  /** Only the paths that contain this. */
  path?: string
  times?: number
  headers?: Record<string, string>
}

export interface FakeGitHub {
  env: { GITHUB_API_URL: string; GITHUB_TOKEN: string; GITHUB_WEBHOOK_SECRET: string }
  /** `path` has its query, and no prefix. */
  requests: { method: string; path: string; caller: Caller; status: number }[]
  /** What Riset must never do: write, or show its token to the host of the logs. */
  faults: string[]
  addRepository(options?: RepositoryOptions): FakeRepository
  removeRepository(repository: FakeRepository): void
  /** The App's credentials. Its key is made on first use. */
  app(): { id: string; privateKey: string }
  revokeInstallationTokens(): void
  /** Until it is called with undefined, or for as many `times`. */
  failWith(status: number | undefined, failure?: Failure): void
  /** Until `failWith(undefined)`. */
  rateLimit(resetAt: Date): void
  /** Moves the Date header on. */
  skipTime(milliseconds: number): void
  deliver(port: number, happening: Sendable, sending?: Sending): Promise<number>
  close(): Promise<void>
}

/** A webhook's request, as GitHub sends it. */
export function signed(
  { name, payload }: Sendable,
  { form = false, secret = SECRET }: Sending = {},
): { headers: Record<string, string>; body: Buffer } {
  const json = typeof payload === 'string' ? payload : JSON.stringify(payload)
  const body = Buffer.from(form ? `${new URLSearchParams({ payload: json })}` : json)
  const headers = {
    'content-type': form ? 'application/x-www-form-urlencoded' : 'application/json',
    'x-github-event': name,
    'x-github-delivery': randomUUID(),
    'x-hub-signature-256': `sha256=${createHmac('sha256', secret).update(body).digest('hex')}`,
  }
  return { headers, body }
}

/** GitHub's REST API. With the prefix `/api/v3` it is an Enterprise Server. */
export async function startFakeGitHub({ prefix = '' } = {}): Promise<FakeGitHub> {
  const repositories = new Set<FakeRepository>()
  const installationTokens = new Set<string>()
  const requests: FakeGitHub['requests'] = []
  const faults: string[] = []
  let failure: (Failure & { status: number; times: number }) | undefined
  let privateKey: string | undefined
  let skippedMs = 0

  function callerOf(authorization: string | undefined): Caller {
    if (!authorization) return 'anonymous'
    const credential = authorization.replace(/^(bearer|token) /i, '')
    if (credential === TOKEN) return 'token'
    if (installationTokens.has(credential)) return 'installation'
    return privateKey && isAppToken(credential, privateKey) ? 'app' : 'unknown'
  }

  function answer(method: string, url: URL, caller: Caller): Reply {
    if (!url.pathname.startsWith(prefix)) return refusal(404)
    const path = url.pathname.slice(prefix.length)
    const isExchange = method === 'POST' && path === '/app/installations/1/access_tokens'
    if (method !== 'GET' && !isExchange) {
      faults.push(`${method} ${path}`)
      return refusal(405)
    }
    if (failure && path.includes(failure.path ?? '') && failure.times-- > 0) {
      return { ...refusal(failure.status), headers: failure.headers }
    }
    const needsApp =
      isExchange || /^\/(repos\w*|orgs|users)\/([^/]+\/){1,2}installation$/.test(path)
    if (caller === 'unknown' || needsApp !== (caller === 'app')) return refusal(401)
    if (/^\/(orgs|users)\//.test(path)) return serveOwner([...repositories], path, url, caller)
    if (path.startsWith('/search/'))
      return serveSearch([...repositories], url, caller !== 'anonymous')
    return isExchange ? issueToken() : answerForRepository(path, url, caller)
  }

  function issueToken(): Reply {
    const token = `ghs_${APP_ID}_eyJhbGciOiJFUzI1NiJ9.${randomUUID()}.${randomUUID()}`
    installationTokens.add(token)
    return { status: 201, body: { token, expires_at: timestamp(3_600_000) } }
  }

  function answerForRepository(path: string, url: URL, caller: Caller): Reply {
    const [, name, id, rest = ''] =
      /^\/(?:repos\/([^/]+\/[^/]+)|repositories\/(\d+))(.*)$/.exec(path) ?? []
    const isAsked = (each: string): boolean => each.toLowerCase() === name?.toLowerCase()
    const all = [...repositories]
    const current = all.find((each) => isAsked(each.name) || each.json.id === Number(id))
    const repo = current ?? all.find((each) => each.formerNames.some(isAsked))
    const hasAccess = caller === 'token' || (caller !== 'anonymous' && repo?.hasApp)
    if (!repo || (repo.json.private && !hasAccess)) return refusal(404)
    if (!current) {
      const location = `${server.url}${prefix}/repositories/${repo.json.id}${rest}${url.search}`
      return { status: 301, headers: { location } }
    }
    if (rest === '/installation') return hasAccess ? { status: 200, body: { id: 1 } } : refusal(404)
    if (!hasAccess && rest.endsWith('/alerts')) return refusal(401)
    if (!hasAccess && rest.endsWith('/logs')) return refusal(403)
    // The token is a fine-grained one, and those cannot be given the Checks permission.
    if (caller === 'token' && repo.json.private && /\/check-(runs|suites)/.test(rest))
      return refusal(403, 'Resource not accessible by personal access token')
    return serveLookUp(repo, rest, url) ?? serve(repo, rest, url, logs.url)
  }

  function handle(request: IncomingMessage, response: ServerResponse): void {
    const { method = '', url = '', headers } = request
    const caller = callerOf(headers.authorization)
    const reply = answer(method, new URL(url, server.url), caller)
    const body = JSON.stringify(reply.body ?? {})
    const etag = `W/"${createHash('sha256').update(body).digest('hex')}"`
    const status = reply.status === 200 && headers['if-none-match'] === etag ? 304 : reply.status
    requests.push({ method, path: url.slice(prefix.length), caller, status })
    const date = new Date(Date.now() + skippedMs).toUTCString()
    response.writeHead(status, { 'content-type': 'application/json', date, etag, ...reply.headers })
    response.end(status === 304 ? undefined : body)
  }

  const server = await startLoopbackServer(handle)
  const logs = await startLoopbackServer(async ({ url = '', headers }, response) => {
    if (headers.authorization) faults.push('The host of the logs was sent a token')
    const log = [...repositories].map((repo) => findJob(repo, url.slice(1))).find(Boolean)?.log
    response.writeHead(200, { 'content-type': 'text/plain' }).flushHeaders()
    await pipeline(typeof log === 'function' ? log() : [String(log)], response)
  })

  return {
    env: {
      GITHUB_API_URL: server.url + prefix,
      GITHUB_TOKEN: TOKEN,
      GITHUB_WEBHOOK_SECRET: SECRET,
    },
    requests,
    faults,
    addRepository(options) {
      const repository = new FakeRepository(options)
      repositories.add(repository)
      return repository
    },
    removeRepository: (repository) => void repositories.delete(repository),
    app() {
      privateKey ??= generateKeyPairSync('rsa', { modulusLength: 2048 })
        .privateKey.export({ type: 'pkcs1', format: 'pem' })
        .toString()
      return { id: APP_ID, privateKey }
    },
    revokeInstallationTokens: () => installationTokens.clear(),
    failWith(status, options) {
      failure = status ? { status, times: Infinity, ...options } : undefined
    },
    rateLimit(resetAt) {
      const reset = `${Math.ceil(resetAt.getTime() / 1000)}`
      const headers = { 'x-ratelimit-remaining': '0', 'x-ratelimit-reset': reset }
      failure = { status: 403, times: Infinity, headers }
    },
    skipTime(milliseconds) {
      skippedMs += milliseconds
    },
    async deliver(port, happening, sending) {
      const request = { method: 'POST', ...signed(happening, sending) }
      const response = await fetch(`http://127.0.0.1:${port}/webhooks/github`, request)
      await response.arrayBuffer()
      return response.status
    },
    close: async () => void (await Promise.all([server.close(), logs.close()])),
  }
}

function isAppToken(token: string, key: string): boolean {
  const [header, claims = '', signature = ''] = token.split('.')
  const content = Buffer.from(`${header}.${claims}`)
  if (!verify('sha256', content, key, Buffer.from(signature, 'base64url'))) return false
  const { iss, exp } = JSON.parse(Buffer.from(claims, 'base64url').toString())
  return String(iss) === APP_ID && exp * 1000 > Date.now()
}
