import { isMessageLink, isWebAddress } from './links.ts'
import type { Query, QueryTerms } from './query.ts'
import type { Table } from './tables/table.ts'

/** Where sources lie. `thread` is its messages and the links and files that people gave, and `watched` a channel's watches. */
export type Area = 'thread' | 'library' | 'web' | 'watched'

/** A document that Riset read. */
export interface Source {
  /** An http(s) URL, a path within the library, or an attachment's name. */
  location: string
  title: string
  /** Who published it: the document's own word, or the site's name. */
  publisher?: string
  /** When it was published or last changed: `2024`, `2024-06` or `2024-06-17`. */
  date?: string
  /** Set if that is only when its file was saved, which may be years after it was published. */
  isFileDate?: true
  /** How Riset came by it. With no `via` or `plugin`, it is the web's if it has a URL, else the library's. */
  via?: 'given' | 'message' | 'channel' | 'watch'
  /** For one that is read within a larger document, as a message is within a channel's history: that one's location. */
  partOf?: string
  /** Set if it was read from a watched repository with Riset's credentials, though a person gave its link. */
  isFromRepository?: true
  /** Set for a message of a channel's history that answers another. */
  isReply?: true
  /** The connector or tool that it came from, if that is not one of Riset's own. */
  plugin?: { id: string; isPrivate: boolean; isLocal: boolean; area?: Area }
  /** What its plug-in knows it by, where the location does not say. A thread stores such a document whole. */
  key?: string
  /** The arguments of the call that gave it. They are a model's words, so no check reads them. */
  asked?: string
  /** Set for a table from a statistics office's own API. No page and no plug-in can set it. */
  isOfficial?: true
  /** Whether only a search's snippet could be had of it. */
  isSnippet?: boolean
  /** Set where an earlier version is meant: the day on which that was read. */
  readOn?: string
  /** Set for an attachment that a later one has replaced, as a comparison quotes it. */
  isEarlier?: true
  /** For a message that was edited: what tells this version from the others. */
  edited?: string
}

/** Equal for the same version of one source. An attachment and a library file can share a name. */
export function identityOf(source: Source): string {
  const { location, via, plugin, key, readOn = '', isEarlier, edited } = source
  if (plugin && key) return `${readOn}:${plugin.id}:key:${key}`
  return `${isEarlier ? 'earlier' : (edited ?? readOn)}:${isWebAddress(location) ? '' : (plugin?.id ?? via)}:${location}`
}

/** The document that is opened to read a source. */
export function wholeOf(source: Source): Source {
  const { partOf, title, via } = source
  return partOf ? { location: partOf, title, via } : source
}

/** The connector or the tool that a source came from. */
export function connectorIdOf({ location, via, plugin }: Source): string {
  if (plugin) return plugin.id
  if (via)
    return { given: 'given', message: 'messages', channel: 'channel', watch: 'repository' }[via]
  return isWebAddress(location) ? 'web' : 'library'
}

/** Whether it can be read again from its location alone, as a message or a tool's result cannot. */
export function isRereadable(source: Source): boolean {
  const { location, via, plugin, readOn, isEarlier } = source
  if (readOn || isEarlier || source.isFromRepository) return false
  if (plugin) return plugin.id === 'statistics'
  return !via || (via === 'given' && isWebAddress(location) && !isMessageLink(location))
}

/** Where in a source something stands, in formats that have such parts. Numbers count from 1. */
export interface Position {
  page?: number
  slide?: number
  sheet?: string
  /** Set if it stands in a picture. OCR read it from there, and may have misread its figures. */
  isOcr?: true
}

export function positionOf({ page, slide, sheet, isOcr }: Position): Position {
  const place = { ...(page && { page }), ...(slide && { slide }), ...(sheet && { sheet }) }
  return { ...place, ...(isOcr && { isOcr }) }
}

export function isSamePosition(one: Position, other: Position): boolean {
  return one.page === other.page && one.slide === other.slide && one.sheet === other.sheet
}

/** A verbatim stretch of a source. */
export interface Excerpt extends Position {
  source: Source
  text: string
  /** For rows of a table: those rows, under its columns and caption. */
  table?: Table
  /** What was left out of its document, or of its sheet. */
  omissions?: Omission[]
  /** Set if it is not its source's own words, but the result of a query over tables. */
  query?: Query<Position & { source: Source }> & { terms: QueryTerms }
  /** Set if it is not its source's own words, but the tally of a comparison. */
  comparison?: Compared
}

/** The older and the newer side of a comparison. */
export interface Compared {
  names: [string, string]
  sources: [Source, Source]
  /** Set if only one table of each was compared. */
  isOfTables?: true
}

