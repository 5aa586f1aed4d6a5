import { type GridRow, gridRow } from '../tables/grid.ts'
import { isUnitLine } from '../tables/unit-notes.ts'
import { commonest, distanceBetween } from './pdf-lines.ts'
import { type Column, columnAt } from './pdf-table-columns.ts'
import type { Row } from './pdf-table-rows.ts'

// A line with no figures is part of a label that wraps, above or below its figures, or else a section.

// In font sizes.
const HALF_A_LINE = 0.95
const MAX_LINE_DISTANCE = 1.7
const SYMMETRY = 0.3
/** Against the distance between rows. */
const TIGHT = 0.88
const LOOSE = 1.4

const GOES_ON = /^(?:\p{Ll}|\(\p{Ll}|[$&]|\d+[,.)]? |\d+[,.]\d)/u
const UNFINISHED = /(?:[,;&/–—-]| (?:and|or|of|to|in|for|from|by|on|the|at|dan|atau|yang|dari))$/

/** The lines in groups, one for each row of the table. */
export function groupLines(lines: Row[], columns: Column[]): Row[][] {
  const groups = lines.map((line) => [line])
  const pitch = pitchOf(lines)
  const isTight = (above: Row, below: Row): boolean =>
    distanceBetween(above, below) < Math.min(pitch * TIGHT, MAX_LINE_DISTANCE)
  const hasLabel = ({ cells: [first] }: Row): boolean =>
    !!first && !columns[columnAt(first, columns)]?.hasFigures
  const isCentred = centreLabels(groups, hasLabel, isTight)
  const result: Row[][] = []
  const rest = groups.filter((group) => group.length > 0)
  rest.forEach((group, position) => {
    const last = result.at(-1) ?? []
    const [above, line, below] = [last.at(-1), group[0], rest[position + 1]?.[0]]
    if (!above || !line || distanceBetween(above, line) > MAX_LINE_DISTANCE) {
      result.push(group)
      return
    }
    const isOpen = !last.some(({ hasFigures }) => hasFigures)
    const isRow = group.some(({ hasFigures }) => hasFigures)
    const isBare = group.length === 1 && !hasLabel(line)
    const joins = isOpen
      ? isBare || (!(isCentred && isRow) && wraps(above, line, columns, isTight(above, line)))
      : !isRow && hangsFrom(above, line, below, isTight(above, line))
    if (joins) last.push(...group)
    else result.push(group)
  })
  return result
}

/** More room than usual above a row counts as an empty row, and a font of its own as bold. */
export function gridOf(groups: Row[][], columns: Column[]): GridRow[] {
  const lines = groups.flat()
  const pitch = pitchOf(lines) || Infinity
  const labels = lines.flatMap(({ cells, hasFigures }) => (hasFigures ? cells.slice(0, 1) : []))
  const font = commonest(labels, (label) => label.font)
  let number = 0
  return groups.map((group, position) => {
    const [above, line] = [groups[position - 1]?.at(-1), group[0]]
    number += above && line && distanceBetween(above, line) > pitch * LOOSE ? 2 : 1
    const own = line?.cells[0]?.font
    return { ...gridRowOf(group, columns, number), isBold: !!own && own !== font }
  })
}

function gridRowOf(group: Row[], columns: Column[], number: number): GridRow {
  const cells = columns.map(() => '')
  const [first] = group
  const isSection = group.every((line) => !line.hasFigures && line.cells.length === 1)
  for (const cell of group.flatMap((line) => line.cells)) {
    const at = isSection ? 0 : columnAt(cell, columns)
    cells[at] = joinWrapped(cells[at] ?? '', cell.text)
  }
  const indent = first && cells[0] ? Math.round(first.left / 3) : undefined
  return { ...gridRow(cells, number), indent }
}

export function joinWrapped(text: string, line: string): string {
  return text === '' || /\p{L}-$/u.test(text) ? text + line : `${text} ${line}`
}

/** The usual distance between two rows of one line each. */
function pitchOf(lines: Row[]): number {
  const distancesWhere = (test: (above: Row, line: Row) => boolean): number[] =>
    lines
      .flatMap((line, at) => {
        const above = lines[at - 1]
        return above && test(above, line) ? [distanceBetween(above, line)] : []
      })
      .sort((one, other) => one - other)
  const plain = distancesWhere((above, line) => above.hasFigures && line.hasFigures)
  if (plain.length > 0) return plain[Math.floor((plain.length - 1) / 3)] ?? 0
  return lines.filter(({ hasFigures }) => hasFigures).length > 2
    ? (distancesWhere(() => true).at(Math.floor(lines.length * 0.7) - 1) ?? 0)
    : 0
}

/** Moves to each line of figures the lines that stand evenly above and below it, nearest first. */
function centreLabels(
  groups: Row[][],
  hasLabel: (line: Row) => boolean,
  isTight: (above: Row, below: Row) => boolean,
): boolean {
  const freeAt = (position: number): Row | undefined =>
    groups[position]?.find((line, _, { length }) => length === 1 && !line.hasFigures)
  let open = groups.flatMap(([line], position) => (line?.hasFigures ? [{ line, position }] : []))
  let isCentred = false
  // Figures between two lines are sure to be centred, and tell how the other rows are set.
  open.sort((one, other) => Number(hasLabel(one.line)) - Number(hasLabel(other.line)))
  for (let reach = 1; open.length > 0; reach++) {
    open = open.filter(({ line, position }) => {
      const group = groups[position] ?? []
      const [top = line, bottom = line] = [group[0], group.at(-1)]
      const [above, below] = [freeAt(position - reach), freeAt(position + reach)]
      if (!above || !below || above.text.endsWith(':')) return false
      const [up, down] = [distanceBetween(above, top), distanceBetween(bottom, below)]
      const isBetween = reach === 1 && up < HALF_A_LINE
      const isClose = isTight(above, top) || (isCentred && up < 1.4) || GOES_ON.test(below.text)
      if (Math.abs(up - down) > SYMMETRY || up > MAX_LINE_DISTANCE) return false
      if (!isBetween && !isClose) return false
      isCentred ||= isBetween
      groups[position] = [above, ...group, below]
      groups[position - reach] = []
      groups[position + reach] = []
      return true
    })
  }
  return isCentred
}

/** Whether a line with no figures goes on in the line below. */
function wraps(above: Row, line: Row, columns: Column[], isTight: boolean): boolean {
  const [label] = line.cells
  if (!label || above.text.endsWith(':') || isUnitLine(above.text)) return false
  if (GOES_ON.test(label.text) && (/^\(?\p{Ll}/u.test(label.text) || above.text.length > 40))
    return true
  if (UNFINISHED.test(above.text)) return true
  const isSameFont = above.cells[0]?.font === label.font
  const end = columns.find(({ hasFigures }) => hasFigures)?.start ?? Infinity
  const nextWord = (label.text.split(' ')[0]?.length ?? 0) * label.fontSize * 0.55
  const isFull = above.right + nextWord > end && above.right < end + label.fontSize * 3
  return isTight || (isFull && isSameFont && above.text.length > 30)
}

/** Whether a line with no figures ends the label of the row above. A section has more room above it. */
function hangsFrom(above: Row, line: Row, below: Row | undefined, isTight: boolean): boolean {
  if (line.text.endsWith(':')) return false
  if (/^\(?\p{Ll}/u.test(line.text)) return true
  const distance = distanceBetween(above, line)
  const isNearer = !below || distance < distanceBetween(line, below) * TIGHT
  return isNearer && (isTight || distance < HALF_A_LINE)
}
