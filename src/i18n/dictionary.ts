import { readdirSync, readFileSync } from 'node:fs'
import { unique } from '../lib/text.ts'
import { type Language, otherThan } from './language.ts'
import { keywordsOf, termOf } from './terms.ts'

const FOLDER = new URL('../../dictionary/', import.meta.url)
const MAX_PHRASE_WORDS = 4

/** A line of the dictionary: the words and phrases that each language has for one meaning. */
export type Sense = Record<Language, string[]>

/** A run of a query's keywords that the dictionary has. */
export interface Entry {
  start: number
  length: number
  senses: Sense[]
  /** False if only its stems were found, which other words share. */
  isExact: boolean
}

interface Side {
  byWords: Map<string, Sense[]>
  byStems: Map<string, Sense[]>
}

let senses: Sense[] | undefined
let allWords: Set<string> | undefined
const sides: Partial<Record<Language, Side>> = {}

/** Every word and phrase among the keywords that the dictionary has, longest first. */
export function lookUp(keywords: string[], language: Language): Entry[] {
  const { byWords, byStems } = sideOf(language)
  const entries: Entry[] = []
  for (let length = MAX_PHRASE_WORDS; length > 0; length--) {
    for (let start = 0; start + length <= keywords.length; start++) {
      const words = keywords.slice(start, start + length)
      const exact = byWords.get(words.join(' '))
      const found = exact ?? byStems.get(words.map(termOf).join(' '))
      if (found) entries.push({ start, length, senses: found, isExact: exact !== undefined })
    }
  }
  return entries
}

/** A text's keywords, each phrase or word in its first translation. What has none stays as it is. */
export function translated(text: string, to: Language): string {
  const keywords = keywordsOf(text)
  const entries = lookUp(keywords, otherThan(to))
  const words: string[] = []
  for (let position = 0; position < keywords.length; ) {
    const entry = entries.find(({ start }) => start === position)
    words.push(entry?.senses[0]?.[to][0] ?? keywords[position] ?? '')
    position += entry?.length ?? 1
  }
  return unique(words).join(' ')
}

/** Whether either language has this word, alone or in a phrase. */
export function isListed(word: string): boolean {
  senses ??= readSenses()
  allWords ??= new Set(senses.flatMap(({ en, id }) => [...en, ...id].join(' ').split(' ')))
  return allWords.has(word)
}

function sideOf(language: Language): Side {
  senses ??= readSenses()
  sides[language] ??= indexSide(senses, language)
  return sides[language]
}

/** A sense that lists a word first is taken for that word's usual one. */
function indexSide(all: Sense[], language: Language): Side {
  const side: Side = { byWords: new Map(), byStems: new Map() }
  const listed = all.flatMap((sense) =>
    sense[language].map((phrase, place) => ({ sense, phrase, place })),
  )
  for (const { sense, phrase } of listed.sort((one, other) => one.place - other.place)) {
    const keywords = /^[a-z]+$/.test(phrase) ? [phrase] : keywordsOf(phrase)
    // "di bawah umur" is no phrase of "umur" alone, when its other words are stop words.
    if (keywords.length < 2 && phrase.includes(' ')) continue
    add(side.byWords, keywords.join(' '), sense)
    add(side.byStems, keywords.map(termOf).join(' '), sense)
  }
  return side
}

function add(map: Map<string, Sense[]>, key: string, sense: Sense): void {
  const known = map.get(key)
  if (!known) map.set(key, [sense])
  else if (!known.includes(sense)) known.push(sense)
}

/** Each line is a sense, such as `revenue, turnover = pendapatan, omzet`, or a comment after `#`. */
function readSenses(): Sense[] {
  const names = readdirSync(FOLDER).filter((name) => name.endsWith('.txt'))
  const lines = names
    .sort()
    .flatMap((name) => readFileSync(new URL(name, FOLDER), 'utf8').split('\n'))
  const listOf = (side: string): string[] => side.split(',').map((phrase) => phrase.trim())
  return lines.flatMap((line) => {
    const [en, id] = line.split('=')
    return en && id && !line.startsWith('#') ? [{ en: listOf(en), id: listOf(id) }] : []
  })
}
