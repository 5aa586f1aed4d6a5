import { isRereadable, type Source } from './source.ts'

// How a report stands against its sources. These shapes are stored: add fields, and never change one.

/** A figure, a quote or a calculation's result that is no longer what was said. */
export interface Change {
  /** What it is: a row and a period, a calculation's result, or a quote's place. */
  label: string
  from: string
  /** Absent if the source no longer has it. */
  to?: string
  /** Absent for a calculation's result. */
  source?: Source
  /** Set for a sentence's other words or a row's other rank, where code cannot tell what that means for the claim. */
  isUnclear?: true
}

export interface ChangedClaim {
  /** Its place among the report's claims. */
  index: number
  /** Each from what the report itself said. */
  changes: Change[]
  /** As it would read now, where code can write that. */
  now?: string
}

export interface UncheckedClaim {
  index: number
  reason: string
  /** In ISO form. */
  since: string
  /** Set once its thread has been told. */
  isTold?: true
}

export interface FileVersion {
  size: number
  mtimeMs: number
  ctimeMs: number
}

/** What the checks of a report that is kept current have found so far. */
export interface LastCheck {
  runId: string
  /** When its claims were last replayed, in ISO form. */
  at: string
  /** Of the library's files as they were then, by location. */
  versions: Record<string, FileVersion>
  changed: ChangedClaim[]
  /** The revised figures that alter nothing at their claims' precision. */
  near: ChangedClaim[]
  unchecked: UncheckedClaim[]
  /** The locations of sources that may have been cut short. Their changes are told only if the next check agrees. */
  doubted: string[]
}

/** A library file, a page or an official series. A page that gave only a snippet could not be read at first. */
export function isWatchable(source: Source): boolean {
  return isRereadable(source) && !source.isSnippet
}
