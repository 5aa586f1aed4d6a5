import type { IncomingHttpHeaders } from 'node:http'
import type { Config } from '../config/config.ts'
import type { OpenSources } from '../connectors/sources.ts'
import type { Db } from '../db/schema.ts'
import type { StoredEvent } from '../db/tables/events.ts'
import type { Card, Subject, SubjectState } from '../db/tables/subjects.ts'
import type { Mode, NewTarget, WatchTarget } from '../db/tables/watch-targets.ts'
import type { Watch } from '../db/tables/watches.ts'
import type { Messages } from '../i18n/en.ts'
import type { Language } from '../i18n/language.ts'
import type { Envelope, ProviderError } from '../report/event.ts'
import type { EventCard } from '../report/event-card.ts'
import type { TargetDetails, WatchOptions } from '../report/watch.ts'
import type { EventEvidence } from '../research/watched.ts'
import type { Feature } from '../threads/feature.ts'
import type { ChannelRecord } from './channel-record.ts'
import type { LookUps } from './look-ups.ts'
import type { Members } from './members.ts'
import type { Recorder } from './recorder.ts'

/** A source of events that wake threads. It says what they mean, and the watches feature posts. */
export interface SignalProvider<Event extends Envelope = Envelope, Named extends Target = Target> {
  /** Its watch targets are stored under this, so it must never change. */
  id: string
  /** The target of `watch` or `unwatch` that a text starts with, if it is one of this provider's. */
  parseTarget(text: string): Found<Named> | undefined
  /** Reads the words after the target. By default they are all a standing instruction. */
  parseOptions?(text: string, words: Messages): WatchOptions | { refusal: string }
  /** With `parseOptions`: the words that would ask for those options again. */
  writeOptions?(watchOptions: WatchOptions): string
  /** Looks a target up. A string says why it cannot be watched. May throw `Unavailable`. */
  plan(target: Named, context: PlanContext): Promise<Plan | string>
  poller?: Poller
  /** By path. `*` stands for an id. */
  webhooks?: Record<string, Webhook>
  /** Whether a watch tells everything in one thread, and opens no cards. */
  hasOneThread?: boolean
  /** Whether its watches only keep `members`, and have no events of their own. */
  hasMembers?: boolean
  /** With `hasMembers`: how to find what a name or a link means, if the target covers it. That throws `Unavailable`. */
  finderOf?(
    watchTarget: TargetDetails,
    named: string,
  ): ((signal: AbortSignal) => Promise<NewTarget>) | undefined
  /** Whether a private watch target must be among those that the operator lists. */
  needsListing?: boolean
  /** Called with each event before any watch gets it, and again if that is retried. */
  onEvent?(stored: StoredEvent<Event>): Promise<void>
  /** Whether an event belongs in a watch's record at all. By default it does. */
  concerns?(stored: StoredEvent<Event>, watch: Watch): boolean
  /** The time between edits of a card that keeps changing, where the usual is too short. */
  editDelaySeconds?: number
  /** Whether it may use the part of the allowance that is reserved. */
  isUrgent?(event: Event): boolean
  react(situation: Situation<Event>): Promise<Reaction> | Reaction
  /**
   * Whether the run of a subject's card deals with a later trigger, which then spends no allowance.
   * With `behind`, the trigger's run still follows that one.
   */
  covers?(trigger: Trigger, card: CardState): 'wholly' | 'behind' | undefined
  describe(event: Event, watchTarget: TargetDetails, language: Language): Description
  /** Lines that sum up all of a watch's subjects, since its state lists only a few. */
  overview?(watch: Watch, language: Language): Promise<string[]>
  /** Of each subject's latest event, those that say how the watch target stands. By default, all. */
  current?(events: Event[]): Event[]
  /** What `activity` calls the events of one type and change. */
  nameOfCount?(counted: Pick<Event, 'type' | 'change'>, language: Language): string
  /** What keeps going wrong, such as flaky tests, as the lines that `activity` ends with. */
  recurring?(watchTarget: WatchTarget, language: Language): Promise<string[]>
  /** All that a run on the event may cite. */
  evidence(
    context: EvidenceContext<Event>,
    record: ChannelRecord,
  ): Promise<EventEvidence> | EventEvidence
  /** Its events that change a product, for the evidence on other providers' events. */
  changes?: {
    includes(event: Event): boolean
    /** Where not all can be read, the higher ranks are. By default, 0. */
    rankOf?(event: Event): number
    /** What an event says of itself, beyond its description. */
    textOf?(event: Event): string | undefined
    /** Why some may not have been recorded. Each reason is said once, after the names that share it. */
    missed?(watchTarget: WatchTarget, watch: Watch, words: Messages): string[]
  }
  /** Where its watch targets are repositories: what agents may fetch and search in them. */
  lookUps?: LookUps<Event>
}

