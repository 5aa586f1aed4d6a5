import { type Box, median, percentile } from './bitmap.ts'

// Where the text is, and in what order. The engine's own layout merges a table's cells with the
// lines beside them, and spends half a minute on a photo.

/** Letters side by side: a line of a column, or of a table's cell. */
export interface Run extends Box {
  letters: number
  baseline: number
  /** The height of its capitals and digits. */
  size: number
}

// In letter sizes.
const LETTER_HEIGHT = { min: 0.45, max: 8 }
const MAX_GAP = 1.6
const MIN_PROSE_WIDTH = 14
const SECTION_GAP = 3
const MIN_COLUMN_LINES = 3

const heightOf = ({ top, bottom }: Box): number => bottom - top

export function runsOf(shapes: Box[], letterSize: number): Run[] {
  const letters = shapes
    .map((shape) => (isDash(shape, letterSize) ? asTallAsALetter(shape, letterSize) : shape))
    .filter((shape) => heightOf(shape) >= LETTER_HEIGHT.min * letterSize)
    .filter((shape) => heightOf(shape) <= LETTER_HEIGHT.max * letterSize)
    .sort((one, other) => one.left - other.left)
  const groups: Box[][] = []
  let open: Box[][] = []
  for (const letter of letters) {
    const reach = letter.left - MAX_GAP * LETTER_HEIGHT.max * letterSize
    open = open.filter((group) => (group.at(-1)?.right ?? 0) >= reach)
    // The last letter may be a comma or a quotation mark, so the ones before it count too.
    const group = open.find((one) =>
      one.slice(-3).some((last) => follows(letter, last, letterSize)),
    )
    if (group) group.push(letter)
    else {
      const started = [letter]
      groups.push(started)
      open.push(started)
    }
  }
  return withoutFragments(groups.map(runOf), letterSize)
}

/** A dash joins the words on either side, is a figure's sign, or stands for nil. */
function isDash(shape: Box, letterSize: number): boolean {
  const width = shape.right - shape.left
  return width > 2 * heightOf(shape) && width < 3 * letterSize && heightOf(shape) < 0.3 * letterSize
}

function asTallAsALetter(shape: Box, letterSize: number): Box {
  const top = Math.round((shape.top + shape.bottom - 0.8 * letterSize) / 2)
  return { ...shape, top, bottom: top + Math.round(0.8 * letterSize) }
}

function runOf(group: Box[]): Run {
  return {
    left: Math.min(...group.map(({ left }) => left)),
    top: Math.min(...group.map(({ top }) => top)),
    right: Math.max(...group.map(({ right }) => right)),
    bottom: Math.max(...group.map(({ bottom }) => bottom)),
    letters: group.length,
    baseline: percentile(
      group.map(({ bottom }) => bottom),
      0.4,
    ),
    size: percentile(group.map(heightOf), 0.75),
  }
}

/** A comma or a broken letter can fail to join its line. It would be read twice, once as noise. */
function withoutFragments(runs: Run[], letterSize: number): Run[] {
  const kept: Run[] = []
  for (const run of runs.sort((one, other) => other.letters - one.letters)) {
    const whole = kept.find(
      (one) =>
        run.left < one.right + letterSize &&
        run.right > one.left - letterSize &&
        heightOf(run) <= 1.5 * heightOf(one) &&
        Math.min(run.bottom, one.bottom) - Math.max(run.top, one.top) > 0.3 * heightOf(run),
    )
    if (whole) {
      whole.left = Math.min(whole.left, run.left)
      whole.right = Math.max(whole.right, run.right)
    } else if (run.letters > 2 || run.size > 0.65 * letterSize) kept.push(run)
  }
  return kept
}

function follows(letter: Box, last: Box, letterSize: number): boolean {
  const low = Math.min(heightOf(letter), heightOf(last))
  const high = Math.max(heightOf(letter), heightOf(last))
  const shared = Math.min(letter.bottom, last.bottom) - Math.max(letter.top, last.top)
  const isNear = letter.left - last.right < MAX_GAP * Math.max(low, letterSize)
  return isNear && shared > 0.4 * low && high < 3 * low
}

/** Lines from the top, each from the left. Columns of prose are read one after the other. */
export function inLines<Item extends Run>(runs: Item[]): Item[][] {
  const size = median(runs.map((run) => run.size))
  const gutter = gutterOf(runs, size)
  if (gutter === undefined) return rowsOf(runs)
  return sectionsOf(runs, gutter, size).flatMap((section) => {
    const sides = [
      section.filter(({ right }) => right <= gutter),
      section.filter(({ right }) => right > gutter),
    ]
    return sides.every((side) => isProse(side, size)) ? sides.flatMap(inLines) : rowsOf(section)
  })
}

function rowsOf<Item extends Run>(runs: Item[]): Item[][] {
  const rows: Item[][] = []
  for (const run of runs.toSorted((one, other) => one.baseline - other.baseline)) {
    const row = rows.at(-1)
    if (row?.[0] && run.baseline - row[0].baseline < row[0].size / 2) row.push(run)
    else rows.push([run])
  }
  return rows.map((row) => row.sort((one, other) => one.left - other.left))
}

function isWide({ left, right }: Box, size: number): boolean {
  return right - left >= MIN_PROSE_WIDTH * size
}

/** A table's labels may be wide too, but most of its cells are not. */
function isProse(runs: Run[], size: number): boolean {
  const wide = runs.filter((run) => isWide(run, size))
  const lettersIn = (some: Run[]): number => some.reduce((sum, { letters }) => sum + letters, 0)
  return wide.length >= MIN_COLUMN_LINES - 1 && lettersIn(wide) > 0.6 * lettersIn(runs)
}

/** Just left of where lines of prose start that have others to their left. */
function gutterOf(runs: Run[], size: number): number | undefined {
  const wide = runs.filter((run) => isWide(run, size))
  const isBeside = (one: Run, run: Run): boolean =>
    one.right < run.left && Math.abs(one.baseline - run.baseline) < 2 * size
  const starts = wide.filter((run) => wide.some((one) => isBeside(one, run)))
  if (starts.length < MIN_COLUMN_LINES) return undefined
  return (
    percentile(
      starts.map(({ left }) => left),
      0.25,
    ) - size
  )
}

/** A line that crosses the gutter stands alone, and a gap across the page ends a section. */
function sectionsOf<Item extends Run>(runs: Item[], gutter: number, size: number): Item[][] {
  const sections: Item[][] = []
  let bottom = -Infinity
  for (const row of rowsOf(runs)) {
    const crosses = row.some(({ left, right }) => left < gutter && right > gutter)
    const gap = Math.min(...row.map(({ top }) => top)) - bottom
    if (crosses || gap > SECTION_GAP * size) sections.push([])
    sections.at(-1)?.push(...row)
    bottom = crosses ? -Infinity : Math.max(bottom, ...row.map((run) => run.bottom))
  }
  return sections
}
