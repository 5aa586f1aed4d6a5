import type {
  AuthorizationServerMetadata,
  FetchLike,
  OAuthClientInformationMixed,
  OAuthTokens,
} from '@modelcontextprotocol/client'
import type { McpServerConfig, OAuthConfig } from '../../../config/mcp.ts'
import { sha256 } from '../../../lib/sha256.ts'

/** An HTTP server whose `headers` have no `Authorization`. */
export interface OAuthServer {
  id: string
  url: string
  headers: Record<string, string>
  oauth: OAuthConfig
}

/** All that a refresh needs. It discovers nothing, so a refresh token goes only where it came from. */
export interface Credentials {
  metadata: AuthorizationServerMetadata
  /** The secret of a configured client stays in the settings. */
  client: OAuthClientInformationMixed
  resource: string
  accessToken: string
  refreshToken?: string
  /** A little before the access token expires, in milliseconds since 1970. */
  refreshAt?: number
}

const EARLY_MS = 30_000

export function oauthServerOf({ id, transport }: McpServerConfig): OAuthServer | undefined {
  if (transport.type !== 'http' || new Headers(transport.headers).has('authorization'))
    return undefined
  return { id, url: transport.url, headers: transport.headers, oauth: transport.oauth ?? {} }
}

export function keyOf({ id, url }: OAuthServer): { server: string; urlHash: string } {
  return { server: id, urlHash: sha256(new URL(url).href) }
}

export function withTokens(
  { metadata, client, resource, refreshToken }: Omit<Credentials, 'accessToken'>,
  tokens: OAuthTokens,
): Credentials {
  // Headers would refuse it with an error that quotes it.
  if (!/^[!-~]+$/.test(tokens.access_token)) throw new Error('its access token is not valid')
  const lifeMs = (tokens.expires_in ?? 0) * 1000
  return {
    metadata,
    client,
    resource,
    accessToken: tokens.access_token,
    refreshToken: tokens.refresh_token || refreshToken,
    refreshAt: lifeMs > 0 ? Date.now() + lifeMs - Math.min(EARLY_MS, lifeMs / 2) : undefined,
  }
}

export function withSecret(
  client: OAuthClientInformationMixed,
  { clientId, clientSecret }: OAuthConfig,
): OAuthClientInformationMixed {
  return client.client_id === clientId ? { ...client, client_secret: clientSecret } : client
}

export function fetchUntil(signal: AbortSignal): FetchLike {
  return (url, init) => fetch(url, { ...init, signal })
}
