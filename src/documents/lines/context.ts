import { grouped } from '../../lib/text.ts'

// What the lines above say of a line that does not name its own subject, such as "Price: $10".

export interface Context {
  /** The nearest line above that is not repeated, or that opens its record. */
  above?: string
  /** Whether its passage has another line of the same wording, or with the same label before a colon. */
  isRepeated?: boolean
  /** Whether only the line above tells those apart. */
  needsAbove?: boolean
  /** The line with a colon that opens its list. */
  list?: string
  /** For a bare name or word, which may belong to the line above: all the lines of its passage. */
  among?: ReadonlySet<string>
}

interface Written {
  text: string
  wording: string
  row?: number
}

const SENTENCE_END = /[.!?]["'”’)]*$/

/** Stands between a caption and its line, where both are quoted. */
export const AFTER_CAPTION = ' — '

export function isSentence(text: string): boolean {
  return SENTENCE_END.test(text)
}

export function withContext<Line extends Written>(lines: Line[]): (Line & Context)[] {
  const repeated = new Set(alike(lines).flatMap((all) => (all.length > 1 ? all : [])))
  const texts = new Set(lines.map(({ text }) => text))
  let [above, list]: (string | undefined)[] = []
  let run: Line[] = []
  const placed = lines.map((line) => {
    const isRepeated = repeated.has(line)
    const opensList = line.text.endsWith(':')
    if (opensList || isSentence(line.text)) list = undefined
    // In "Plan 1, Price, Plan 2, Price" every wording is repeated, and the first opens each record.
    const first = run[0]
    const opensRecords = first && isOpener(first) && labelOf(first) !== labelOf(line)
    const opener = opensRecords ? run.findLast((one) => labelOf(one) === labelOf(first)) : undefined
    const isBare = line.row === undefined && !isSentence(line.text) && !/\d/.test(line.text)
    const own = {
      ...line,
      isRepeated,
      list,
      among: isBare ? texts : undefined,
      above: opener?.text ?? above,
    }
    if (opensList) list = line.text
    if (!isRepeated) above = line.text
    run = isRepeated ? [...run, line] : []
    return own
  })
  const needy = new Set(
    alike(placed).flatMap((all) => (all.some((one) => one.above !== all[0]?.above) ? all : [])),
  )
  return placed.map((line) => ({ ...line, needsAbove: needy.has(line) }))

  function isOpener(first: Line): boolean {
    const next = lines
      .slice(lines.indexOf(first) + 1)
      .find((one) => !repeated.has(one) || labelOf(one) === labelOf(first))
    return next !== undefined && repeated.has(next)
  }
}

/** A passage may be cut below the line that opens a list. */
export function hasSameContext(one: Context, other: Context): boolean {
  const isReordered = one.among?.has(other.above ?? '') && other.among?.has(one.above ?? '')
  if ((one.needsAbove || other.needsAbove || isReordered) && one.above !== other.above) return false
  return !one.list || !other.list || one.list === other.list
}

/** As it is quoted, alone or against another: "Volta — Price: $10". */
export function inContext(line: Written & Context, other: Context = line): string {
  const isMoved = line.list === other.list && !hasSameContext(line, other)
  const label = line.needsAbove || isMoved ? line.above : line.list?.slice(0, -1)
  return label ? label + AFTER_CAPTION + line.text : line.text
}

/** Whether two lines give one field of one record, whatever they say of it. */
export function isOneField(one: Written & Context, other: Written & Context): boolean {
  return !!one.needsAbove && labelOf(one) === labelOf(other) && hasSameContext(one, other)
}

function labelOf({ text, wording, row }: Written): string {
  return (row === undefined && /^[^:\d]+: /.exec(text)?.[0]) || wording
}

function alike<Line extends Written>(lines: Line[]): Line[][] {
  return grouped(lines, labelOf)
}
