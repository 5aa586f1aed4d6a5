import { isWebAddress } from './links.ts'
import type { Source } from './source.ts'

/** What a thread or a notice rests on that not every channel may see. */
export interface PrivateSources {
  /** Whether a watch target is private is looked up each time, since that can change. */
  targetKeys?: string[]
  /** Locations in the library. */
  libraryFiles?: string[]
  /** Private connectors and tools, each as a whole. */
  connectorIds?: string[]
}

/** Why a channel may not see something: another organisation reads it, or the operator's settings. */
export type Bar = 'not-allowed' | 'shared'

/** Who may see what is private. A channel can be shared at any time, so ask before each showing. */
export interface Privacy {
  /**
   * What keeps a channel, as it is now, from seeing each of these, if anything does. Rejects when
   * the surface cannot say. With a signal, it waits out the surface's rate limit.
   */
  barsOn(channel: string, all: PrivateSources[], signal?: AbortSignal): Promise<(Bar | undefined)[]>
  barOn(channel: string, one: PrivateSources, signal?: AbortSignal): Promise<Bar | undefined>
}

export function isFromLibrary({ via, plugin, location }: Source): boolean {
  return !via && !plugin && !isWebAddress(location)
}

/** What a thread rests on once it has read a source. Watch targets are recorded where they are read. */
export function privateSourcesOf(source: Source): PrivateSources {
  if (isFromLibrary(source)) return { libraryFiles: [source.location] }
  return source.plugin?.isPrivate ? { connectorIds: [source.plugin.id] } : {}
}

/** All but the web's pages and a public plug-in's text. A watched target or a message counts, though it has an address. */
export function isPrivateText({ via, plugin, location, isFromRepository }: Source): boolean {
  if (isFromRepository) return true
  if (plugin) return plugin.isPrivate
  return (via !== undefined && via !== 'given') || !isWebAddress(location)
}
