import type { Messages } from '../../i18n/en.ts'
import { unique } from '../../lib/text.ts'
import { FIELDS, type Field, type Filter } from './options.ts'

const FIELD_WORDS: Record<Field, string[]> = {
  branch: ['branch', 'cabang'],
  workflow: ['workflow', 'pipeline', 'alur'],
  label: ['label'],
  author: ['author', 'pembuat'],
  path: ['path', 'jalur'],
  tag: ['tag'],
}

const MAX_FILTERS = 12
const MAX_PATTERN_CHARACTERS = 100
/** Matching takes time that grows with their number as a power. */
const MAX_WILDCARDS = 4

const QUOTED = `["“”][^"“”]*["“”]|['‘’][^'‘’]*['‘’]|\`[^\`]*\``
const VALUE = `(?:${QUOTED}|(?:\\{[^{} ]*\\}|[^\\s,])+)`
const FILTER = new RegExp(`(?<=^| )([-–!+]?)(\\p{L}+):(?!//)(!?)(${VALUE}(?:,${VALUE})*)`, 'gu')

/** The filters anywhere in a text, and the words that are left. */
export function readFilters(
  text: string,
  words: Messages,
): { filters: Filter[]; rest: string } | { refusal: string } {
  const found = [...text.matchAll(FILTER)]
  const unknown = found.find(([, , word = '']) => !fieldOf(word))
  if (unknown) return { refusal: words.watch.unknownFilter(`${unknown[2]}:`, FIELDS.join(': ')) }
  const rest = text.replace(FILTER, ' ').trim()
  const bare = rest.match(/\p{L}+:(?= |$)/gu)?.find((word) => fieldOf(word.slice(0, -1)))
  const filters = found.flatMap(filtersOf)
  const refusal = bare ? words.watch.badValue(bare) : filterFault(filters, words)
  return refusal ? { refusal } : { filters, rest }
}

function fieldOf(word: string): Field | undefined {
  return FIELDS.find((field) => FIELD_WORDS[field].includes(word.toLowerCase()))
}

function filtersOf([, sign = '', word = '', bang, values = '']: RegExpMatchArray): Filter[] {
  const field = fieldOf(word)
  if (!field) return []
  const isNegated = /[-–!]/.test(sign) || bang === '!'
  const patterns = (values.match(new RegExp(VALUE, 'gu')) ?? []).map((value) => {
    const bare = new RegExp(`^(?:${QUOTED})$`).test(value) ? value.slice(1, -1) : value
    return field === 'author' ? bare.replace(/^@/, '') : bare
  })
  return unique(patterns).map((pattern) => ({ field, pattern, isNegated }))
}

function filterFault(filters: Filter[], { watch }: Messages): string | undefined {
  if (filters.length > MAX_FILTERS) return watch.tooManyFilters(MAX_FILTERS)
  const open = filters.find(({ pattern }) => !pattern.trim() || /^["“”‘]/.test(pattern))
  if (open) return watch.badValue(`${open.field}:`)
  const isTooMuch = ({ pattern }: Filter): boolean =>
    pattern.length > MAX_PATTERN_CHARACTERS ||
    (pattern.match(/\*+|\{/g) ?? []).length > MAX_WILDCARDS
  return filters.some(isTooMuch)
    ? watch.longPattern(MAX_PATTERN_CHARACTERS, MAX_WILDCARDS)
    : undefined
}
