import { setTimeout as sleep } from 'node:timers/promises'
import {
  type Logger,
  LogLevel,
  WebAPIHTTPError,
  WebAPIPlatformError,
  WebAPIRateLimitedError,
  WebClient,
} from '@slack/web-api'
import { z } from 'zod'
import type { SlackConfig } from '../../config/config.ts'
import { badSetting } from '../../config/settings.ts'
import { messageOf } from '../../lib/errors.ts'
import { showLife } from '../../lib/liveness.ts'
import type { Log } from '../../lib/log.ts'
import type { Refusal } from '../../threads/surface.ts'
import { createRefusals, type Refusals } from './refusals.ts'

/** Riset's own app in its workspace. */
export interface SlackApi {
  client: WebClient
  teamId: string
  /** The workspace's address, with a slash at its end. */
  url: string
  enterpriseId: string | undefined
  botId: string
  botUserId: string
  refusals: Refusals
}

const Scopes = z.object({ needed: z.string(), provided: z.string() }).partial().catch({})

export const TIMEOUT_MS = 15_000
const PAGE_SIZE = 200
/** A warning that comes with every status that such an app sets. */
export const NO_STOP_BUTTON = 'missing_agent_session_stopped_event_subscription'

/** Errors that are Slack's own fault and pass. */
const PASSING = [
  'internal_error',
  'fatal_error',
  'service_unavailable',
  'request_timeout',
  'update_failed',
  'file_update_failed',
  // Too many calls, too many posts by this app, and too many by the whole workspace.
  'ratelimited',
  'rate_limited',
  'message_limit_exceeded',
  // The workspace is moving into an enterprise, or the channel is being shared.
  'org_login_required',
  'team_added_to_org',
  'external_channel_migrating',
]

/** Refusals of Riset's own token, which last only until the operator mends it. */
const BAD_TOKEN = [
  'invalid_auth',
  'not_authed',
  'token_revoked',
  'token_expired',
  'account_inactive',
  'accesslimited',
]

/** The outbox sends these again: a post may have landed though it failed, and edits keep a pace. */
const WRITES = /^(?:chat\.postMessage|chat\.update|files\.)/
const FIRST_WAIT_MS = 200
/** Slack waits three seconds for an acknowledgement, and does not send a command or a click again. */
const RETRY_WITHIN_MS = 1000
const MAX_START_WAIT_MS = 60_000

/**
 * Retries a passing error briefly, and reports each failed call for the metrics. Every method of the
 * SDK goes through `apiCall`.
 */
class RetryingClient extends WebClient {
  onError: (code: string) => void = () => undefined

  override async apiCall(
    ...call: Parameters<WebClient['apiCall']>
  ): ReturnType<WebClient['apiCall']> {
    for (let waitedMs = 0; ; ) {
      try {
        return await super.apiCall(...call)
      } catch (error) {
        this.onError(errorCodeOf(error))
        const waitMs = Math.max(retryAfterMs(error) ?? 0, waitedMs + FIRST_WAIT_MS)
        waitedMs += waitMs
        if (!isPassing(error) || WRITES.test(call[0]) || waitedMs > RETRY_WITHIN_MS) throw error
        await sleep(waitMs)
      } finally {
        showLife()
      }
    }
  }
}

/** Waits for as long as Slack's outage lasts, since no setting would mend it. */
export async function connectApi(...given: Parameters<typeof connectOnce>): Promise<SlackApi> {
  const [, log] = given
  for (let waitMs = FIRST_WAIT_MS; ; waitMs = Math.min(waitMs * 2, MAX_START_WAIT_MS)) {
    try {
      return await connectOnce(...given)
    } catch (error) {
      if (!isPassing(error)) throw error
      log.warn({ code: errorCodeOf(error) }, 'waiting for Slack to be available')
      await sleep(Math.max(retryAfterMs(error) ?? 0, waitMs))
    }
  }
}

export async function connectOnce(
  config: SlackConfig,
  log: Log,
  onError?: (code: string) => void,
): Promise<SlackApi> {
  // The SDK's own retries would post twice after a lost response, and its pause after a 429 would
  // hold up every method. The outbox does both instead.
  const client = new RetryingClient(config.botToken, {
    slackApiUrl: config.apiUrl,
    retryConfig: { retries: 0 },
    rejectRateLimitedCalls: true,
    timeout: TIMEOUT_MS,
    logger: sdkLogger(log),
  })
  if (onError) client.onError = onError
  const identity = await client.auth.test().catch((error: unknown) => {
    if (isPassing(error)) throw error
    const code = refusalOf(error)
    throw code
      ? badSetting('SLACK_BOT_TOKEN', `was refused by Slack (${code})`, error)
      : badSetting('SLACK_API_URL', `cannot be reached (${messageOf(error)})`, error)
  })
  const { team_id: teamId = '', bot_id: botId = '', user_id: botUserId = '' } = identity
  return {
    client,
    teamId,
    url: identity.url ?? 'https://slack.com/',
    enterpriseId: identity.enterprise_id,
    botId,
    botUserId,
    refusals: createRefusals(log),
  }
}

