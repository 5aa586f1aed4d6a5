import { join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { z } from 'zod'
import { readRecords } from '../data.ts'
import { readMeasure } from './figure.ts'

const Question = z.object({
  id: z.union([z.string().min(1), z.int().transform(String)]),
  question: z.string().min(1),
  /** Null when the library cannot answer it. */
  answer: z.union([z.string().min(1), z.number(), z.null()]),
  unit: z
    .string()
    .refine(readMeasure, 'Give a unit or a scale that Riset reads, such as "USD million" or "%"')
    .optional(),
  decimals: z.int().min(0).max(12).optional(),
})

export type Question = z.output<typeof Question>

const HERE = fileURLToPath(new URL('.', import.meta.url))

/** With no folder, the project's own questions on its sample library. */
export async function readQuestions(
  folder: string | undefined,
  only: string[] | undefined,
): Promise<{ questions: Question[]; library: string }> {
  const set = { name: 'answers', path: folder ?? HERE }
  const all = await readRecords(set, 'questions.jsonl', Question)
  const ids = all.map(({ id }) => id)
  const repeated = ids.find((id, index) => ids.indexOf(id) < index)
  if (repeated) throw new Error(`Two questions have the id ${repeated}.`)
  const unknown = only?.find((id) => !ids.includes(id))
  if (unknown !== undefined) throw new Error(`--only names "${unknown}", which no question has.`)
  return {
    questions: all.filter(({ id }) => only?.includes(id) ?? true),
    library: folder ? join(folder, 'library') : join(HERE, '../../examples/library'),
  }
}
