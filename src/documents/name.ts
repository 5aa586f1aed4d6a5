import { isListed } from '../i18n/dictionary.ts'
import { keywordsOf, termOf, termsOf } from '../i18n/terms.ts'
import { unique } from '../lib/text.ts'
import { isWebAddress } from '../report/links.ts'
import type { Source } from '../report/source.ts'

// What a document is known by: its title, its file's name and folders, and its first page.

const MAX_NAME_CHARACTERS = 200
const MAX_JOINED_WORDS = 4
const MIN_JOINED_LETTERS = 4
const MAY_BE_JOINED = /^[a-z]{8,40}$/
const EXTENSION = /\.[a-z][a-z\d]{1,4}$/i
const WORD_BREAK = /[_\s]+|(?<=\p{Ll})(?=\p{Lu})|(?<=\p{L}{3})(?=\d)|(?<=\d)(?=\p{L}{3})/gu

/** The terms of its title and its path. */
export function nameTermsOf({ title, location }: Source, firstPage: string): string[] {
  const path = isWebAddress(location) ? '' : location.slice(-MAX_NAME_CHARACTERS)
  const name = `${title.slice(0, MAX_NAME_CHARACTERS)}\n${path.replace(EXTENSION, '')}`
  // Nobody writes a title so, but a file's name often has no spaces.
  const file = path.replace(EXTENSION, '').replace(/.*\//, '')
  const joined = wordsOfName(file, '').filter((word) => MAY_BE_JOINED.test(word))
  const apart = keywordsOf(joined.flatMap((word) => listedWordsIn(word) ?? []).join(' '))
  return [
    ...new Set([...termsOf(name), ...[...wordsOfName(name, firstPage), ...apart].map(termOf)]),
  ]
}

/** The dictionary's words that make up all of it, as in `giniratio`. The longest comes first. */
function listedWordsIn(joined: string, most = MAX_JOINED_WORDS): string[] | undefined {
  if (isListed(joined)) return [joined]
  for (let end = joined.length - MIN_JOINED_LETTERS; most > 1 && end >= MIN_JOINED_LETTERS; end--) {
    const first = joined.slice(0, end)
    const rest = isListed(first) && listedWordsIn(joined.slice(end), most - 1)
    if (rest) return [first, ...rest]
  }
  return undefined
}

/**
 * An accession number is no title. A first page's heading may be a form's or a letterhead, so it
 * gives way to a file name that the page bears out and that the heading says nothing of.
 */
export function titleOf(
  {
    stated,
    heading,
    name,
  }: { stated: string | undefined; heading: string | undefined; name: string },
  firstPage: string,
): string {
  if (stated && (/\p{L}/u.test(stated) || !firstPage)) return stated
  const spaced = name.replace(EXTENSION, '').replaceAll('_', ' ')
  const words = wordsOfName(name.replace(EXTENSION, ''), firstPage)
  const isNamedIn = (text: string): boolean => {
    const terms = new Set(termsOf(text))
    return words.some(
      (word) => /^\d?\p{L}+$/u.test(word) && word.length > 1 && terms.has(termOf(word)),
    )
  }
  const saysMore = words.length > 1 && isNamedIn(firstPage) && !isNamedIn(heading ?? '')
  return saysMore ? spaced : heading || name
}

/** `ACMEFOODS_annualReport2018` has "acme" and "foods" too, if the first page writes them apart. */
function wordsOfName(name: string, firstPage: string): string[] {
  const words = new Set(keywordsOf(name.replace(WORD_BREAK, ' ')))
  const written = firstPage.toLowerCase().match(/\p{L}+/gu) ?? []
  const parts = written.flatMap((_, start) => {
    let joined = ''
    for (let end = start; end < Math.min(start + MAX_JOINED_WORDS, written.length); end++) {
      joined += written[end]
      if (end > start && words.has(joined)) return written.slice(start, end + 1)
    }
    return []
  })
  return unique([...words, ...keywordsOf(parts.join(' '))])
}
