import type { ZodType } from 'zod'
import type { Thread } from '../db/tables/threads.ts'
import type { Originals } from '../documents/copies.ts'
import type { Document } from '../documents/document.ts'
import type { PassageIndex } from '../documents/passage-index.ts'
import type { Sql } from '../documents/sql/sql.ts'
import type { Language } from '../i18n/language.ts'
import type { PrivateSources } from '../report/privacy.ts'
import type { Request } from '../report/request.ts'
import type { Scope } from '../report/scope.ts'
import type { Area, Excerpt, Place, SkippedFile, Source } from '../report/source.ts'
import type { LoadedAttachments } from './attachments.ts'
import type { ThreadMessages } from './messages.ts'

/** What decides whether a connector or a tool is used. Each default is the safe one. */
export interface Restricted {
  /** In lower case. A specialist's `sources` name it so, and so does an answer. */
  id: string
  /** Unless it is false, a shared channel does not use it, and no outgoing query may quote its text. */
  isPrivate?: boolean
  /**
   * Whether what it is asked stays within the team. Otherwise it is treated as a search engine is:
   * its queries are screened, and it is left out wherever the web is ruled out.
   */
  isLocal?: boolean
  /** For a local one whose queries go to another company's service, and so are screened all the same. */
  isScreened?: boolean
  /** What a limit such as `in:web` takes it for. By default the library if it is local, and else the web. */
  area?: Area
  /** Whether a Slack channel may use it, and see what rests on it. The terminal always may. */
  allows?(channelId: string): boolean
}

/** Somewhere to search and read documents. One that needs nothing of a run also serves `riset search`. */
export interface Connector<Context = RunContext> extends Restricted {
  search(query: Query, context: Context): Promise<Results>
  /**
   * The document behind a link, or at the key or else the location of a source that it gave. Undefined if that is
   * not its own. Throws `UnreadableError`.
   */
  read?(location: string, query: Query, context: Context): Promise<Document | undefined>
  /** All of its documents, if they are few enough to name. */
  list?(query: Query, context: Context): Promise<Source[]>
  /** Tools that depend on a connection or on the thread. They have its id, and its rules govern them. */
  tools?(signal: AbortSignal, context: Context): Promise<ConnectorTool[]>
  /** Whether the next connector is asked without waiting for it. Its results are then never final. */
  isConcurrent?: boolean
  /** The places that it searches, as people see them, if there are others than its id. */
  places?: string[]
  /** What a search of one of its places cost, in US dollars. */
  feeOf?(place: Place): number
  /** Says that a search will come soon. */
  warmUp?(): void
  /** Riset's own connectors label their sources, keep time limits and report outages themselves. */
  isBuiltIn?: boolean
}

export interface Query {
  text: string
  /** The language of these words. */
  language: Language
  /** The country that the topic is about, if that is known. */
  region?: 'ID'
  /** It is enforced on the results, so a connector need only pass on what it can. */
  scope: Scope
  /** The id of the Slack channel that asks. Left out for the operator's own terminal. */
  channelId?: string
  /** The places that it is limited to, in lower case. */
  only?: string[]
  /** Whether the asker is to be told how many passages matched. */
  isCounted?: boolean
  /** Shared by a run's searches, so that they all take one copy of an article. */
  originals?: Originals
  /** Told of a place as soon as it has answered, so that a search which is then stopped is paid for. */
  onAnswer?(place: Place): void
  signal: AbortSignal
}

export interface RunContext {
  thread: Thread
  request: Request
  /** The query with its links and operators, which its `text` has lost. */
  asked: string
  attached(): Promise<LoadedAttachments>
  messages: ThreadMessages
}

/** What one connector has for a query. */
export interface Results {
  /** Their passages are ranked together with other connectors', and their links offered. */
  documents?: Document[]
  /** Passages that it has ranked itself, best first. They take turns with the rest. */
  excerpts?: Excerpt[]
  /** How many matched in all, if that is more than those. */
  matched?: number
  /** Every passage of each document that those came from. A copy in an index is then left out. */
  wholeDocuments?: Excerpt[][]
  /** A built-in connector indexes its own documents, and only these are ranked. */
  indexes?: PassageIndex[]
  /** Where it looked. By default, the one place that its id names. */
  places?: Place[]
  skipped?: SkippedFile[]
  /** What an answer gives away by naming what was skipped. */
  restsOn?: PrivateSources
  /** In its place when the search finds nothing, since unrelated files are then named too. */
  restsOnIfEmpty?: PrivateSources
  /** Why a tool refused its input, in the tool's words. The researcher is told, and it is no evidence. */
  refusal?: string
  /** Whether that settles the query, so that no later connector is asked. */
  isFinal?: boolean
  /** What a tool tells the researcher beside its passages. It cannot be cited. */
  remark?: string
}

export type ToolQuery = Pick<Query, 'language' | 'scope' | 'channelId' | 'signal'>

export type ToolResults = Pick<Results, 'documents' | 'excerpts' | 'places' | 'skipped' | 'refusal'>

/** Something that a researcher may call. What it returns is stored, to be cited and checked. */
export interface ResearchTool<Input = unknown> extends Restricted {
  /** Tells the model when to call it. */
  description: string
  /** The schema of an object. */
  input: ZodType<Input>
  /** Documents are shown from their start, and can be read on and queried. */
  execute(input: Input, context: ToolQuery): Promise<Excerpt[] | ToolResults>
  /** One of its documents again, for a later attempt or a follow-up. */
  read?(location: string, context: ToolQuery): Promise<Document | undefined>
}

export interface ConnectorTool<Input = unknown>
  extends Pick<ResearchTool<Input>, 'description' | 'input' | 'execute'> {
  /** What a model calls it. */
  name: string
  /** How many passages of one call are shown. By default, as many as of a query. */
  maxPassages?: number
  /** Whether it is not known to only read. A run that an event woke is not given it. */
  mayWrite?: boolean
}

/** A tool as a connector whose context is its input, so that one set of rules governs both. */
export interface OpenTool extends Connector<unknown>, Omit<ConnectorTool, 'execute'> {
  /** Whether a scope leaves it anywhere to look. Left out by one that goes by its area alone. */
  covers?(scope: Scope): boolean
}

/** All that runs can draw on. */
export interface Sources {
  /** In the order in which they are asked. */
  connectors: Connector[]
  tools: OpenTool[]
  /** A connector's own. Undefined if it does not answer. */
  toolsOf(
    connector: Connector,
    signal: AbortSignal,
    context: RunContext,
  ): Promise<OpenTool[] | undefined>
  sql: Sql
  /** Whether the operator has turned outside search off for a channel. */
  isOffline(channelId: string | undefined): boolean
  /** Whether a file of the library lies in a folder that is absent now. */
  isAbsent(location: string): boolean
}

export function isPrivate(restricted: Restricted): boolean {
  return restricted.isPrivate !== false
}

export function isOpenTo(restricted: Restricted, channelId: string | undefined): boolean {
  return channelId === undefined || (restricted.allows?.(channelId) ?? true)
}
