// When the readers change, a row that says what it did is written another way: under other headings,
// with its currency sign beside its figure, or cut from its neighbours. Its values stay, in their order.

interface Line {
  text: string
  /** Its words and figures. */
  tokens: string[]
  /** Those that are not in the headings of its cells. */
  values: string[]
}

/** A bracket before a figure is a minus. */
const TOKEN = /(?:(?<![\p{L}\d])[-−(]\p{Sc}?)?\d+(?:[.,]\d+)*|\p{L}+/gu
const CELL_HEADING = /(?<=^|; )[^;]*: /g
/** A label may have been wrapped over so many lines above its figures. */
const MAX_WRAPPED = 2

/** The lines, of either version, that the other version has too, however it writes them. */
export function linesInBoth(earlier: string[], later: string[]): Set<string> {
  const [one, other] = [earlier.map(lineOf), later.map(lineOf)]
  return new Set([...foundIn(other, one), ...foundIn(one, other)].map(({ text }) => text))
}

/** The figures that a row had, if it is the same row and only those differ. */
export function figuresReplaced(earlier: string, later: string): string[] {
  const [was, now] = [lineOf(earlier).values, lineOf(later).values]
  const labelOf = (values: string[]): string => values.filter((one) => !isFigure(one)).join()
  const [before, after] = [was.filter(isFigure), now.filter(isFigure)]
  const isSameRow = labelOf(was) === labelOf(now) && before.length === after.length
  return isSameRow ? before.filter((figure, index) => figure !== after[index]) : []
}

/** The lines whose values stand in a host, and the hosts that hold nothing but such lines. */
function foundIn(hosts: Line[], lines: Line[]): Line[] {
  const stretches = hosts.map((_, index) => withLabelAbove(hosts, index))
  const holders = holdersOf(stretches)
  const guests = new Map<number, Set<string>>()
  const found = lines.filter(({ tokens, values }) => {
    if (tokens.some((token) => isFigure(token) && !holders.has(token))) return false
    const [fewest] = values
      .map((value) => holders.get(value) ?? [])
      .sort((one, other) => one.length - other.length)
    if (!fewest) return true
    const host = fewest.find((index) => standInOrder(values, stretches[index] ?? []))
    if (host !== undefined) guests.set(host, new Set([...(guests.get(host) ?? []), ...tokens]))
    return host !== undefined
  })
  const cutUp = hosts.filter(
    ({ tokens }, index) => tokens.length > 0 && tokens.every((one) => guests.get(index)?.has(one)),
  )
  return [...found, ...cutUp]
}

function holdersOf(stretches: string[][]): Map<string, number[]> {
  const holders = new Map<string, number[]>()
  stretches.forEach((tokens, index) => {
    for (const token of new Set(tokens)) {
      if (!holders.has(token)) holders.set(token, [])
      holders.get(token)?.push(index)
    }
  })
  return holders
}

function withLabelAbove(lines: Line[], index: number): string[] {
  const near = lines.slice(Math.max(index - MAX_WRAPPED, 0), index + 1)
  if (!near.at(-1)?.values.some(isFigure)) return near.at(-1)?.tokens ?? []
  const lastWhole = near
    .slice(0, -1)
    .findLastIndex(({ text, tokens }) => text.includes('; ') || tokens.some(isFigure))
  return near.slice(lastWhole + 1).flatMap(({ tokens }) => tokens)
}

function standInOrder(wanted: string[], tokens: string[]): boolean {
  let next = 0
  for (const token of tokens) if (token === wanted[next]) next += 1
  return next === wanted.length
}

function lineOf(text: string): Line {
  return { text, tokens: tokensOf(text), values: tokensOf(text.replace(CELL_HEADING, '')) }
}

function tokensOf(text: string): string[] {
  const tokens = text.toLowerCase().match(TOKEN) ?? []
  return tokens.map((token) => token.replace(/^[^\p{L}\d]+/u, '-'))
}

function isFigure(token: string): boolean {
  return /\d/.test(token)
}
