import { z } from 'zod'
import { detectLanguage } from '../src/i18n/detect.ts'
import { LANGUAGES, type Language } from '../src/i18n/language.ts'
import { languageOf, readRecords } from './data.ts'
import { type DataSet, pooled, type Score, type Scorer } from './scorer.ts'

interface Request {
  text: string
  language: Language
}

const MEASURE = 'language detected'
const Question = z.object({ question: z.string() })
const Prompt = z.object({ prompt: z.string(), language: z.enum(LANGUAGES) })

export const languageScorer: Scorer = {
  title: 'Language detection',
  folders: ['retrieval-*', 'prompts'],
  async score(sets) {
    const scores = await Promise.all(sets.map(scoreSet))
    return [...scores, pooled(scores, MEASURE)]
  },
}

async function scoreSet(set: DataSet): Promise<Score> {
  const requests = await readRequests(set)
  const hits = requests.filter(({ text, language }) => detectLanguage(text) === language).length
  return { set: set.name, measure: MEASURE, hits, total: requests.length }
}

async function readRequests(set: DataSet): Promise<Request[]> {
  if (set.name === 'prompts') {
    const prompts = await readRecords(set, 'prompts.jsonl', Prompt)
    return prompts.map(({ prompt, language }) => ({ text: prompt, language }))
  }
  const language = languageOf(set)
  const questions = await readRecords(set, 'questions.jsonl', Question)
  return questions.map(({ question }) => ({ text: question, language }))
}
