/** A figure in parts, for charts and comparisons. */
export interface Measurement {
  subject: string
  measure: string
  period: string
  value: number
  unit: string
}

/** One thing that a researcher learnt, and the passages that say so. */
export interface Finding {
  text: string
  cites: string[]
  measurement?: Measurement
}
