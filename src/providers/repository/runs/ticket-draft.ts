import { z } from 'zod'
import type { Messages } from '../../../i18n/en.ts'
import { type WrittenDraft, writtenDraft } from '../../../report/draft.ts'
import { lineField as line, listField } from '../../../report/fields.ts'

const MAX_STEPS = 8
const MAX_QUESTIONS = 3

export const triage = z.object({
  summary: line.pipe(z.string().min(1)),
  severity: z
    .string()
    .toLowerCase()
    .pipe(z.enum(['critical', 'high', 'medium', 'low', 'unknown'])),
  reason: line.nullish(),
  component: line.nullish(),
  next: line.nullish(),
})

export const reproduction = z.object({
  steps: listField(line),
  expected: line.nullish(),
  actual: line.nullish(),
  environment: line.nullish(),
  ask: listField(line),
})

export interface Analysis {
  /** Asked only where the labels do not say. */
  isBug?: boolean
  triase?: z.output<typeof triage>
  reproduksi?: z.output<typeof reproduction>
}

/**
 * The ticket as a draft, for the gate. `cites` are the passages of the report. With no steps to be
 * had from it, the ticket lists the usual things to ask for.
 */
export function ticketOf(
  { triase, reproduksi }: Analysis,
  cites: string[],
  words: Messages['ticket'],
): WrittenDraft | undefined {
  if (!triase) return undefined
  const facts = (...texts: (string | null | undefined)[]): object[] =>
    texts.flatMap((text) => (text ? { text, cites } : []))
  const view = (text: string): object => ({ kind: 'judgement', text, basis: ['summary'] })
  const rating = words.rating(words.severity[triase.severity], triase.component || words.unknown)
  const { steps = [], expected, actual, environment, ask = [] } = reproduksi ?? {}
  const questions = steps.length === 0 && ask.length === 0 ? words.usualQuestions : ask
  return writtenDraft.parse({
    answer: [
      { id: 'summary', text: triase.summary, cites },
      view([rating, triase.reason].join(' ')),
      ...(triase.next ? [view(triase.next)] : []),
    ],
    sections: [
      { heading: words.steps, body: facts(...steps.slice(0, MAX_STEPS)), form: 'steps' },
      { heading: words.result, body: facts(expected, actual, environment) },
    ],
    gaps: questions.slice(0, MAX_QUESTIONS),
  })
}

/** What a ticket adds to its checkpoint. */
export interface TicketEntries {
  /** What `triase` and `reproduksi` made of the bug report. */
  analysis?: Analysis
}
