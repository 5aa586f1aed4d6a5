import type { Values } from './cells.ts'

// Which rows of a table sum up others. Arithmetic tells first. A label lowers the proof that is
// needed, and decides only where it can mean nothing else.

export interface Rows {
  count: number
  labels: { heading: string; texts: string[] }[]
  /** Each column's numbers as decimals, empty where there is none. */
  figures: Values[]
  sections: string[]
}

/** What a row's labels suggest. */
type Hint = 'total' | 'blank' | undefined

const TOTAL_WORD = /^(?:(?:sub|grand)[ -]?)?(?:totals?|jumlah)\b|\b(?:sub)?total$/i
const SUMMARY = `(?:(?:sub|grand)[ -]?)?(?:totals?|jumlah)(?: (?:total|keseluruhan|seluruhnya|semua))?|rata-rata|rerata|average|mean|overall|keseluruhan|nasional|national|world|dunia`
/** Bilingual tables write "Jumlah/Total". */
const ONLY_SUMMARY = new RegExp(`^(?:${SUMMARY})(?: ?/ ?(?:${SUMMARY}))?[ :*]*$`, 'i')
const NEVER_A_NAME = /^(?:sub[ -]?(?:total|jumlah)|grand[ -]?total)\b/i
const PROVINCE =
  /^(?:prov(?:insi|\.) )?(?:aceh|riau|jambi|bengkulu|lampung|banten|bali|gorontalo|(?:kep\S* )(?:riau|bangka belitung)|(?:dki )?jakarta|d\.? ?i\.? yogyakarta|(?:sumate?ra|jawa|nusa tenggara|kalimantan|sulawesi|maluku|papua)(?: (?:utara|selatan|barat|timur|tengah|tenggara|pegunungan|barat daya))?|(?:north|south|east|west|central|southeast) (?:sumate?ra|java|nusa tenggara|kalimantan|sulawesi|maluku|papua))$/i
const REGENCY = /^(?:kab\.|kabupaten|kota)\b/i
/** Runs of up to this many rows are tried as a total's parts, and so are all since the last total. */
const MAX_RUN = 60
/** In a longer table, a row with an ordinary label is tried only at either end. */
const MAX_ROWS_TRIED = 5000
/** How many digits must agree for chance to be ruled out, in a single try. */
const CONVINCING_DIGITS = 2.5

export function totalsOf(rows: Rows): Set<number> {
  const totals = new Set<number>()
  if (rows.count < 2 || rows.figures.length === 0) return totals
  const hints = hintsOf(rows)
  const order = [...hints.keys()].filter((row) => rows.figures.some((column) => column.at(row)))
  const stated = new Set(rows.labels.flatMap((column) => statedIn(column, rows, order)))
  addSums(rows, order, hints, { stated, totals, leastParts: 2 })
  // A total may also stand above its parts. Of two below it, one is as often a remainder.
  const rest = order.filter((row) => !totals.has(row)).reverse()
  addSums(rows, rest, hints, { stated, totals, leastParts: 3 })
  return totals
}

function hintsOf({ count, labels }: Rows): Hint[] {
  const isLabelled = (row: number): boolean => labels.some(({ texts }) => texts[row])
  const hints = Array.from({ length: count }, (_, row): Hint => {
    if (labels.some(({ texts }) => TOTAL_WORD.test(texts[row] ?? ''))) return 'total'
    return isLabelled(row) ? undefined : 'blank'
  })
  const isBlankUsual = hints.filter((hint) => hint === 'blank').length * 2 > count
  return isBlankUsual ? hints.map((hint) => (hint === 'blank' ? undefined : hint)) : hints
}

/** Rows that need no arithmetic, since a mean or a national rate is no sum. */
function statedIn(column: Rows['labels'][number], rows: Rows, order: number[]): number[] {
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
function wholeRegionsIn({ heading, texts }: Rows['labels'][number], order: number[]): number[] {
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

/** Goes through the rows once. A total takes the place of its parts, so that it can be a part in turn. */
function addSums(
  { count, labels, figures }: Rows,
  order: number[],
  hints: Hint[],
  { stated, totals, leastParts }: { stated: Set<number>; totals: Set<number>; leastParts: number },
): void {
  /** For each column, the sum of the first n open rows. */
  const sums = figures.map(() => new Float64Array(order.length + 1))
  const hinted = hints.filter(Boolean).length
  let open = 0
  let sinceTotal = 0

  /** In how many digits a row is the sum of the last open rows. None, unless half of its columns are. */
  function agreement(row: number, parts: number): number {
    let [digits, agreeing, tried] = [0, 0, 0]
    figures.forEach((column, at) => {
      const text = column.at(row)
      const value = Number(text)
      if (value === 0) return
      const sum = (sums[at]?.[open] ?? 0) - (sums[at]?.[open - parts] ?? 0)
      const step = text.includes('.') ? 10 ** (text.indexOf('.') + 1 - text.length) : 1
      const error = Math.abs(sum - value)
      const isExact = error <= Math.abs(value) * 1e-11
      const rounding = Math.min(step * Math.sqrt(parts), Math.abs(value) / 200)
      tried += 1
      if (!isExact && error > rounding) return
      agreeing += 1
      const significant = Number(text.replace(/\D/g, '').replace(/0+$/, ''))
      digits += Math.log10(
        1 + (isExact ? significant : Math.min(significant, Math.abs(value) / rounding / 2)),
      )
    })
    return agreeing * 2 >= tried ? digits : 0
  }

  function partsOf(row: number, position: number): number | undefined {
    const isLast = position === order.length - 1
    const hint = hints[row]
    const isNamed = (): boolean => labels.some(({ texts }) => /\p{L}/u.test(texts[row] ?? ''))
    if (!hint && ((count > MAX_ROWS_TRIED && !isLast) || !isNamed())) return undefined
    const short = Array.from({ length: Math.min(open, MAX_RUN) }, (_, at) => at + 1)
    return [sinceTotal, open, ...short].find((parts) => {
      const isWhole = parts === open || parts === sinceTotal
      if (parts < (hint === 'total' && isWhole ? 1 : hint ? 2 : leastParts)) return false
      const digits = agreement(row, parts)
      // A last row that follows subtotals may well be their sum.
      const isExpected = hint
        ? parts > 1 || totals.size > 0
        : isLast && position > open && sinceTotal === 0
      if (isWhole && isExpected) return digits > 0
      if (hint) return digits >= Math.log10(hinted * (hint === 'total' ? 30 : 1000))
      const tries = isLast && parts === open && parts > 2 ? 1 : count * short.length * 10
      return digits >= CONVINCING_DIGITS + Math.log10(tries)
    })
  }

  order.forEach((row, position) => {
    const parts = partsOf(row, position)
    const isTotal = parts !== undefined || stated.has(row)
    if (isTotal) totals.add(row)
    sinceTotal = isTotal ? 0 : sinceTotal + 1
    if (isTotal && parts === undefined) return
    open -= parts ?? 0
    sums.forEach((sum, at) => {
      sum[open + 1] = (sum[open] ?? 0) + Number(figures[at]?.at(row))
    })
    open += 1
  })
}
