import { readFile } from 'node:fs/promises'
import { join } from 'node:path'
import { gunzipSync } from 'node:zlib'
import { z } from 'zod'
import { type Block, type File, tidy, UnreadableError } from '../src/documents/document.ts'
import { createParser, type Parser } from '../src/documents/parser.ts'
import { unique } from '../src/lib/text.ts'
import type { Table } from '../src/report/tables/table.ts'
import { readRecords } from './data.ts'
import type { DataSet, Score, Scorer } from './scorer.ts'

const Page = z.object({
  file: z.string(),
  expected_text: z.string().optional(),
  must_contain: z.array(z.string()).default([]),
  must_not_contain: z.array(z.string()).default([]),
})
const Pdf = z.object({ file: z.string(), pypdf_text: z.array(z.string()) })
/** A PDF's page agrees with the second opinion when each has this share of the other's words. */
const AGREEMENT = 0.9

type Count = Omit<Score, 'set'>

export const extractionScorer: Scorer = {
  title: 'Extraction',
  folders: ['pages', 'pdfs'],
  async score(sets) {
    const parser = createParser()
    try {
      const scores: Score[] = []
      for (const set of sets) {
        const counts = await (set.name === 'pages' ? countPages : countPdfs)(set, parser)
        scores.push(...summed(set, counts))
      }
      return scores
    } finally {
      await parser.close()
    }
  },
}

async function countPages(set: DataSet, parser: Parser): Promise<Count[]> {
  const counts: Count[] = []
  for (const page of await readRecords(set, 'pages.jsonl', Page)) {
    const file = { ...(await load(set, page.file)), url: 'https://page.example/' }
    const text = textOf(await blocksOf(file, parser))
    const found = (snippets: string[]): number =>
      snippets.filter((snippet) => text.includes(tidy(snippet))).length
    const { expected_text: expected, must_contain: wanted, must_not_contain: unwanted } = page
    if (expected !== undefined) counts.push(...compare(text, expected))
    counts.push(
      { measure: 'wanted snippets kept', hits: found(wanted), total: wanted.length },
      { measure: 'unwanted snippets kept', hits: found(unwanted), total: unwanted.length },
    )
  }
  return counts
}

async function countPdfs(set: DataSet, parser: Parser): Promise<Count[]> {
  const counts: Count[] = []
  for (const pdf of await readRecords(set, 'pdfs.jsonl', Pdf)) {
    const blocks = await blocksOf(await load(set, pdf.file), parser)
    pdf.pypdf_text.forEach((opinion, index) => {
      const words = compare(textOf(blocks.filter(({ page }) => page === index + 1)), opinion)
      const agrees = words.every(({ hits, total }) => hits >= total * AGREEMENT)
      counts.push(...words, { measure: 'pages that agree', hits: Number(agrees), total: 1 })
    })
  }
  return counts
}

async function load(set: DataSet, name: string): Promise<File> {
  const bytes = await readFile(join(set.path, name))
  if (!name.endsWith('.gz')) return { bytes, name }
  return { bytes: gunzipSync(bytes), name: name.slice(0, -'.gz'.length) }
}

async function blocksOf(file: File, parser: Parser): Promise<Block[]> {
  try {
    return (await parser.parse(file)).blocks
  } catch (error) {
    if (error instanceof UnreadableError) return []
    throw error
  }
}

function textOf(blocks: Block[]): string {
  return blocks
    .flatMap((block) => (block.kind === 'table' ? textsIn(block.table) : block.text))
    .join(' ')
}

/** As it is printed, with its headings and sections once. */
function textsIn({ caption, columns, rows }: Table): string[] {
  const sections = unique(rows.map(({ section }) => section ?? ''))
  const cells = rows.flatMap((row) => row.cells)
  return [...caption, ...columns.map(({ heading }) => heading), ...sections, ...cells]
}

/** Words are counted with their repeats, in any order. */
function compare(text: string, expected: string): Count[] {
  const [words, expectedWords] = [wordsOf(text), wordsOf(expected)]
  const unmatched = new Map<string, number>()
  for (const word of expectedWords) unmatched.set(word, (unmatched.get(word) ?? 0) + 1)
  const hits = words.filter((word) => {
    const left = unmatched.get(word) ?? 0
    unmatched.set(word, left - 1)
    return left > 0
  }).length
  return [
    { measure: 'word precision', hits, total: words.length },
    { measure: 'word recall', hits, total: expectedWords.length },
  ]
}

function wordsOf(text: string): string[] {
  const plain = tidy(text).normalize('NFKC').toLowerCase()
  return plain.match(/[\p{L}\p{N}]+/gu) ?? []
}

function summed(set: DataSet, counts: Count[]): Score[] {
  const sums = new Map<string, Score>()
  for (const { measure, hits, total } of counts.filter((count) => count.total > 0)) {
    const sum = sums.get(measure) ?? { set: set.name, measure, hits: 0, total: 0 }
    sums.set(measure, { ...sum, hits: sum.hits + hits, total: sum.total + total })
  }
  return [...sums.values()]
}