/** All that it is from. A query may join the tables of several sources. */
export function sourcesOf({ source, query }: Excerpt): Source[] {
  return query?.tables.map((table) => table.source) ?? [source]
}

/** A query's result is so only if all of its tables are. */
export function isOfficial(excerpt: Excerpt): boolean {
  return sourcesOf(excerpt).every((source) => source.isOfficial)
}

/** An excerpt stored for a thread. Models cite it by `id`, which means nothing elsewhere. */
export interface Passage extends Excerpt {
  id: string
  /** When it was first stored, in ISO form. */
  readAt?: string
  /** Set once its source is known to have been revised. Nothing new may rest on it. */
  isOutdated?: true
}

/** Excerpts that code picked out, under a label that says what they are. */
export interface EvidenceGroup {
  label: string
  excerpts: Excerpt[]
}

export type Outage =
  | 'rate-limited'
  | 'quota-spent'
  | 'bad-key'
  | 'down'
  | 'private-query'
  /** It answered with an error of its own. */
  | 'refused'
  /** One of the library's folders is so. The others were searched. */
  | 'empty-folder'
  | 'unreadable-folder'

/** Somewhere that a search looked, or tried to. */
export interface Place {
  /** `library`, `given`, `messages`, a plug-in's id, or a search back end's display name, such as `Wikipedia`. */
  name: string
  outage?: Outage
  /** What one search was billed, where that varies. */
  cost?: { tokens: number; usd: number }
}

/** Whether a folder of the library was absent, and everything else answered. */
export function lacksOnlyFolders(places: Place[]): boolean {
  const outages = places.flatMap(({ outage }) => outage ?? [])
  return (
    outages.length > 0 &&
    outages.every((one) => one === 'empty-folder' || one === 'unreadable-folder')
  )
}

export type Unreadable =
  | 'unsupported'
  | 'too-large'
  /** Files of tables have limits of their own. */
  | 'table-too-large'
  | 'workbook-too-large'
  /** The later rows of a table are not searched. A query reads them. */
  | 'long-table'
  /** Its publisher or its server has more rows than it gave. */
  | 'cut-short'
  /** Its server gives it in parts, or says that it left some out. */
  | 'one-part'
  | 'no-text'
  | 'locked'
  | 'damaged'
  | 'encoding'
  /** A key, or a file of credentials or of environment variables. */
  | 'secret'
  /** Parsing it ran out of time or memory. */
  | 'too-complex'
  /** Some of its pages are pictures. The rest was read. */
  | 'partly-scanned'
  /** It is a scan or an image, or has such pages, and OCR has yet to read them. */
  | 'ocr-pending'
  /** Those among a document's text that are large enough to hold a table or a chart. */
  | 'pictures'
  | 'hidden-sheets'
  | 'hidden-rows'
  | 'hidden-columns'
  /** Formulas of a workbook that were saved without their results. */
  | 'uncalculated'
  /** It matches, but only sources since a date were asked for. */
  | 'undated'
  /** Its address is private, or is not among those that the operator allows. */
  | 'refused-address'
  /** The request or the channel rules its site out. */
  | 'ruled-out'
  | 'robots'
  | 'not-found'
  /** A folder of the library has no files, as after an unmount. */
  | 'empty-folder'
  | 'unreachable'
  /** A later message has a file of the same name. */
  | 'replaced'
  /** Its thread has newer links and files than it may use. */
  | 'too-many'
  /** A tool's reply has more parts than are read. */
  | 'over-limit'
  /** Slack answered with its login page. */
  | 'missing-scope'
  /** These are why a look-up in a repository gave nothing. */
  | 'expired'
  | 'no-permission'
  | 'bad-key'
  | 'rate-limited'
  | 'service-down'
  | 'no-text-file'
  | 'bad-search'
  | 'too-many-look-ups'
  | 'not-read-only'
  | 'not-watched'
  | 'which-repository'

/** What was left out of a document, and why. With nothing but a cause, it is the whole of it. */
export interface Omission {
  cause: Unreadable
  /** For `partly-scanned`, and for `ocr-pending` if the other pages were read. */
  pages?: number[]
  /** Other parts, as their reader knows them: rows `7–9`, column `C`, a sheet, an e-mail's attachment. */
  parts?: string[]
  /** For `long-table`. */
  rows?: { searched: number; total: number }
  /** The one sheet that it bears on. */
  sheet?: string
}

/** A file or a page that could not be searched, or not all of it. */
export interface SkippedFile extends Omission {
  location: string
  /** Nothing ties it to the query, so it is named only by a run that finds nothing. */
  isUnrelated?: true
}

/** How many of those an answer names. */
export const MAX_FILES_NAMED = 5
