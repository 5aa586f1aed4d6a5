import { spellingsIn } from '../../i18n/cognates.ts'
import { detectLanguage } from '../../i18n/detect.ts'
import { type Entry, lookUp } from '../../i18n/dictionary.ts'
import { type Language, otherThan } from '../../i18n/language.ts'
import { termOf, termsOf } from '../../i18n/terms.ts'
import { unique } from '../../lib/text.ts'

/** Against the word itself. */
const STRENGTH = { listed: 0.9, cognate: 0.8 }
/** What a listed translation keeps of that, where there is a reason to doubt it. */
const DOUBT = { foundByStem: 0.5, partOfPhrase: 0.5, laterSense: 0.8 }

/** A word or a phrase that counts as a word of the query, in the documents of one language. */
export interface Translation {
  terms: string[]
  language: Language
  strength: number
}

/** What the documents are written in. */
interface Vocabulary {
  languages: Language[]
  has: (term: string) => boolean
}

/** For each of a query's terms, the translations that the documents have, strongest first. */
export function translationsOf(
  text: string,
  keywords: string[],
  { languages, has }: Vocabulary,
): Map<string, Translation[]> {
  const asked = detectLanguage(text)
  const byTerm = new Map<string, Translation[]>()
  for (const language of languages) {
    let entries: Entry[] | undefined
    for (const [position, keyword] of keywords.entries()) {
      const term = termOf(keyword)
      // A few keywords can be taken for the wrong language, and queries borrow from the other.
      if (asked === language && has(term)) continue
      entries ??= lookUp(keywords, otherThan(language))
      const own = entries.filter(
        ({ start, length }) => start <= position && position < start + length,
      )
      const all = [...(byTerm.get(term) ?? []), ...candidatesFor(keyword, own, language)]
      byTerm.set(
        term,
        distinct(all, term).filter(({ terms }) => terms.every(has)),
      )
    }
  }
  return byTerm
}

/** `entries` are those that hold the keyword, the longest phrase first. */
function candidatesFor(keyword: string, entries: Entry[], language: Language): Translation[] {
  const listed = entries.flatMap(({ senses, length, isExact }) =>
    senses.flatMap((sense, place) => {
      const strength =
        STRENGTH.listed *
        (isExact ? 1 : DOUBT.foundByStem) *
        (length === entries[0]?.length ? 1 : DOUBT.partOfPhrase) *
        (place === 0 ? 1 : DOUBT.laterSense)
      return sense[language].map((phrase) => ({
        terms: unique(termsOf(phrase)),
        language,
        strength,
      }))
    }),
  )
  if (entries.some(({ length, isExact }) => length === 1 && isExact)) return listed
  const cognates = spellingsIn(language, keyword).map((spelling) => ({
    terms: [termOf(spelling)],
    language,
    strength: STRENGTH.cognate,
  }))
  return [...listed, ...cognates]
}

function distinct(translations: Translation[], term: string): Translation[] {
  const best = new Map<string, Translation>()
  for (const translation of translations.toSorted((one, other) => other.strength - one.strength)) {
    const spelled = translation.terms.join(' ')
    const key = `${translation.language} ${spelled}`
    if (spelled && spelled !== term && !best.has(key)) best.set(key, translation)
  }
  return [...best.values()]
}