/** What is registered in `src/app.ts`. */
export interface ProviderPlugin {
  open(parts: ProviderParts): SignalProvider
  /** The kinds of run that its events wake, and their agents. Providers may share one. */
  feature?: Feature
}

export interface ProviderParts {
  config: Config
  db: Db
  mode: Mode
  sources: OpenSources
  /** For a webhook, to store what it was sent. */
  record: Recorder
  /** For a watch of many targets, to keep a watch of each. */
  members: Members
}

export interface Target {
  /** `unwatch` looks for this among the names that watch targets have had. */
  name: string
  /** The one subject that a thread is to follow. */
  number?: number
  /** Where watch targets can share a name: the id of the one that is meant. */
  idIn?(channel: string): string
}

export interface Found<Named extends Target = Target> {
  target: Named
  rest: string
}

export interface PlanContext {
  channel: string
  language: Language
  watchOptions: WatchOptions
  /** Where other machines reach Riset. Undefined where it serves no HTTP. */
  baseUrl: string | undefined
  hasModel: boolean
  /** Why the channel may not see the watch target. Ask before telling it anything else of one. */
  refusalOf(details: TargetDetails): Promise<string | undefined>
  signal: AbortSignal
}

/** A watch that has been checked, and what its asker is told once it is stored. */
export interface Plan {
  watchTarget: Omit<NewTarget, 'mode' | 'provider'>
  watchOptions: WatchOptions
  lines: string[]
  /** What only its asker may see. */
  credentials?: string
  /** With `hasOneThread`: what the first poll is compared with. */
  cursor?: unknown
}

/** One event before one watch. */
export interface Situation<Event extends Envelope = Envelope> {
  watch: Watch
  watchTarget: WatchTarget
  stored: StoredEvent<Event>
  /** What the watch knows of the event's subject. */
  subject: Subject<Event> | undefined
  signal: AbortSignal
}

/** What a watch does about an event. An empty one only records it. */
export interface Reaction {
  /** Announces it, within the channel's allowance. */
  trigger?: Trigger
  /** Changes to cards that are up. A repeat is no news to a thread. */
  updates?: { card: Card; changes: Partial<EventCard>; isRepeat?: boolean }[]
  /** Whether the event now says how its subject stands. By default it does. */
  isLatest?: boolean
  /** Replaces the subject's. */
  subjectState?: SubjectState
  /** For a thread that follows the subject: whether that is over, or open again. */
  hasEnded?: boolean
}

export interface Trigger {
  /** The kind of run that it wakes, such as `note`. With none, it gets only a card. */
  kind?: string
  /** Whether it gets a card of its own, though its subject has one. */
  isSeparate?: boolean
  /** Whether the card stays unposted, and spends no allowance, until that run has something to say. */
  isHeld?: boolean
  /** Whether it only says again what a summary card may hold. Past the allowance, it joins no second one. */
  isRepeat?: boolean
  /** Kept with the card. */
  commit?: string
  /** What the card shows in place of the event's description. */
  shown?: Partial<EventCard>
}

export interface CardState {
  eventCard: EventCard | undefined
  /** The kind of the run that is open in its thread. */
  running: string | undefined
}

