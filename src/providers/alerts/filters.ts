import type { Messages } from '../../i18n/en.ts'
import { unique } from '../../lib/text.ts'
import type { WatchOptions } from '../../report/watch.ts'
import { parseWhatMatters } from '../instruction.ts'
import type { Alert } from './payloads.ts'

// The words after `watch alerts:NAME`: filters such as `severity:critical`, and a standing instruction.

/** This shape is stored: add fields, and never change one. */
interface LabelFilter {
  /** It and its values are in lower case. */
  label: string
  values: string[]
  isNegated: boolean
}

interface AlertOptions extends WatchOptions {
  labelFilters?: LabelFilter[]
}

const MAX_FILTERS = 12
const VALUE = String.raw`["“][^"“”]+["”]|[^\s,"“”]+`
const FILTER = String.raw`(?<=^| )([-–]?)([a-z_][\w.]*):(?!//)((?:${VALUE})(?:,(?:${VALUE}))*)(?= |$)`
/** What is in quotes is passed over, since it is the instruction. */
const FILTER_OR_QUOTE = new RegExp(`${FILTER}|["“][^"“”]*["”]`, 'gi')

export function parseOptions(text: string, words: Messages): AlertOptions | { refusal: string } {
  const labelFilters = [...text.matchAll(FILTER_OR_QUOTE)].flatMap(filterOf)
  if (labelFilters.length > MAX_FILTERS) return { refusal: words.watch.tooManyFilters(MAX_FILTERS) }
  if (labelFilters.some(({ values }) => /[*?{]/.test(values.join()))) {
    return { refusal: words.alerts.noWildcards }
  }
  const rest = text.replace(FILTER_OR_QUOTE, (whole, _sign, label) => (label ? '' : whole))
  const said = parseWhatMatters(rest.replace(/ +/g, ' ').trim(), words)
  return 'refusal' in said ? said : { ...said, labelFilters }
}

function filterOf([, sign, label, given = '']: RegExpMatchArray): LabelFilter[] {
  if (!label) return []
  const values = (given.toLowerCase().match(new RegExp(VALUE, 'g')) ?? []).map((value) =>
    value.replace(/["“”]/g, ''),
  )
  return [{ label: label.toLowerCase(), values, isNegated: Boolean(sign) }]
}

export function writeOptions({ labelFilters = [], instruction }: AlertOptions): string {
  const filters = labelFilters.map(({ label, values, isNegated }) => {
    const written = values.map((value) => (/[\s,]/.test(value) ? `"${value}"` : value))
    return `${isNegated ? '-' : ''}${label}:${written.join(',')}`
  })
  return [...filters, ...(instruction ? [`"${instruction}"`] : [])].join(' ')
}

export function filterLines({ labelFilters = [] }: AlertOptions, { watch }: Messages): string[] {
  return labelFilters.map(({ label, values, isNegated }) =>
    (isNegated ? watch.unless : watch.where)(label, values.join(` ${watch.or} `)),
  )
}

/** Of one label's values any may fit. An alert that lacks the label is wanted, since silence is worse. */
export function isWanted(alert: Alert, { labelFilters = [] }: AlertOptions): boolean {
  return labelFilters.every(({ label, isNegated }) => {
    const value = labelOf(alert, label)
    const alike = labelFilters.filter((one) => one.label === label && one.isNegated === isNegated)
    return !value || alike.some(({ values }) => values.includes(value)) !== isNegated
  })
}

/** The labels that a watch asks for and that the alert lacks. */
export function missingLabels(alert: Alert, { labelFilters = [] }: AlertOptions): string[] {
  const missing = labelFilters.filter(
    ({ label, isNegated }) => !isNegated && !labelOf(alert, label),
  )
  return unique(missing.map(({ label }) => label))
}

function labelOf({ labels, severity, title }: Alert, label: string): string | undefined {
  const all = Object.entries({ alertname: title, severity, ...labels })
  return all.find(([name, value]) => value && name.toLowerCase() === label)?.[1]?.toLowerCase()
}
