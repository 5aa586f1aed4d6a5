/** One line of a score table: `hits` out of `total`. */
export interface Score {
  set: string
  measure: string
  hits: number
  total: number
  target?: Target
}

export type Target = { atMost: number } | { atLeast: number }

export interface DataSet {
  name: string
  path: string
}

export interface Scorer {
  title: string
  /** The subfolders it reads. `*` stands for any characters. */
  folders: readonly string[]
  score(sets: readonly DataSet[]): Promise<Score[]>
}

/** A target with nothing to measure is missed, so that an empty set cannot pass. */
export function missesTarget({ hits, total, target }: Score): boolean {
  if (!target) return false
  if (total === 0) return true
  return 'atMost' in target ? hits / total > target.atMost : hits / total < target.atLeast
}

export function pooled(scores: readonly Score[], measure: string, target?: Target): Score {
  const rows = scores.filter((score) => score.measure === measure)
  const hits = rows.reduce((sum, row) => sum + row.hits, 0)
  const total = rows.reduce((sum, row) => sum + row.total, 0)
  return { set: 'pooled', measure, hits, total, target }
}
