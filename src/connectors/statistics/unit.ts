import { bracketsIn, measureIn } from '../../report/tables/measure.ts'
import type { TableMeasure } from '../../report/tables/table.ts'

/** What a publisher's unit, such as "Juta US$" or "000 Ha", says of its figures. */
export function measureOf(unit: string): TableMeasure {
  // Neither "LCU per US$" nor "per 1,000 people" is counted in what follows its "per".
  const [counted = ''] = unit.split(/\bper (?!cent)/i)
  return measureIn(`(${counted.replace(/(?<![\d.,'])000(?![\d.,])/, ' thousand ').trim()})`)
}

/** A title's brackets stand in for a unit that is missing, or that lacks only their scale. */
export function unitOf(title: string, given: string): string {
  const stated = bracketsIn(title)
    .split(/[()[\]]/)
    .findLast((one) => Object.keys(measureOf(one)).length > 0)
  if (!stated || !given) return stated ?? given
  const addsScale = measureOf(stated).scale && !measureOf(given).scale
  return addsScale && stated.toLowerCase().includes(given.toLowerCase()) ? stated : given
}
