import { readFile } from 'node:fs/promises'
import { join } from 'node:path'
import { z } from 'zod'
import { documentOf, UnreadableError } from '../src/documents/document.ts'
import { createParser, type Parser } from '../src/documents/parser.ts'
import { passagesOf } from '../src/documents/passages.ts'
import { unique } from '../src/lib/text.ts'
import { unsupportedFigures } from '../src/report/figures/check.ts'
import type { Excerpt } from '../src/report/source.ts'
import { type Cell, cellsOf } from '../src/report/tables/cell.ts'
import { readRecords } from './data.ts'
import type { DataSet, Score, Scorer, Target } from './scorer.ts'

const SCALES = { thousand: 1e3, million: 1e6, billion: 1e9 }

const Expected = z.object({
  file: z.string(),
  page: z.number(),
  label: z.string(),
  figure: z.string(),
  year: z.string(),
  unit: z.enum(['thousand', 'million', 'billion']),
})
type Expected = z.infer<typeof Expected>

/** A cell with the expected label and figure, and the text of its passage. */
interface Found {
  cell: Cell
  text: string
}

const MEASURES: [string, (found: Found[], expected: Expected) => boolean, Target?][] = [
  [
    'with label, own year and unit',
    (found, expected) => found.some((one) => isWhole(one, expected)),
    { atLeast: 0.9 },
  ],
  ['with a wrong year', hasWrongYear],
  [
    'pass the check only with their scale',
    (found, expected) => found.some((one) => needsScale(one, expected)),
  ],
]

export const cellScorer: Scorer = {
  title: 'Table cells',
  folders: ['filings'],
  async score(sets) {
    const parser = createParser()
    try {
      const scores: Score[] = []
      for (const set of sets) scores.push(...(await scoreSet(set, parser)))
      return scores
    } finally {
      await parser.close()
    }
  },
}

async function scoreSet(set: DataSet, parser: Parser): Promise<Score[]> {
  const records = await readRecords(set, 'cells.jsonl', Expected)
  const results: [Found[], Expected][] = []
  for (const name of unique(records.map(({ file }) => file))) {
    const excerpts = await excerptsOf(set, name, parser)
    for (const expected of records.filter(({ file }) => file === name))
      results.push([foundIn(excerpts, expected), expected])
  }
  return MEASURES.map(([measure, holds, target]) => ({
    set: set.name,
    measure,
    hits: results.filter((result) => holds(...result)).length,
    total: results.length,
    target,
  }))
}

async function excerptsOf(set: DataSet, name: string, parser: Parser): Promise<Excerpt[]> {
  const bytes = await readFile(join(set.path, 'library', name))
  try {
    const document = documentOf(await parser.parse({ bytes, name }), name, name)
    return Array.from(passagesOf(document), ({ excerpt }) => excerpt)
  } catch (error) {
    if (error instanceof UnreadableError) return []
    throw error
  }
}

/** The expected label may be one line of a label that wraps. */
function foundIn(excerpts: Excerpt[], { page, label, figure }: Expected): Found[] {
  return excerpts
    .filter((excerpt) => excerpt.page === page)
    .flatMap(({ table, text }) => (table ? cellsOf(table) : []).map((cell) => ({ cell, text })))
    .filter(({ cell }) => /\d[\d.,]*/.exec(cell.text)?.[0] === figure)
    .filter(({ cell }) => plain(cell.label).includes(plain(label)))
}

function isWhole({ cell, text }: Found, { year, unit }: Expected): boolean {
  const isKnown = cell.period?.startsWith(year) === true && cell.scale === SCALES[unit]
  const written = [cell.label, `${cell.heading}: ${cell.text}`, year, unit]
  return isKnown && written.every((part) => text.toLowerCase().includes(part.toLowerCase()))
}

/** A row may have the same figure in two years. */
function hasWrongYear(found: Found[], { year }: Expected): boolean {
  const periods = found.flatMap(({ cell }) => cell.period ?? [])
  return periods.length > 0 && !periods.some((period) => period.startsWith(year))
}

function needsScale({ cell, text }: Found, { figure, unit }: Expected): boolean {
  const amount = `${cell.value < 0 ? '-' : ''}${cell.currency === 'USD' ? '$' : ''}${figure}`
  const passes = (claim: string): boolean => unsupportedFigures(claim, 'en', [text]).length === 0
  return passes(`It was ${amount} ${unit}.`) && !passes(`It was ${amount}.`)
}

function plain(text: string): string {
  return text.toLowerCase().replace(/[^\p{L}\p{N}]/gu, '')
}