/** Waits out rate limits. A limited request was not carried out, so it is safe to send again. */
export async function patiently<Value>(
  call: () => Promise<Value>,
  signal?: AbortSignal,
): Promise<Value> {
  for (;;) {
    signal?.throwIfAborted()
    try {
      return await call()
    } catch (error) {
      const waitMs = retryAfterMs(error)
      if (waitMs === undefined) throw error
      await sleep(waitMs, undefined, { signal })
    }
  }
}

export function retryAfterMs(error: unknown): number | undefined {
  if (error instanceof WebAPIRateLimitedError) return error.retryAfter * 1000
  const isLimit = error instanceof WebAPIPlatformError && /^rate_?limited$/.test(error.data.error)
  const seconds = isLimit ? error.data.response_metadata?.retryAfter : undefined
  return seconds ? seconds * 1000 : undefined
}

/** Whether Slack answered, and said that it cannot do this just now. */
export function isPassing(error: unknown): boolean {
  if (error instanceof WebAPIPlatformError) return PASSING.includes(error.data.error)
  if (error instanceof WebAPIHTTPError) return error.statusCode >= 500
  return error instanceof WebAPIRateLimitedError
}

function errorCodeOf(error: unknown): string {
  if (error instanceof WebAPIPlatformError) return error.data.error
  return error instanceof WebAPIRateLimitedError ? 'ratelimited' : 'unreachable'
}

/** Slack's code for a refusal that trying again will not change. */
export function refusalOf(error: unknown): string | undefined {
  const code = error instanceof WebAPIPlatformError ? error.data.error : undefined
  return code && !PASSING.includes(code) ? code : undefined
}

/** Slack's code for why it will never do something. Any other error is thrown, to be retried. */
export function finalRefusal(error: unknown): string {
  const code = refusalOf(error)
  if (!code || BAD_TOKEN.includes(code)) throw error
  return code
}

/** As `finalRefusal`, with the scopes that the app would need. */
export function explainRefusal(error: unknown): Refusal {
  return { code: finalRefusal(error), missingScopes: missingScopesOf(error) }
}

/** Slack may list the scopes for every type of conversation, those that the app has included. */
export function missingScopesOf(error: unknown): string | undefined {
  if (!(error instanceof WebAPIPlatformError)) return undefined
  const { needed = '', provided = '' } = Scopes.parse(error.data)
  const missing = needed.split(',').filter((scope) => !provided.split(',').includes(scope))
  return missing.join(', ') || undefined
}

/** The app's scopes, as Slack listed them with a refusal. */
export function grantedScopesOf(error: unknown): string[] {
  return (error instanceof WebAPIPlatformError && error.data.response_metadata?.scopes) || []
}

/** For a `catch`: what Slack refuses to show is treated as absent. */
export function ignoreRefusal(error: unknown): undefined {
  if (!refusalOf(error)) throw error
}

export interface Paged {
  response_metadata?: { next_cursor?: string }
}

/** The SDK's own `paginate` is untyped, and cannot wait out a rate limit between pages. */
export async function readPages<Page extends Paged>(
  read: (paging: { cursor: string | undefined; limit: number }) => Promise<Page | undefined>,
  maxPages = Infinity,
): Promise<Page[]> {
  const pages: Page[] = []
  let cursor: string | undefined
  do {
    const page = await read({ cursor, limit: PAGE_SIZE })
    if (page) pages.push(page)
    cursor = page?.response_metadata?.next_cursor
  } while (cursor && pages.length < maxPages)
  return pages
}

/** The SDK's debug lines hold whole messages, so they are dropped. */
export function sdkLogger(log: Log): Logger {
  const ignore = (): void => undefined
  const write =
    (level: 'info' | 'warn' | 'error') =>
    (...parts: unknown[]): void => {
      if (parts[0] !== NO_STOP_BUTTON) log[level]({ from: 'slack' }, parts.map(messageOf).join(' '))
    }
  return {
    debug: ignore,
    info: write('info'),
    warn: write('warn'),
    error: write('error'),
    setLevel: ignore,
    setName: ignore,
    getLevel: () => LogLevel.INFO,
  }
}
