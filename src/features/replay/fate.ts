import type { Language } from '../../i18n/language.ts'
import type { Evidence } from '../../report/figures/evidence.ts'
import type { Found } from '../../report/figures/outcome.ts'
import type { Words } from '../../report/figures/words.ts'
import type { Excerpt } from '../../report/source.ts'
import type { SavedSource } from './saved.ts'
import type { Today } from './today.ts'
import type { Change, Obstacle } from './types.ts'

export interface Unknown {
  type: 'unknown'
  obstacle: Obstacle
  reason: string
}

/** A cited passage as the report saved it, and its source as it is now. */
export interface Quote extends Excerpt {
  id: string
  source: SavedSource
  language: Language
  today: Today | Unknown
  /** Set if it may have rows that were saved only as text. */
  mayHaveRows?: boolean
  /** For a query's result: what running the query again showed. */
  rerun?: {
    hasSameData: boolean
    /** The rows of each table, those that the query covered, and those of its result. */
    recounts: { name: string; before: number; after: number }[]
    /** Why a difference would prove nothing. */
    doubt?: Unknown
  }
}

/** What has become of one cell, figure or sentence of a quote. */
export type Fate =
  | Unknown
  | (Standing & { type: 'same' })
  /** `value` is set if nothing but its size differs, so that a claim can be written with it. */
  | (Standing & { type: 'changed'; change: Change; value?: Revision })

interface Standing {
  /** Today's table or passage around it. The figure check reads one array only once. */
  around?: readonly Evidence[]
  now?: Found
  /** The words that it stood under, and no longer does. */
  lostWords?: Words
}

export interface Revision {
  before: Level
  after: Level
}

/** Signed and scaled. `step` is the worth of its last digit. */
export interface Level {
  value: number
  step: number
}

/** Where several places could be the cited one, it does not matter which if they all fared alike. */
export function agreedOn([first, ...rest]: Fate[]): Fate | undefined {
  const outcomeOf = (fate: Fate): string =>
    fate.type === 'changed' ? `to ${fate.change.to}` : fate.type
  return first && rest.every((fate) => outcomeOf(fate) === outcomeOf(first)) ? first : undefined
}

export function unclear(reason: string): Unknown {
  return { type: 'unknown', obstacle: 'unclear', reason }
}

export function isUnknown(today: Today | Unknown): today is Unknown {
  return 'obstacle' in today
}
