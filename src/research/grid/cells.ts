import type { Slice } from '../../db/tables/slices.ts'
import { grouped } from '../../lib/text.ts'
import {
  type Axes,
  type CellName,
  cellsIn,
  type Grid,
  isAmong,
  joinAxes,
} from '../../report/grid.ts'
import type { Refusal } from '../agents/policy.ts'
import { tag } from '../agents/prompt.ts'
import type { Run } from '../run.ts'

// Which cells of a table each slice is to fill, and the one further look for those that stay empty.

/** A slice has room for a finding for each, and for a few more. */
export const MAX_SLICE_CELLS = 36
const MAX_CELLS = 120
const MAX_MEASURES = 12
/** So that a researcher that has used up its calls can still look again. */
const SECOND_LOOK_CALLS = 3

const HOW_TO_FILL =
  'For each cell, give an entry under "figures" with its subject and its measure exactly as they are written here. ' +
  'Where the answer is no number, "figure" is a few words. Give one period, the latest unless the request names ' +
  'others, and an entry for each source that differs. One finding may fill several cells.'

/** A delegation that names only subjects, or only measures, takes the others from the table so far. */
export function axesOf(run: Run, named: Partial<Axes>): Axes | undefined {
  const { subjects, measures } = joinAxes(named)
  const known = run.checkpoint.grid ?? run.history.grid
  const axes = {
    subjects: subjects.length > 0 ? subjects : (known?.subjects ?? []),
    measures: measures.length > 0 ? measures : (known?.measures ?? []),
  }
  return subjects.length + measures.length > 0 && cellsIn(axes).length > 0 ? axes : undefined
}

export function isTooLarge(axes: Axes): boolean {
  return cellsIn(axes).length > MAX_CELLS || axes.measures.length > MAX_MEASURES
}

export function refusalOfCells(run: Run, axes: Axes | undefined): Refusal | undefined {
  if (!axes) return undefined
  if (isTooLarge(joinAxes(run.checkpoint.grid, axes))) {
    const text = `A table may have ${MAX_CELLS} cells and ${MAX_MEASURES} measures at most. Name fewer.`
    return { text, losesResearch: true }
  }
  const text = `A slice may have ${MAX_SLICE_CELLS} cells at most. Spread them over several slices, or name fewer.`
  // With one slice in all, there is nothing to spread them over.
  const losesResearch = run.limits.rounds.reduce((sum, { slices }) => sum + slices, 0) === 1
  return cellsIn(axes).length > MAX_SLICE_CELLS ? { text, losesResearch } : undefined
}

export async function assignCells(run: Run, slice: number, axes: Axes | undefined): Promise<void> {
  if (!axes) return
  const { grid } = run.checkpoint
  await changeGrid(run, { ...joinAxes(grid, axes), slices: { ...grid?.slices, [slice]: axes } })
}

/** Slices store side by side. They change one object, so that whichever write comes last has it all. */
export function changeGrid(run: Run, changes: Partial<Grid>): Promise<void> {
  const { language } = run.verifyContext
  const empty: Grid = { subjects: [], measures: [], language, slices: {}, secondLooks: {} }
  return run.note({ grid: Object.assign(run.checkpoint.grid ?? empty, changes) })
}

/** Its own empty cells and those that are no slice's, unless they have had their second look. */
export function dueForSecondLook(run: Run, slice: Slice): CellName[] {
  const { grid } = run.checkpoint
  const own = grid?.slices[slice.number]
  if (!grid || !own || grid.secondLooks[slice.number] || run.shares.isSpent(slice.number)) return []
  const [mine, assigned] = [cellsIn(own), Object.values(grid.slices).flatMap(cellsIn)]
  const looked = Object.values(grid.secondLooks).flat()
  return stillEmpty(run, slice, cellsIn(grid)).filter(
    (cell) => (isAmong(mine, cell) || !isAmong(assigned, cell)) && !isAmong(looked, cell),
  )
}

/** False if none is due. It is stored before it is made, so a later attempt makes no other. */
export async function startSecondLook(run: Run, slice: Slice): Promise<boolean> {
  const cells = dueForSecondLook(run, slice)
  if (cells.length === 0) return false
  await changeGrid(run, {
    secondLooks: { ...run.checkpoint.grid?.secondLooks, [slice.number]: cells },
  })
  return true
}

export function extraCalls({ checkpoint }: Run, slice: number): number {
  return checkpoint.grid?.secondLooks[slice] ? SECOND_LOOK_CALLS : 0
}

/** What a slice's researchers are told of the table, if the run has one. */
export function showCells(run: Run, slice: Slice): string | undefined {
  const { grid } = run.checkpoint
  if (!grid) return undefined
  const [own, again] = [grid.slices[slice.number], grid.secondLooks[slice.number]]
  const cells = stillEmpty(run, slice, again ?? cellsIn(own ?? grid))
  if (cells.length === 0) return undefined
  const lead = again
    ? 'These cells of the table are still empty. Look once more, in another way: other words, the other language, or list and read.'
    : own
      ? 'Your findings fill these cells of a table.'
      : 'If your slice bears on any of these empty cells of a table, fill them.'
  const shown = grouped(cells, ({ measure }) => measure).map((column) =>
    tag('cells', column.map(({ subject }) => subject).join(' | '), { measure: column[0]?.measure }),
  )
  return [lead, ...shown, HOW_TO_FILL].join('\n')
}

function stillEmpty(run: Run, slice: Slice, cells: CellName[]): CellName[] {
  const findings = [...run.findings(), ...run.usable(slice.findings)]
  const filled = findings.flatMap(({ fills = [] }) => fills)
  return cells.filter((cell) => !isAmong(filled, cell))
}
