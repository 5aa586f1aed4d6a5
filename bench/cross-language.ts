import { z } from 'zod'
import { LANGUAGES, otherThan } from '../src/i18n/language.ts'
import { readRecords } from './data.ts'
import type { Score, Scorer } from './scorer.ts'
import { ranksAmong, recallOf } from './searching.ts'

const TARGET = { atLeast: 0.72 }

const Both = z.object({ en: z.string(), id: z.string() })
const Passage = z.object({ id: z.string(), text: Both })
const Question = z.object({ question: Both, passage_id: z.string() })

export const crossLanguageScorer: Scorer = {
  title: 'Search across languages',
  folders: ['cross-language'],
  async score(sets) {
    const scores: Score[] = []
    for (const set of sets) {
      const passages = await readRecords(set, 'passages.jsonl', Passage)
      const questions = await readRecords(set, 'questions.jsonl', Question)
      for (const language of LANGUAGES) {
        const other = otherThan(language)
        const ranks = await ranksAmong(
          passages.map(({ id, text }) => ({ id, text: text[other] })),
          questions.map((one) => ({ text: one.question[language], language, id: one.passage_id })),
        )
        const name = `${language} to ${other}`
        scores.push(...recallOf(name, ranks, 1), ...recallOf(name, ranks, 5, TARGET))
      }
    }
    return scores
  },
}
