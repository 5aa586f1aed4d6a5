import { readDates } from './dates.ts'

// What the labels of a table's rows say about its totals.

export interface Labels {
  heading: string
  texts: string[]
  isOfPeriods: boolean
}

export interface Labelled {
  count: number
  labels: Labels[]
  sections: string[]
}

/** What a row's labels suggest. */
export type Hint = 'total' | 'blank' | undefined

export const TOTAL_WORD = /^(?:(?:sub|grand)[ -]?)?(?:totals?|jumlah)\b|\b(?:sub)?total$/i
const ALL = /^(?:all|semua|seluruh)\b(?! other)/i
const SUBTOTAL = /^sub[ -]?(?:total|jumlah)\b/i
const GRAND_TOTAL = /^grand[ -]?total\b|^(?:total|jumlah) (?:total|keseluruhan|seluruhnya|semua)$/i
const OF_WHICH = /^\W*(?:of which|thereof|o\/w|di ?antaranya)\b/i
const SUMMARY = `(?:(?:sub|grand)[ -]?)?(?:totals?|jumlah)(?: (?:total|keseluruhan|seluruhnya|semua))?|rata-rata|rerata|average|mean|overall|keseluruhan|nasional|national|world|dunia`
/** Bilingual tables write "Jumlah/Total". */
const ONLY_SUMMARY = new RegExp(`^(?:${SUMMARY})(?: ?/ ?(?:${SUMMARY}))?[ :*]*$`, 'i')
const NEVER_A_NAME = /^(?:sub[ -]?(?:total|jumlah)|grand[ -]?total)\b/i
const PROVINCE =
  /^(?:prov(?:insi|\.) )?(?:aceh|riau|jambi|bengkulu|lampung|banten|bali|gorontalo|(?:kep\S* )(?:riau|bangka belitung)|(?:dki )?jakarta|d\.? ?i\.? yogyakarta|(?:sumate?ra|jawa|nusa tenggara|kalimantan|sulawesi|maluku|papua)(?: (?:utara|selatan|barat|timur|tengah|tenggara|pegunungan|barat daya))?|(?:north|south|east|west|central|southeast) (?:sumate?ra|java|nusa tenggara|kalimantan|sulawesi|maluku|papua))$/i
const REGENCY = /^(?:kab\.|kabupaten|kota)\b/i

export function hintsOf({ count, labels }: Labelled): Hint[] {
  const hints = Array.from({ length: count }, (_, row): Hint => {
    if (says(labels, row, TOTAL_WORD)) return 'total'
    return labels.some(({ texts }) => texts[row]) ? undefined : 'blank'
  })
  const isBlankUsual = hints.filter((hint) => hint === 'blank').length * 2 > count
  // "All sectors" speaks for a whole table, so it stands at an end.
  for (const row of [0, count - 1]) if (says(labels, row, ALL)) hints[row] = 'total'
  return isBlankUsual ? hints.map((hint) => (hint === 'blank' ? undefined : hint)) : hints
}

function says(labels: Labels[], row: number, words: RegExp): boolean {
  return labels.some(({ texts }) => words.test(texts[row] ?? ''))
}

/** It is called "Total", "Average" or the like, and nothing more. */
export function isBareSummary({ labels }: Labelled, row: number): boolean {
  return says(labels, row, ONLY_SUMMARY)
}

export function isSubtotal({ labels }: Labelled, row: number): boolean {
  return says(labels, row, SUBTOTAL)
}

export function isGrandTotal({ labels }: Labelled, row: number): boolean {
  return says(labels, row, GRAND_TOTAL)
}

export function isOfWhich({ labels }: Labelled, row: number): boolean {
  return says(labels, row, OF_WHICH)
}

/** It has a day of its own, as a payment that settles some invoices has, or nothing but numbers for a name. */
export function isRecord({ labels }: Labelled, row: number): boolean {
  const isDated = ({ texts, isOfPeriods }: Labels): boolean =>
    isOfPeriods && /\d+\D+\d+/.test(texts[row] ?? '') && !!readDates([texts[row] ?? ''])
  return !says(labels, row, /\p{L}/u) || labels.some(isDated)
}

/** Rows that need no arithmetic, since a mean or a national rate is no sum. */
export function statedIn(column: Labels, rows: Labelled, order: number[]): number[] {
  const { texts } = column
  const { labels, sections } = rows
  const isAtEnd = (row: number): boolean => row === order[0] || row === order.at(-1)
  const endsSection = (row: number): boolean =>
    Boolean(sections[row]) && sections[row] !== sections[row + 1]
  /** It lacks a label that the two rows above it have. */
  const standsApart = (row: number): boolean =>
    labels.some((other) => !other.texts[row] && other.texts[row - 1] && other.texts[row - 2])
  const bare = order.filter((row) => ONLY_SUMMARY.test(texts[row] ?? ''))
  const closing = new Set(
    order.slice(order.findLastIndex((row) => !ONLY_SUMMARY.test(texts[row] ?? '')) + 1),
  )
  const gaps = new Set(bare.slice(1).map((row, at) => row - (bare[at] ?? 0)))
  const isRegular = gaps.size === 1 && bare.some(isAtEnd)
  const isOwnKind = bare.length * 2 > order.length
  const summaries = bare.filter((row) =>
    // "National" may be one of a column's classes.
    bare.length > 1 && !TOTAL_WORD.test(texts[row] ?? '')
      ? isRegular || closing.has(row) || standsApart(row)
      : isRegular || closing.has(row) || isAtEnd(row) || endsSection(row) || standsApart(row),
  )
  const worded = order.filter((row) => {
    const text = texts[row] ?? ''
    if (!TOTAL_WORD.test(text)) return false
    const section = sections[row]?.split(' › ').at(-1)?.toLowerCase()
    return NEVER_A_NAME.test(text) || (section && text.toLowerCase().endsWith(` ${section}`))
  })
  return [...(isOwnKind ? [] : summaries), ...worded, ...wholeRegionsIn(column, order)]
}

/** Indonesia among its provinces, or a province after its regencies. Among countries it is a row like any other. */
function wholeRegionsIn({ heading, texts }: Labels, order: number[]): number[] {
  const national = order.filter((row) => /^(?:indonesia|nasional)\W*$/i.test(texts[row] ?? ''))
  const ends = [order[0] ?? 0, order.at(-1) ?? 0].filter((row) => PROVINCE.test(texts[row] ?? ''))
  if (national.length + ends.length === 0) return []
  const names = [...new Set(texts)].filter((text) => text && !/^indonesia/i.test(text))
  const provinces = names.filter((name) => PROVINCE.test(name)).length
  if (provinces * 2 > names.length) return national
  const hasRegencies = names.some((name) => REGENCY.test(name)) || /kabupaten|regenc/i.test(heading)
  if (!hasRegencies) return /provin/i.test(heading) ? national : []
  return provinces === 1 ? [...national, ...ends] : national
}
