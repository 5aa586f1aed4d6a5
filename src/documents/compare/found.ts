import type { Difference } from '../../report/difference.ts'
import type { Block } from '../document.ts'
import type { Sides } from './pairing.ts'

/** What shows a difference in one version: some sentences, or a table cut down to the rows in question. */
export interface Shown {
  blocks: Block[]
  /** The column of the cell that is meant. */
  column?: number
}

export interface Found extends Difference {
  shown: Sides<Shown | undefined>
  /** The block of the newer version at which it stands, or would. */
  at: number
}

/** What comparing the text, or two tables, came to. */
export interface Outcome {
  found: Found[]
  /** Those past `MAX_LISTED` are only counted. */
  count: number
  /** In words or cells: how much the two have in common. */
  shared: number
}

export const MAX_LISTED = 10_000
