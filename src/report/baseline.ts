import type { Measurement } from './finding.ts'
import type { Excerpt } from './source.ts'

/** A finding, or with no model a sentence or a row of a passage, in a form that outlasts its thread. */
export interface Observation {
  text: string
  /** Each source has the day on which it was read. */
  excerpts: Excerpt[]
  measurement?: Measurement
  /** Whether it has been reported as not found again, which is done once. */
  isMissing?: boolean
  /** Of the readers that wrote its excerpts, where that is known. */
  readersVersion?: number
}

/** What a recurring report knows. This shape is stored: add fields, and never change one. */
export interface Baseline {
  /** Findings and bare sentences cannot be compared with each other. */
  mode: 'written' | 'quotes-only'
  /** Newest first. */
  observations: Observation[]
  /** Digests of the passages that its searches have returned, newest first. */
  seen: string[]
  /** The slices of its last check. */
  questions: string[]
  /** The words in those, and in its observations, that were taken from private text. */
  privatePhrases?: string[]
}

export interface Changes {
  added: Observation[]
  /** `was` has the figures or the words behind `before` that have been replaced. */
  changed: { before: Observation; after: Observation; was: string }[]
  /** Their source was read, and no longer says them. */
  gone: Observation[]
  /** Their source was not met. */
  missing: Observation[]
}

export function hasNews({ added, changed, gone }: Changes): boolean {
  return added.length + changed.length + gone.length > 0
}
