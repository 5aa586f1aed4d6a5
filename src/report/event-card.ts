import type { Timed } from './times.ts'

/** Text, and where it leads. Only code supplies the address. */
export interface Phrase extends Timed {
  url?: string
}

/** The card of a thread that an event opened. It is the thread's root, and is edited in place. */
export interface EventCard {
  mark: 'failed' | 'flaky' | 'good' | 'open' | 'bug' | 'closed' | 'alert' | 'news'
  heading: Phrase
  lines: Phrase[]
  /** What has become of it since. */
  status?: Phrase
  /** Says that a filter, or the standing instruction, could not be applied. Empty once it has been. */
  filterCaveat?: string
  instructionCaveat?: string
  /** The short answer of the run that it woke. */
  summary?: string
  /** Whether it stays unposted until a run has something to say. */
  isHeld?: boolean
}

export function caveatsOf({ filterCaveat, instructionCaveat }: EventCard): Phrase[] {
  return [filterCaveat, instructionCaveat].flatMap((text) => (text ? { text } : []))
}
