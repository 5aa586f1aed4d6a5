import { join } from 'node:path'
import { z } from 'zod'
import { readRecords } from './data.ts'
import type { DataSet, Score, Scorer } from './scorer.ts'
import { hitsIn, recallOf } from './searching.ts'

/** The ways in which each question is put. */
const WORDINGS = [
  { field: 'keywords', language: 'en', target: { atLeast: 0.7 } },
  { field: 'question', language: 'en', target: { atLeast: 0.55 } },
  { field: 'short', language: 'en', target: undefined },
  { field: 'indonesian', language: 'id', target: undefined },
] as const

const Question = z.object({
  keywords: z.string(),
  question: z.string(),
  short: z.string(),
  indonesian: z.string(),
  file: z.string(),
  pages: z.array(z.int().positive()),
})

export const filingScorer: Scorer = {
  title: 'The evidence page in long filings',
  folders: ['filings'],
  async score(sets) {
    return (await Promise.all(sets.map(scoreSet))).flat()
  },
}

async function scoreSet(set: DataSet): Promise<Score[]> {
  const questions = await readRecords(set, 'questions.jsonl', Question)
  const queries = WORDINGS.flatMap(({ field, language }) =>
    questions.map((question) => ({ text: question[field], language })),
  )
  const hits = await hitsIn(join(set.path, 'library'), queries)
  return WORDINGS.flatMap(({ field, target }, turn) => {
    const ranks = questions.map(({ file, pages }, number) => {
      const found = (hits[turn * questions.length + number] ?? []).findIndex(
        ({ source, page = 0 }) => source.location === file && pages.includes(page),
      )
      return found + 1 || Infinity
    })
    return recallOf(field, ranks, 10, target)
  })
}
