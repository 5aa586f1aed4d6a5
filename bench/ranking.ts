import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { z } from 'zod'
import { languageOf, readRecords } from './data.ts'
import type { DataSet, Score, Scorer } from './scorer.ts'
import { ranksAmong, recallOf } from './searching.ts'

const TARGETS = { id: { 1: 0.788, 5: 0.92 }, en: { 1: 0.825, 5: 0.95 } }

const Passage = z.object({ id: z.string(), text: z.string() })
const Question = z.object({ question: z.string(), answerable: z.boolean(), passage_id: z.string() })

export const rankingScorer: Scorer = {
  title: 'Passage ranking',
  folders: ['retrieval-*'],
  async score(sets) {
    const scores: Score[] = []
    for (const set of sets.filter(hasPassages)) {
      const language = languageOf(set)
      const passages = await readRecords(set, 'passages.jsonl', Passage)
      const questions = await readRecords(set, 'questions.jsonl', Question)
      const asked = questions
        .filter(({ answerable }) => answerable)
        .map(({ question, passage_id }) => ({ text: question, language, id: passage_id }))
      const ranks = await ranksAmong(passages, asked)
      for (const depth of [1, 5] as const) {
        scores.push(...recallOf(set.name, ranks, depth, { atLeast: TARGETS[language][depth] }))
      }
    }
    return scores
  },
}

/** A set of questions alone serves language detection. */
function hasPassages({ path }: DataSet): boolean {
  return ['passages.jsonl', 'passages.jsonl.gz'].some((name) => existsSync(join(path, name)))
}
