import { dominantLanguage } from '../../i18n/known-words.ts'
import { LANGUAGES, type Language } from '../../i18n/language.ts'
import { wordSet } from '../../i18n/word-set.ts'
import type { Amount } from './mention.ts'
import { keyAt, type Tokens } from './tokens.ts'

const FORMS: Record<Language, RegExp> = {
  en: /^(\d*|[1-9]\d{0,2}(?:,\d{3})+|[1-9]\d?(?:,\d\d)+,\d{3})(?:\.(\d+))?$/,
  id: /^(\d+|[1-9]\d{0,2}(?:\.\d{3})+)(?:,(\d+))?$/,
}
const MOST_CHARACTERS = 30
const DOTTED_LABELS = wordSet('pukul jam pkl versi version v pasal bab section tabel table')

/**
 * The values that digits can have. `styles` settles forms such as 5,919; a form that only one
 * language allows is read that way whoever wrote it. Empty for 1.2.3 and the like.
 */
export function readDigits(written: string, styles: readonly Language[]): Amount[] {
  const possible = stylesOf(written)
  const preferred = possible.filter((style) => styles.includes(style))
  const chosen = preferred.length > 0 ? preferred : possible
  return chosen.slice(0, /[.,]/.test(written) ? 2 : 1).map((style) => amountOf(written, style))
}

/** Whose separators a passage uses: both when its numbers and its words do not settle it. */
export function separatorStyles(text: string, tokens: Tokens): readonly Language[] {
  const certain = new Set<Language>()
  const likely = new Set<Language>()
  tokens.forEach((token, index) => {
    if (token.kind !== 'digits' || DOTTED_LABELS.has(keyAt(tokens, index - 1))) return
    const [style, other] = stylesOf(token.text)
    if (!style || other) return
    // A lone decimal point is weaker: Indonesian writes versions, and often shares, with one.
    const separators = token.text.match(/[.,]/g)?.length ?? 0
    ;(separators > 1 ? certain : likely).add(style)
  })
  if (certain.size > 0) return [...certain]
  const language = dominantLanguage(text)
  if (language && (likely.size === 0 || likely.has(language))) return [language]
  return !language && likely.size > 0 ? [...likely] : LANGUAGES
}

function stylesOf(written: string): Language[] {
  if (written.length > MOST_CHARACTERS) return []
  return LANGUAGES.filter((style) => FORMS[style].test(written.replace(/\s/g, '')))
}

function amountOf(written: string, style: Language): Amount {
  const [, integer = '', fraction = ''] = FORMS[style].exec(written.replace(/\s/g, '')) ?? []
  return {
    value: Number(`0${integer.replace(/\D/g, '')}.${fraction}`),
    step: 10 ** -fraction.length,
  }
}
