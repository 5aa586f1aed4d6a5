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
  /** Its latest figure, and any others that it has. */
  measurement?: Measurement
  others?: Measurement[]
}

export function measurementsOf({ measurement, others = [] }: Finding): Measurement[] {
  return measurement ? [measurement, ...others] : others
}

/** Drops each measurement whose value, currency or years are not those of its finding's checked text. */
export function withCheckedMeasurements(finding: Finding, language: Language): Finding {
  const { text, cites } = finding
  const stated = figuresIn(text, language)
  const isStated = (value: number | undefined, currency?: string): boolean =>
    stated.some((figure) => figure.value === value && figure.currency === currency)
  const [measurement, ...others] = measurementsOf(finding).filter(({ value, unit, period }) => {
    const [amount] = figuresIn(`${value} ${unit}`, 'en')
    const years = period.match(/\b\d{4}\b/g) ?? []
    return isStated(amount?.value, amount?.currency) && years.every((year) => isStated(+year))
  })
  return { text, cites, ...(measurement && { measurement }), ...(others.length > 0 && { others }) }
}
