import {
  type AuthorizationServerMetadata,
  assertSecureTokenEndpoint,
  checkResourceAllowed,
  computeScopeUnion,
  discoverOAuthServerInfo,
  exchangeAuthorization,
  extractWWWAuthenticateParams,
  type FetchLike,
  type OAuthClientInformationMixed,
  registerClient,
  startAuthorization,
} from '@modelcontextprotocol/client'
import { UsageError } from '../../../lib/errors.ts'
import { maskSecrets } from '../../../lib/secrets.ts'
import { clip, oneLine } from '../../../lib/text.ts'
import { within } from '../../../lib/waiting.ts'
import {
  type Credentials,
  fetchUntil,
  type OAuthServer,
  withSecret,
  withTokens,
} from './credentials.ts'
import { failureOf } from './failure.ts'
import type { Redirect } from './redirect.ts'

interface Discovered extends Pick<Credentials, 'metadata' | 'resource'> {
  scope: string | undefined
}

/** Shows a person the address to open, and returns what their browser came back with. */
type Visit = (address: URL) => Promise<URLSearchParams>

const STEP_MS = 30_000
const MAX_REASON_CHARACTERS = 300

const shown = (text: string): string => clip(oneLine(maskSecrets(text)), MAX_REASON_CHARACTERS)

/** The authorization code flow, with PKCE. */
export async function authorize(
  server: OAuthServer,
  { url: redirectUrl, state }: Pick<Redirect, 'url' | 'state'>,
  visit: Visit,
): Promise<Credentials> {
  const discovered = await discover(server)
  const { metadata, resource, scope } = discovered
  const client = await clientFor(server, discovered, redirectUrl)
  const common = { metadata, resource, clientInformation: withSecret(client, server.oauth) }
  const { authorizationUrl, codeVerifier } = await step(server, 'begin the sign-in', () =>
    startAuthorization(metadata.issuer, { ...common, redirectUrl, scope, state }),
  )
  // Google has no `offline_access` scope, and gives a refresh token only for these two.
  if (authorizationUrl.host === 'accounts.google.com') {
    authorizationUrl.searchParams.set('access_type', 'offline')
    authorizationUrl.searchParams.set('prompt', 'consent')
  }

  const answer = await visit(authorizationUrl)
  const authorizationCode = answer.get('code')
  if (!authorizationCode) {
    const reason = [answer.get('error'), answer.get('error_description')].filter(Boolean).join(': ')
    throw new Error(`The sign-in to ${server.id} was refused (${shown(reason)}).`)
  }
  return step(server, 'get its tokens', async (fetchFn) => {
    const tokens = await exchangeAuthorization(metadata.issuer, {
      ...common,
      authorizationCode,
      iss: answer.get('iss') ?? undefined,
      codeVerifier,
      redirectUri: redirectUrl,
      fetchFn,
    })
    return withTokens({ metadata, client, resource }, tokens)
  })
}

async function step<Result>(
  { id }: OAuthServer,
  what: string,
  work: (fetchFn: FetchLike) => Promise<Result>,
): Promise<Result> {
  try {
    return await within(STEP_MS, new AbortController().signal, (signal) => work(fetchUntil(signal)))
  } catch (error) {
    throw new Error(`Not signed in to ${id}: Riset could not ${what} (${shown(failureOf(error))}).`)
  }
}

async function discover(server: OAuthServer): Promise<Discovered> {
  const { id, url, oauth } = server
  const challenge = await step(server, 'reach it', (fetchFn) => challengeOf(server, fetchFn))
  const { resourceMetadataUrl } = challenge
  const { authorizationServerMetadata: metadata, resourceMetadata } = await step(
    server,
    'find its authorization server',
    (fetchFn) => discoverOAuthServerInfo(url, { resourceMetadataUrl, fetchFn }),
  )
  if (!metadata) {
    throw new UsageError(`${id} offers no OAuth sign-in. If it needs a token, put it in "headers".`)
  }
  if (!isSecure(metadata)) {
    throw new Error(`Not signed in to ${id}: its authorization server does not use https.`)
  }
  const { origin, pathname } = new URL(url)
  const resource = resourceMetadata?.resource ?? origin + pathname
  // It would be given a token that another server accepts.
  if (!checkResourceAllowed({ requestedResource: url, configuredResource: resource })) {
    throw new Error(
      `Not signed in to ${id}: it asks for a token for ${shown(resource)}, not for its "url".`,
    )
  }
  const wanted =
    oauth.scopes?.join(' ') || challenge.scope || resourceMetadata?.scopes_supported?.join(' ')
  const isOffline = wanted && metadata.scopes_supported?.includes('offline_access')
  const scope = computeScopeUnion(wanted, isOffline ? 'offline_access' : undefined)
  return { metadata, resource, scope }
}

/** A server that refuses only its tools gives none, and is found by its well-known address. */
async function challengeOf(
  { url, headers }: OAuthServer,
  fetchFn: FetchLike,
): Promise<ReturnType<typeof extractWWWAuthenticateParams>> {
  const sent = new Headers(headers)
  sent.set('content-type', 'application/json')
  sent.set('accept', 'application/json, text/event-stream')
  const body = JSON.stringify({ jsonrpc: '2.0', id: 0, method: 'ping' })
  const response = await fetchFn(url, { method: 'POST', headers: sent, body, redirect: 'manual' })
  await response.body?.cancel()
  return extractWWWAuthenticateParams(response)
}

function isSecure(metadata: AuthorizationServerMetadata): boolean {
  const { authorization_endpoint, token_endpoint, registration_endpoint } = metadata
  try {
    for (const endpoint of [authorization_endpoint, token_endpoint, registration_endpoint])
      if (endpoint) assertSecureTokenEndpoint(endpoint)
    return true
  } catch {
    return false
  }
}

async function clientFor(
  server: OAuthServer,
  { metadata, scope }: Discovered,
  redirectUrl: string,
): Promise<OAuthClientInformationMixed> {
  if (server.oauth.clientId) return { client_id: server.oauth.clientId }
  if (!metadata.registration_endpoint) {
    throw new UsageError(
      `${server.id} does not register clients. Create an OAuth client with its provider, and give its "clientId" and "clientSecret" in the server’s "oauth".`,
    )
  }
  const methods = metadata.token_endpoint_auth_methods_supported
  const clientMetadata = {
    client_name: 'Riset',
    application_type: 'native',
    redirect_uris: [redirectUrl],
    grant_types: ['authorization_code', 'refresh_token'],
    response_types: ['code'],
    token_endpoint_auth_method: ['none', 'client_secret_basic', 'client_secret_post'].find(
      (method) => methods?.includes(method),
    ),
  }
  return step(server, 'register as its client', (fetchFn) =>
    registerClient(metadata.issuer, { metadata, clientMetadata, scope, fetchFn }),
  )
}
