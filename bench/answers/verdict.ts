import { z } from 'zod'
import { LANGUAGES } from '../../src/i18n/language.ts'
import type { Outcome } from '../../src/report/report.ts'
import { isClaim } from '../../src/report/statement.ts'
import { type Expected, expectedOf, figuresIn, isOfKind, matchOf } from './figure.ts'
import type { Question } from './questions.ts'

/** What is scored of an outcome. `lines` are a report's opening paragraph, without its sections. */
export const Reply = z.object({
  type: z.enum(['answered', 'refused', 'asked back', 'only quotes', 'failed']),
  language: z.enum(LANGUAGES),
  lines: z.array(z.object({ kind: z.string(), text: z.string() })),
})

export type Reply = z.output<typeof Reply>

export type Verdict = { expects: 'figure' | 'refusal' | 'prose' } & (
  | { result: 'right'; hasUnit: boolean; isPrecise: boolean }
  | { result: 'wrong' | 'no figure' | 'not scored' | Exclude<Reply['type'], 'answered'> }
)

export function replyOf(outcome: Outcome): Reply {
  const { language } = outcome
  const said = (type: Reply['type'], text?: string): Reply => ({
    type,
    language,
    lines: text ? [{ kind: 'talk', text }] : [],
  })
  if (outcome.type === 'question') return said('asked back', outcome.question)
  if (outcome.type === 'talk') return said('refused', outcome.text)
  if (outcome.type === 'no-report' && outcome.why === 'nothingFound') return said('refused')
  if (outcome.type !== 'report') return said('failed')
  const { mode, answer, sections } = outcome.report
  if (mode === 'quotes-only') return said('only quotes')
  const type = answer.some(isClaim) || sections.length > 0 ? 'answered' : 'refused'
  return { type, language, lines: answer.map(({ kind, text }) => ({ kind, text })) }
}

export function verdictOf(question: Question, reply: Reply): Verdict {
  const expected = question.answer === null ? undefined : expectedOf(question)
  const expects = expected ? 'figure' : question.answer === null ? 'refusal' : 'prose'
  if (reply.type !== 'answered') return { expects, result: reply.type }
  if (expected) return onFigure(expected, reply)
  // Beside a remark, such as that nothing newer was found, a figure may be only background.
  const { lines, language } = reply
  const isAsserted =
    lines.every(isClaim) && lines.some(({ text }) => figuresIn(text, language).length > 0)
  return { expects, result: expects === 'refusal' && isAsserted ? 'wrong' : 'not scored' }
}

/** The answer is the first figure of the expected kind, other than the start of a change. */
function onFigure(expected: Expected, { lines, language }: Reply): Verdict {
  const expects = 'figure'
  const figures = lines
    .filter(isClaim)
    .flatMap(({ text }) => figuresIn(text, language, expected))
    .map((stated) => ({ stated, match: matchOf(stated, expected) }))
    .filter(({ stated, match }) => match ?? isOfKind(stated, expected))
  const first = figures.find(({ stated }) => !/^(?:from|dari)$/.test(stated.wordBefore))
  const { match } = first ?? figures[0] ?? {}
  if (match?.isSignSure)
    return { expects, result: 'right', hasUnit: match.hasUnit, isPrecise: match.isPrecise }
  if (figures.some((one) => one.match)) return { expects, result: 'not scored' }
  return { expects, result: figures.length > 0 ? 'wrong' : 'no figure' }
}
