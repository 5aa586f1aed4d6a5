import { statesMeasure } from '../../report/tables/measure.ts'
import { isDivision } from './headings.ts'
import { type Line, topDown, usualSizeOf, wordCount } from './pdf-lines.ts'
import { isAmount } from './pdf-table-rows.ts'

const MIN_PAGES_TO_REPEAT = 3
const MAX_MARGIN_LINES = 4
/** A chapter's footer may stand on every other page, and miss a few. */
const MIN_SHARE_OF_A_CHAPTER = 0.4
const MIN_SHARE_FOR_A_STAMP = 0.8
const ADDRESS = /^(?:https?:\/\/|www\.)\S+$|^\S+@\S+\.\w+$/i
const PAGE_NUMBER = /^[-– ]*(?:[A-Z]-)?\d{1,4}[-– ]*$/

/** The pages on which each key is found, in order. */
type Repeats = Map<string, number[]>

/** Drops page numbers, running headers and footers, and what is stamped on every page. */
export function withoutMargins(allPages: Line[][]): Line[][] {
  const pages = withoutStamps(allPages)
  const edges = pages.map(edgesOf)
  // A page that was shrunk to fit has its first line at another height.
  const keysOn = (line: Line, page: number): string[] => [
    ...keysOf(line, page),
    ...(edges[page]?.head[0] === line ? [line.text] : []),
  ]
  const repeats = repeatsIn(
    edges.map(({ head, foot }) => [...head, ...foot]),
    keysOn,
  )
  const often = Math.max(MIN_PAGES_TO_REPEAT, pages.length / 2)
  return pages.map((lines, page) => {
    const { head = [], foot = [] } = edges[page] ?? {}
    const repeatsOf = (line: Line): number[][] =>
      keysOn(line, page).map((key) => repeats.get(key) ?? [])
    const isRunning = (line: Line): boolean =>
      line.text.replace(/^[-– ]+|[-– ]+$/g, '') === String(page + 1) ||
      repeatsOf(line).some((on) => on.length >= often || fillsChapter(on))
    // A chapter's header is its title on the first page that has it.
    const isTitle = (line: Line): boolean =>
      !PAGE_NUMBER.test(line.text) &&
      repeatsOf(line).every((on) => on.length < often && on[0] === page)
    const margins = new Set([
      ...leading(head, isRunning).filter((line) => !isTitle(line)),
      ...leading(foot, isRunning),
      ...foot.slice(0, 2).filter((line) => repeatsOf(line).some((on) => on.length >= often)),
    ])
    return lines.filter((line) => !margins.has(line))
  })
}

/** A watermark or an address, wherever it stands. */
function withoutStamps(pages: Line[][]): Line[][] {
  const size = usualSizeOf(pages.flat())
  const standsOut = (line: Line): boolean =>
    line.isTurned || ADDRESS.test(line.text) || line.fontSize > size * 2
  const keyOf = (line: Line): string =>
    standsOut(line) ? line.text : `${Math.round(line.left)} ${Math.round(line.y)} ${line.text}`
  const repeats = repeatsIn(pages, (line) => [keyOf(line)])
  const printed = pages.filter((lines) => lines.length > 0).length
  const often = Math.max(MIN_PAGES_TO_REPEAT, printed * MIN_SHARE_FOR_A_STAMP)
  return pages.map((lines) =>
    lines.filter((line) => {
      if ((repeats.get(keyOf(line))?.length ?? 0) < often) return true
      return !standsOut(line) && (wordCount(line) < 2 || mayBelong(line, lines))
    }),
  )
}

/** Pages made from one template repeat their tables' headings, and lines of their paragraphs. */
function mayBelong(line: Line, page: Line[]): boolean {
  const isNear = ({ y, cells }: Line): boolean =>
    Math.abs(y - line.y) < line.fontSize * (cells.length > 1 ? 6 : 2.5)
  return statesMeasure(line.text) || page.some((other) => other !== line && isNear(other))
}

function repeatsIn(pages: Line[][], keysFor: (line: Line, page: number) => string[]): Repeats {
  const repeats: Repeats = new Map()
  pages.forEach((lines, page) => {
    for (const key of new Set(lines.flatMap((line) => keysFor(line, page)))) {
      if (!repeats.get(key)?.push(page)) repeats.set(key, [page])
    }
  })
  return repeats
}

function fillsChapter(pages: number[]): boolean {
  const length = (pages.at(-1) ?? 0) - (pages[0] ?? 0) + 1
  return pages.length >= MIN_PAGES_TO_REPEAT && pages.length >= length * MIN_SHARE_OF_A_CHAPTER
}

/** The lines that could be margins, from the edge inwards. */
function edgesOf(lines: Line[]): { head: Line[]; foot: Line[] } {
  const sorted = topDown(lines.filter(({ isTurned }) => !isTurned))
  // A table's unit and headings also repeat at the top of each page, but its rows need them.
  const mayHead = (line: Line, position: number): boolean =>
    line.cells.length < (position === 0 ? 3 : 2) &&
    !isDivision(line.text) &&
    !statesMeasure(line.text) &&
    (position === 0 || !isAboveColumns(line, sorted.slice(position + 1, position + 9)))
  const mayClose = ({ text, cells }: Line): boolean =>
    !isDivision(text) && cells.filter(isAmount).length < 2
  return {
    head: leading(sorted.slice(0, MAX_MARGIN_LINES), mayHead),
    foot: leading(sorted.slice(-MAX_MARGIN_LINES).reverse(), mayClose),
  }
}

function isAboveColumns(line: Line, below: Line[]): boolean {
  return below.some(({ cells, y }) => cells.length > 1 && line.y - y < line.fontSize * 3)
}

function leading(lines: Line[], test: (line: Line, position: number) => boolean): Line[] {
  const end = lines.findIndex((line, position) => !test(line, position))
  return end < 0 ? lines : lines.slice(0, end)
}

/** Two lines share a key if they are the same, or differ by a number that counts the pages. */
function keysOf({ text, y }: Line, page: number): string[] {
  const counted = (number: string): string => `#${Number(number) - page}`
  const numbered = [text.replace(/\d+/, counted), text.replace(/\d+$/, counted)]
  const heights = [Math.floor(y / 4), Math.round(y / 4) + 0.5]
  // A page printed from the web has its number wherever its text ends.
  return [...heights.map((at) => `${at} ${text}`), ...numbered.filter((form) => form !== text)]
}
