import querystring from 'node:querystring'
import { domainToUnicode } from 'node:url'
import { pageKeyOf } from '../../lib/canonical.ts'
import { clip, unique } from '../../lib/text.ts'
import type { TargetDetails } from '../../report/watch.ts'
import { keyOf, type Snapshot } from './snapshot.ts'

// A private feed's address is its password. Only the fetcher is given the whole of it.

const MASK = 'HIDDEN'
const MAX_NAME_CHARACTERS = 200
/** A shorter one would be found in other words by chance. */
const MIN_SECRET_CHARACTERS = 6
const SECRET_NAME = /token|secret|pass|auth(?!or)|key(?!word)|^sig|jwt|session|credential|^code$/i
/** A public page may well have a `code`, a `session` or a `key`, but hardly one of these. */
const CREDENTIAL_NAME = /token|secret|passw|credential|jwt|api.?key/i
const UUID = /[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}/i

/** Each channel has its own watch target for an address, so nothing of it can reach another. */
export function targetAt(
  url: URL,
  channel: string,
  type?: Snapshot['type'],
): TargetDetails & { address: string } {
  const shown = masked(url)
  return {
    id: keyOf(channel, pageKeyOf(url)),
    name: nameOf(url),
    url: shown.pathname === url.pathname ? linkWithout(secretsIn(url), url.href) : url.origin,
    address: url.href,
    isPrivate: isPrivateAddress(url, type),
  }
}

/** A page's random part is taken for its id. What has not been read yet may be a feed. */
export function isPrivateAddress(url: URL, type: Snapshot['type'] | undefined): boolean {
  return type === 'page' ? [...url.searchParams].some(isCredential) : masked(url).href !== url.href
}

export function nameOf(url: URL): string {
  const { protocol, host, pathname, search } = masked(url)
  const scheme = protocol === 'https:' ? '' : `${protocol}//`
  return clip(`${scheme}${host}${pathname.replace(/\/$/, '')}${search}`, MAX_NAME_CHARACTERS)
}

/** Those that a feed may repeat in its own text and links. */
export function secretsIn(url: URL): string[] {
  const values = secretParameters(url).map(([, value]) => value)
  return [...values, ...url.pathname.split('/').filter(looksRandom)]
    .map((secret) => secret.replace(/\.(?:xml|rss|atom|json)$/, ''))
    .filter(({ length }) => length >= MIN_SECRET_CHARACTERS)
}

/**
 * What to replace, and with what, to take an address's secrets out of stored text. That cannot be
 * undone, so only a known feed's address gives up more than its credentials. A secret that could also
 * be an ordinary word counts only after its parameter's name.
 */
export function masksFor(
  url: URL,
  type: Snapshot['type'] | undefined,
): [secret: string, mask: string][] {
  const isFeed = type === 'feed'
  const parameters = secretParameters(url).filter(
    (one) => one[1].length >= MIN_SECRET_CHARACTERS && (isFeed || isCredential(one)),
  )
  const named = parameters.map(([name, value]): [string, string] => [
    `${name}=${value}`,
    `${name}=${MASK}`,
  ])
  const random = (isFeed ? secretsIn(url) : parameters.map(([, value]) => value)).filter(
    looksRandom,
  )
  return [...named, ...random.map((secret): [string, string] => [secret, MASK])]
}

/** The ways in which people write an address's host and path, as far as its first random part. */
export function beginningsOf({ host, hostname, pathname }: URL): string[] {
  const parts = pathname.replace(/\/$/, '').split('/')
  const random = parts.findIndex(looksRandom)
  const path = (random < 0 ? parts : parts.slice(0, random)).join('/')
  const hosts = [host, host.replace(hostname, domainToUnicode(hostname) || hostname)]
  return unique(hosts.flatMap((one) => [one + path, one + querystring.unescape(path)]))
}

export function textWithout(secrets: string[], text: string): string {
  return secrets.reduce((rest, secret) => rest.replaceAll(secret, MASK), text)
}

/** A link that needs a secret in its path is cut back to its site. */
export function linkWithout(secrets: string[], link: string): string {
  const url = new URL(link)
  const holdsOne = (text: string): boolean => secrets.some((secret) => text.includes(secret))
  for (const [name, value] of new URLSearchParams(url.search)) {
    if (SECRET_NAME.test(name) || holdsOne(value)) url.searchParams.delete(name)
  }
  return holdsOne(url.href) || url.username || url.password ? url.origin : url.href
}

function masked(given: URL): URL {
  const url = new URL(given)
  const parts = url.pathname.split('/')
  url.pathname = parts.map((part) => (looksRandom(part) ? MASK : part)).join('/')
  for (const [name] of [...given.searchParams].filter(isSecret)) url.searchParams.set(name, MASK)
  return url
}

/** Each as it is written in the address, and decoded if that differs. */
function secretParameters({ search }: URL): [name: string, value: string][] {
  return search
    .slice(1)
    .split('&')
    .flatMap((written) => {
      const [name, value] = [...new URLSearchParams(written)].find(isSecret) ?? []
      if (name === undefined || value === undefined) return []
      const forms = unique([written.replace(/^[^=]*=?/, ''), value])
      return forms.map((form): [string, string] => [name, form])
    })
}

function isSecret([name, value]: [string, string]): boolean {
  return SECRET_NAME.test(name) || looksRandom(value)
}

function isCredential([name, value]: [string, string]): boolean {
  return CREDENTIAL_NAME.test(name) || (SECRET_NAME.test(name) && looksRandom(value))
}

/** A slug is words between hyphens. A key has a long run with digits in it. */
export function looksRandom(text: string): boolean {
  const runs = text.match(/[a-z\d]{16,}/gi) ?? []
  return UUID.test(text) || runs.some((run) => /\d/.test(run))
}
