import { createHash, timingSafeEqual } from 'node:crypto'
import type { IncomingMessage, RequestListener } from 'node:http'
import ipaddr from 'ipaddr.js'
import { answer } from './server.ts'

/** Parts of the names of headers that proxies, tunnels and service meshes add. */
const PROXY_HEADER =
  /forwarded|^via$|(?:real|client|connecting)-?ip|^(?:x-original|x-envoy|cf|cdn|tailscale)-/

/** Lets a request through if it bears the token. With no token set, only this machine's own do. */
export function guardMetrics(
  token: string | undefined,
  listener: RequestListener,
): RequestListener {
  if (token) return guardWithToken('RISET_METRICS_TOKEN', token, listener)
  return (request, response) => {
    if (isLocal(request)) return listener(request, response)
    return answer(response, 403, 'Set RISET_METRICS_TOKEN to read this from elsewhere.')
  }
}

/** Refuses a request that does not bear a setting's token, before any of its body is read. */
export function guardWithToken(
  setting: string,
  token: string,
  listener: RequestListener,
): RequestListener {
  return (request, response) => {
    if (bears(request, token)) return listener(request, response)
    response.setHeader('www-authenticate', 'Bearer')
    return answer(response, 401, `Send ${setting} as a bearer token.`)
  }
}

/** Digests have one length, so the time taken tells nothing of the token's either. */
function bears({ headers }: IncomingMessage, token: string): boolean {
  const [, given = ''] = /^bearer +(\S+)$/i.exec(headers.authorization ?? '') ?? []
  const digestOf = (text: string): Buffer => createHash('sha256').update(text).digest()
  return timingSafeEqual(digestOf(given), digestOf(token))
}

/**
 * A proxy on this machine connects from loopback too. Most add a header or pass the public name on.
 * A bare `proxy_pass` of nginx's does neither, though older ones speak HTTP/1.0, which no scraper does.
 */
function isLocal({ socket, headers, httpVersion }: IncomingMessage): boolean {
  const host = (headers.host ?? '')
    .toLowerCase()
    .replace(/:\d+$/, '')
    .replace(/^\[|\]$/g, '')
  return (
    isLoopback(socket.remoteAddress ?? '') &&
    (['localhost', '0.0.0.0', '::'].includes(host) || isLoopback(host)) &&
    httpVersion !== '1.0' &&
    !Object.keys(headers).some((name) => PROXY_HEADER.test(name))
  )
}

function isLoopback(address: string): boolean {
  return ipaddr.isValid(address) && ipaddr.process(address).range() === 'loopback'
}