/** An event in plain text. */
export interface Description {
  headline: string
  /** A run's topic counts as a person's words, so it has nothing that the event's author wrote. */
  topic: string
  mark?: EventCard['mark']
  /** The card's second line. By default, the watch target's name. */
  details?: string
  /** What the supervisor is told. By default, the card's two lines. */
  signal?: string
  /** Its line in a list. By default, its time and its headline. */
  entry?: string
  /** How it leaves its subject. By default, its entry. */
  state?: string
  /** The times in those two, which readers get in their own zone. By default, the event's. */
  times?: string[]
}

export interface EvidenceContext<Event extends Envelope = Envelope>
  extends Omit<Situation<Event>, 'subject'> {
  language: Language
}

export interface Poller {
  intervalMs: number
  /**
   * Whether each watch target is one channel's, and its news keeps until the next poll. If so, its poll
   * waits while that channel has no allowance, and nothing goes to a summary card unread.
   */
  canWait?: boolean
  /** Where a watch target has parts that are read separately: those that a watch needs. */
  topicsOf?(watchOptions: WatchOptions): Lowercase<string>[]
  /** After how many failed polls in a row the channels are told of an error. */
  patienceWith(providerError: ProviderError, hasWorked: boolean): number
  /** What any error of `poll` but `Unavailable` counts as. By default, `site-down`. */
  fault?: ProviderError
  /** What the channels are then told. It must name nothing private. */
  warning?(why: string, watchTarget: TargetDetails, words: Messages): string
  poll(watchTarget: TargetDetails, asked: Asked, signal: AbortSignal): Promise<Polled>
}

export interface Asked {
  /** What the last poll returned, or null. */
  cursor: unknown
  /** When the oldest watch began. Nothing that happened before it is returned. */
  since: Date
  /** All that its watches need, by `topicsOf`. */
  topics: string[]
  /** The oldest watch's, for a watch target that has only one. */
  channel?: string
  instruction?: string
}

export interface Polled {
  /** As it is now. */
  watchTarget: TargetDetails
  /** Oldest first. Some may have been returned before. */
  events: Envelope[]
  /** Stored as JSON together with the events. */
  cursor: unknown
  /** The topics that could not be read at all. */
  providerErrors: Partial<Record<Lowercase<string>, ProviderError>>
  /** For each item that could not be understood, the list that it is in. */
  malformed: string[]
  /** Whether more had happened than one poll reads. Its channels are told. */
  isCut?: boolean
}

/** A webhook's request, with its body as it was sent. */
export interface Delivery {
  headers: IncomingHttpHeaders
  /** It may hold a secret, so it is never logged. */
  query: URLSearchParams
  body: Buffer
}

/** Stores what a delivery holds, or throws a `Rejection`. `id` is the end of its path, if any. */
export type Webhook = (delivery: Delivery, id: string) => Promise<void>

/** A delivery that is refused. The message is sent back, and names the cause. */
export class Rejection extends Error {
  override readonly name = 'Rejection'
  readonly status: number

  constructor(status: number, message: string) {
    super(message)
    this.status = status
  }
}

/** A service that gave no answer. `retryAt` is when it said that it would again. */
export class Unavailable extends Error {
  override readonly name = 'Unavailable'
  readonly providerError: ProviderError
  readonly retryAt: Date | undefined

  constructor(
    providerError: ProviderError,
    { retryAt, cause }: { retryAt?: Date; cause?: unknown } = {},
  ) {
    super(`The service is unavailable: ${providerError}`, { cause })
    this.providerError = providerError
    this.retryAt = retryAt
  }
}

/** For a `catch`: why a service gave no answer. Any other error is thrown again. */
export function providerErrorOf(error: unknown): ProviderError {
  if (error instanceof Unavailable) return error.providerError
  throw error
}

/** For a `catch`, where what could not be read can be done without. */
export function unlessUnavailable(error: unknown): undefined {
  if (error instanceof Unavailable) return undefined
  throw error
}
