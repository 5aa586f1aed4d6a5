import type { Language } from '../i18n/language.ts'
import { figuresIn } from './figures/check.ts'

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

/** Drops a measurement whose value, currency or years are not those of its finding's checked text. */
export function withCheckedMeasurement(finding: Finding, language: Language): Finding {
  const { measurement, ...bare } = finding
  if (!measurement) return bare
  const stated = figuresIn(finding.text, language)
  const years = measurement.period.match(/\b\d{4}\b/g) ?? []
  const [amount] = figuresIn(`${measurement.value} ${measurement.unit}`, 'en')
  const isStated = (value: number | undefined, currency?: string): boolean =>
    stated.some((figure) => figure.value === value && figure.currency === currency)
  const holds = isStated(amount?.value, amount?.currency) && years.every((year) => isStated(+year))
  return holds ? finding : bare
}
