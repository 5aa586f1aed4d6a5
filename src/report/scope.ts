import { isWebAddress } from './links.ts'
import type { Area, Source } from './source.ts'

export const AREAS: readonly Area[] = ['thread', 'library', 'web', 'watched']

export const NO_WEB: Area[] = ['thread', 'library', 'watched']

/** What a request and its channel allow as a source. */
export interface Scope {
  /** Each is a host in lower case, perhaps with the start of a path. Subdomains count. Empty for any. */
  sites: string[]
  notSites: string[]
  /** As YYYY-MM-DD. */
  since?: string
  /** Undefined for all of them. */
  areas?: Area[]
}

/** A limit that the supervisor read in people's words, or that code set because they were in doubt. */
export interface Narrowing {
  areas: Area[]
  /** How many replies the request had had by then. A later one can lift it. */
  replies: number
  isDoubt?: boolean
}

export const ANYWHERE: Scope = { sites: [], notSites: [] }

export function reaches({ areas }: Scope, area: Area): boolean {
  return areas?.includes(area) ?? true
}

export function areaOf({ area, isLocal }: { area?: Area; isLocal?: boolean }): Area {
  return area ?? (isLocal ? 'library' : 'web')
}

export function isOnlyThread({ areas }: Pick<Scope, 'areas'>): boolean {
  return areas?.join() === 'thread'
}

/** It never adds an area. */
export function narrowedTo(scope: Scope, areas: readonly Area[]): Scope {
  return { ...scope, areas: areas.filter((area) => reaches(scope, area)) }
}

export function allowsAddress({ sites, notSites }: Scope, address: string): boolean {
  const { hostname, pathname } = new URL(address)
  const host = `.${hostname.replace(/\.$/, '')}`
  const isOn = (site: string): boolean => {
    const [name, ...path] = site.split('/')
    const start = ['', ...path, ''].join('/')
    return host.endsWith(`.${name}`) && `${pathname.toLowerCase()}/`.startsWith(start)
  }
  return !notSites.some(isOn) && (sites.length === 0 || sites.some(isOn))
}

/** What people gave, and what a channel watches, was chosen by name, so no site or date bears on it. */
export function allowsSource(scope: Scope, { location, date, via, plugin }: Source): boolean {
  if (via) return reaches(scope, via === 'watch' ? 'watched' : 'thread')
  if (!isRecentEnough(scope, date)) return false
  const isAddress = isWebAddress(location)
  if (!reaches(scope, areaOf(plugin ?? { isLocal: !isAddress }))) return false
  return isAddress ? allowsAddress(scope, location) : scope.sites.length === 0
}

export function lacksOnlyDate(scope: Scope, source: Source): boolean {
  if (source.date || allowsSource(scope, source)) return false
  return allowsSource({ ...scope, since: undefined }, source)
}

/** A source with no date fails, and a partial date such as "2024" counts as its first day. */
function isRecentEnough({ since }: Scope, date: string | undefined): boolean {
  return !since || (date !== undefined && `${date}-01-01`.slice(0, 10) >= since)
}
