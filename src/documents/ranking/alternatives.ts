import { spellingsIn } from '../../i18n/cognates.ts'
import { detectLanguage } from '../../i18n/detect.ts'
import { type Entry, lookUp } from '../../i18n/dictionary.ts'
import { type Language, otherThan } from '../../i18n/language.ts'
import { termOf, termsOf } from '../../i18n/terms.ts'
import { unique } from '../../lib/text.ts'
import { W } from './weights.ts'

/** A word or a phrase that counts as a word of the query, in the documents of one language. */
export interface Alternative {
  terms: string[]
  language: Language
  /** Against the word itself, at most 1. */
  strength: number
}

export interface Vocabulary {
  languages: Language[]
  has(term: string): boolean
}

/** The alternatives of each of a query's terms, of those that the documents have. */
export function alternativesOf(
  text: string,
  keywords: string[],
  { languages, has }: Vocabulary,
): Map<string, Alternative[]> {
  const asked = detectLanguage(text)
  const byTerm = new Map<string, Alternative[]>()
  for (const language of languages) {
    // A few keywords can be taken for the wrong language, and queries borrow words from the other.
    const isForeign = keywords.map((keyword) => asked !== language || !has(termOf(keyword)))
    const entries = isForeign.includes(true) ? lookUp(keywords, otherThan(language)) : []
    const same = W.synonym && asked === language ? lookUp(keywords, language).filter(e => e.isExact) : []
    keywords.forEach((keyword, position) => {
      const term = termOf(keyword)
      const all = isForeign[position] ? translationsOf(keyword, covering(entries, position), language) : []
      for (const e of covering(same, position)) if (W.synonym > 0 || e.length > 1) for (const p of e.senses.flatMap(s => s[language])) all.push({ terms: termsOf(p), language, strength: Math.abs(W.synonym) })
      const known = byTerm.get(term) ?? []
      for (const alternative of all.sort((one, other) => other.strength - one.strength)) {
        const spelled = alternative.terms.join()
        const isKnown = known.some((one) => one.language === language && one.terms.join() === spelled)
        if (spelled && spelled !== term && !isKnown && alternative.terms.every(has)) known.push(alternative)
      }
      byTerm.set(term, known)
    })
  }
  return byTerm
}

function covering(entries: Entry[], position: number): Entry[] {
  return entries.filter(({ start, length }) => start <= position && position < start + length)
}

/** The longest phrase that a word stands in tells its meaning best. */
function translationsOf(keyword: string, entries: Entry[], language: Language): Alternative[] {
  const listed = entries.flatMap(({ senses, length, isExact }) => {
    const strength =
      W.translation * (isExact ? 1 : W.byStem) * (length === entries[0]?.length ? 1 : W.inPhrase)
    return senses.flatMap((sense, n) =>
      sense[language].flatMap((phrase) => {
        const terms = unique(termsOf(phrase))
        return { terms, language, strength: strength * (n ? W.laterSense : 1) }
      }),
    )
  })
  if (entries.some(({ length, isExact }) => length === 1 && isExact)) return listed
  const cognates = unique(spellingsIn(language, keyword).map(termOf))
  return [...listed, ...cognates.map((term) => ({ terms: [term], language, strength: W.cognate }))]
}
