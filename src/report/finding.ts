import { unique, uniqueBy } from '../lib/text.ts'
import type { Fill } from './grid.ts'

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
  /** In a document that was read whole, the chapter that it is from. */
  chapter?: string
  /** Its latest figure, and any others that it has. */
  measurement?: Measurement
  others?: Measurement[]
  /** The cells that it fills, in a run that makes a table. */
  fills?: Fill[]
  /** Whether it has figures, and code left no doubt on them that needs the editor's verdict. */
  isChecked?: true
}

/** What a researcher says that one figure of its finding counts. Code takes the rest from the source. */
export interface NamedFigure extends Pick<Measurement, 'subject' | 'measure'> {
  /** As the finding's text writes it. */
  figure: string
  /** Whether its table's other periods are wanted too. */
  wholeSeries?: boolean
}

/** A finding as a researcher records it. */
export interface OfferedFinding extends Pick<Finding, 'text' | 'cites' | 'chapter'> {
  figures?: NamedFigure[]
}

export function measurementsOf({ measurement, others = [] }: Finding): Measurement[] {
  return measurement ? [measurement, ...others] : others
}

/** The same words may have been recorded from several passages, and none of those may be lost. */
export function mergeFindings(findings: Finding[]): Finding[] {
  const merged = new Map<string, Finding>()
  for (const finding of findings) {
    const earlier = merged.get(finding.text)
    const cites = unique([...(earlier?.cites ?? []), ...finding.cites])
    const fills = uniqueBy([...(earlier?.fills ?? []), ...(finding.fills ?? [])], (fill) =>
      JSON.stringify(fill),
    )
    merged.set(finding.text, { ...finding, cites, ...(fills.length > 0 && { fills }) })
  }
  return [...merged.values()]
}
