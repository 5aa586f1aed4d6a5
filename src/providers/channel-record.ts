import type { Envelope } from '../report/event.ts'
import type { Excerpt } from '../report/source.ts'

/** What else an event's channel knows, as far as it may see that now. Reading it marks the thread. */
export interface ChannelRecord {
  changesIn(period: Period): Promise<Changes>
  /** What was said under the channel's cards of those events. */
  saidOf(eventIds: string[]): Promise<Said>
}

export interface Period {
  from: Date
  to: Date
}

export interface Changes {
  /** The names of the watch targets that were looked at. */
  names: string[]
  /** Newest first. */
  changes: Change[]
  /** What the record may lack, and why. */
  caveats: string[]
}

export interface Change {
  event: Envelope
  /** Its watch target's. */
  name: string
  /** As its provider describes it. */
  text: string
  /** Where not all can be read, the higher ranks are. */
  rank: number
}

export interface Said {
  /** The newest answer that one of those events woke. */
  answer: Excerpt | undefined
  /** People's replies, each under its author and permalink. */
  replies: Excerpt[]
  caveats: string[]
}
