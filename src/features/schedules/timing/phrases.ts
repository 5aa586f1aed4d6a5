import type { Messages } from '../../../i18n/en.ts'
import type { Language } from '../../../i18n/language.ts'
import { messages } from '../../../i18n/messages.ts'

// Each reader takes a phrase off the front of a text, and hands back what is left.

export interface Refusal {
  refusal: Record<Language, string>
}

/** Undefined when the text does not start with such a phrase. */
export type Parsed<Value> = (Value & { rest: string }) | Refusal | undefined

export interface Taken {
  typed: string
  groups: Partial<Record<string, string>>
  rest: string
}

/** Not in the middle of "5G", "day's", "day-to-day", "1.000" or "10%". */
const WORD_END = String.raw`(?![\p{L}\p{N}%_]|['’-]\p{L}|[.:]\d)`

const ENGLISH_NUMBERS = 'one two three four five six seven eight nine ten eleven twelve'.split(' ')
const INDONESIAN_NUMBERS = [
  ...'satu dua tiga empat lima enam tujuh delapan sembilan sepuluh sebelas'.split(' '),
  'dua belas',
]
// Backwards, so that "dua belas" is tried before "dua".
export const NUMBER_WORD = [...ENGLISH_NUMBERS, ...INDONESIAN_NUMBERS].reverse().join('|')

export function numberOf(typed: string): number {
  const word = typed.toLowerCase()
  const index = Math.max(ENGLISH_NUMBERS.indexOf(word), INDONESIAN_NUMBERS.indexOf(word))
  return index < 0 ? Number(word) : index + 1
}

/** Matches whole words, in any case, only at the front. */
export function phrase(source: string, end = WORD_END): (text: string) => Taken | undefined {
  const form = new RegExp(`^ ?(?:${source})${end}`, 'iu')
  return (text) => {
    const match = form.exec(text)
    if (!match) return undefined
    const [typed] = match
    return { typed: typed.trim(), groups: match.groups ?? {}, rest: text.slice(typed.length) }
  }
}

/** The front of a text, which readers took to leave `rest`. */
export function takenFrom(text: string, rest: string): string {
  return text.slice(0, text.length - rest.length)
}

export function refuse(say: (words: Messages['timing']) => string): Refusal {
  return { refusal: { en: say(messages.en.timing), id: say(messages.id.timing) } }
}

export function isRefusal(reading: object | undefined): reading is Refusal {
  return reading !== undefined && 'refusal' in reading
}
