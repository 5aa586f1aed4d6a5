import { tidy } from '../../documents/document.ts'
import { dominantLanguage } from '../../i18n/known-words.ts'
import type { Language } from '../../i18n/language.ts'
import { sentencesOf } from '../../i18n/sentences.ts'
import { plainLines } from '../../lib/text.ts'
import { figuresIn } from '../../report/figures/check.ts'
import { ADDRESS } from '../../report/links.ts'
import type { RunState, SourceAccess } from '../../research/run.ts'
import { textOf } from '../../research/submissions.ts'
import { type Recomputed, recompute } from './arithmetic/recompute.ts'
import type { Span } from './arithmetic/terms.ts'

export const MAX_CHARACTERS = 20_000
export const MAX_CLAIMS = 12

/** As much of a submission as is read, and what code alone can tell of it. */
export interface CheckedText {
  name: string
  text: string
  /** It settles how figures are read, whatever the report's language is. */
  language: Language
  sentences: Span[]
  withFigures: Span[]
  sums: Recomputed[]
  unreadCharacters: number
}

export function checkedTextOf({ request, submitted }: RunState & SourceAccess): CheckedText {
  const { text: typed = '', name } = request.submission ?? {}
  const whole = linesIn([typed, ...submitted.files.map(textOf)].join('\n')).join('\n')
  const text = headOf(whole)
  const sentences = spansOf(text)
  const language = dominantLanguage(text) ?? request.language
  const names = submitted.files.map(({ document }) => document.source.location)
  return {
    name: name ?? (names.join(', ') || (sentences[0]?.text ?? '')),
    text,
    language,
    sentences,
    withFigures: sentences.filter((one) => figuresIn(withoutLinks(one.text), language).length > 0),
    sums: recompute(text, sentences),
    unreadCharacters: whole.length - text.length,
  }
}

export function spansOf(text: string): Span[] {
  let start = 0
  return text
    .split('\n')
    .flatMap(sentencesOf)
    .map((sentence) => {
      const span = { text: sentence, start }
      start += sentence.length + 1
      return span
    })
}

export function withoutLinks(text: string): string {
  return text.replace(ADDRESS, ' ')
}

function linesIn(text: string): string[] {
  return text.split('\n').map(tidy).filter(Boolean)
}

/** It is cut after a sentence where there is one, since half of one can say the opposite. */
function headOf(text: string): string {
  if (text.length <= MAX_CHARACTERS) return text
  const head = plainLines(text.slice(0, MAX_CHARACTERS))
  return head.slice(0, spansOf(head).at(-1)?.start || undefined).trimEnd()
}
