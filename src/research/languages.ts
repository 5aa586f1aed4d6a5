import { detectLanguage } from '../i18n/detect.ts'
import { translated } from '../i18n/dictionary.ts'
import type { Language } from '../i18n/language.ts'
import { keywordsOf } from '../i18n/terms.ts'
import { unique } from '../lib/text.ts'
import type { Request } from '../report/request.ts'
import { regionOf } from './search.ts'

/**
 * For a language that a topic calls for and no query is in, one of the queries translated. Only the
 * web needs it: ranking translates by itself for the documents that Riset holds.
 */
export function missingTranslation(
  queries: string[],
  { language, topic }: Pick<Request, 'language' | 'topic'>,
): string | undefined {
  const wanted: Language[] = regionOf(language, topic) ? [language, 'id'] : [language]
  const missing = wanted.find((one) => !queries.some((query) => detectLanguage(query) === one))
  if (!missing) return undefined
  const changedShare = (query: string): number => {
    const own = unique(keywordsOf(query))
    const kept = keywordsOf(translated(query, missing))
    return own.filter((word) => !kept.includes(word)).length / (own.length || 1)
  }
  const [best] = queries.toSorted((one, other) => changedShare(other) - changedShare(one))
  return best && changedShare(best) > 0 ? translated(best, missing) : undefined
}
