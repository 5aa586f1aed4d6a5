import { missesTarget, type Score } from './scorer.ts'

export function formatTable(title: string, scores: readonly Score[]): string {
  const rows = scores.map(cellsOf)
  const widthOf = (column: number): number =>
    Math.max(...rows.map((row) => row[column]?.length ?? 0))
  const align = (cell: string, column: number): string =>
    column === 2 || column === 3 ? cell.padStart(widthOf(column)) : cell.padEnd(widthOf(column))
  return [title, ...rows.map((row) => `  ${row.map(align).join('  ')}`.trimEnd())].join('\n')
}

function cellsOf(score: Score): string[] {
  const { set, measure, hits, total } = score
  const share = total > 0 ? percent(hits / total) : 'n/a'
  return [measure, set, share, `${hits}/${total}`, verdictOf(score)]
}

function verdictOf(score: Score): string {
  const { target } = score
  if (!target) return ''
  const goal =
    'atMost' in target ? `at most ${percent(target.atMost)}` : `at least ${percent(target.atLeast)}`
  return `${missesTarget(score) ? 'MISSED' : 'met'}: ${goal}`
}

function percent(share: number): string {
  return `${(share * 100).toFixed(1)}%`
}
