import { plain } from '../../documents/compare/words.ts'
import { type Document, textOf } from '../../documents/document.ts'
import { overviewOf } from '../../documents/overview.ts'
import { passagesOf } from '../../documents/passages.ts'
import type { QueryResult } from '../../documents/sql/result.ts'
import type { Language } from '../../i18n/language.ts'
import { messages } from '../../i18n/messages.ts'
import { sentencesOf } from '../../i18n/sentences.ts'
import { termsOf } from '../../i18n/terms.ts'
import { giveWay } from '../../lib/give-way.ts'
import { unique } from '../../lib/text.ts'
import { type Excerpt, isSamePosition } from '../../report/source.ts'
import type { SavedSource } from './saved.ts'
import type { Uncheckable } from './verdict.ts'

/** A source as it is now, cut into passages as it was for the report. */
export interface CurrentSource {
  document: Document
  /** The passage that is a quote word for word, and stands where it stood. */
  unmoved(quote: Excerpt): (Excerpt & { block: number }) | undefined
  /** The passages that have most of a line's words, and then of its quote's. */
  near(line: string, quote: string): Excerpt[]
  /** Whether its text has these words in a row, however they are cut into passages. */
  includes(text: string): boolean
  /** Whether this is a line that code makes from it: of its outline, its margins or its links. */
  isDescribedBy(line: string): boolean
  /** The share that it still has of the words that the report quotes from it. Figures do not count: all may be revised. */
  keptShare(): number
}

/** A cited passage as the report saved it, and its source as it is now. */
export interface Quote extends Excerpt {
  id: string
  source: SavedSource
  language: Language
  today: CurrentSource | Uncheckable
  /** Set if it may have rows that were saved only as text. */
  mayHaveRows?: boolean
  /** For a query's result: what running the query again showed. */
  rerun?: {
    hasSameData: boolean
    result: QueryResult
    /** The rows of each table, those that the query covered, and those of its result. */
    recounts: { name: string; before: number; after: number }[]
    /** Why a difference would prove nothing. */
    doubt?: Uncheckable
  }
}

const MOST_NEAR = 12
/** What a word of the rest of a quote counts for, beside one of the line that is sought. */
const AROUND = 0.1
const ROOM_FOR_OVERVIEW = 1_000_000

/** `quoted` is all that the report quotes from it. */
export async function currentSourceOf(
  document: Document,
  language: Language,
  quoted: string[] = [],
): Promise<CurrentSource> {
  const passages: (Excerpt & { block: number })[] = []
  const byText = new Map<string, number[]>()
  for (const { excerpt, block } of passagesOf(document)) {
    add(byText, excerpt.text, passages.length)
    passages.push({ ...excerpt, block })
    await giveWay()
  }
  let postings: Map<string, number[]> | undefined
  let whole: string | undefined
  let described: Set<string> | undefined
  let kept: number | undefined
  return {
    document,
    keptShare() {
      kept ??= keptShareOf(document, quoted)
      return kept
    },
    unmoved: (quote) =>
      byText
        .get(quote.text)
        ?.flatMap((at) => passages[at] ?? [])
        .find((one) => isSamePosition(one, quote)),
    near(line, quote) {
      postings ??= postingsOf(passages)
      const own = new Set(wordsIn(line))
      const scores = new Map<number, number>()
      for (const word of wordsIn(`${line} ${quote}`)) {
        const holders = postings.get(word) ?? []
        const weight = Math.log(1 + passages.length / holders.length) * (own.has(word) ? 1 : AROUND)
        for (const at of holders) scores.set(at, (scores.get(at) ?? 0) + weight)
      }
      const best = [...scores].sort(([, one], [, other]) => other - one).slice(0, MOST_NEAR)
      return best.flatMap(([at]) => passages[at] ?? [])
    },
    includes(text) {
      whole ??= plain([document.source.title, ...document.blocks.map(textOf)].join('\n'))
      const sought = plain(text)
      for (let at = whole.indexOf(sought); at >= 0; at = whole.indexOf(sought, at + 1)) {
        const before = /^\d/.test(sought) && /\d[.,]?$/.test(whole.slice(Math.max(at - 2, 0), at))
        const end = at + sought.length
        const after = /\d$/.test(sought) && /^[.,]?\d/.test(whole.slice(end, end + 2))
        if (!before && !after) return true
      }
      return false
    },
    isDescribedBy(line) {
      described ??= new Set(descriptionOf(document, language).flatMap(sentencesOf).map(plain))
      return described.has(plain(line))
    },
  }
}

export function isUncheckable(today: CurrentSource | Uncheckable): today is Uncheckable {
  return 'obstacle' in today
}

export function add<Key>(index: Map<Key, number[]>, key: Key, at: number): void {
  const known = index.get(key)
  if (known) known.push(at)
  else index.set(key, [at])
}

function keptShareOf({ blocks }: Document, quoted: string[]): number {
  const termsIn = (texts: string[]): Set<string> =>
    new Set(texts.flatMap((text) => termsOf(text)).filter((term) => !/\d/.test(term)))
  const known = [...termsIn(quoted)]
  if (known.length === 0) return 1
  const present = termsIn(blocks.map(textOf))
  return known.filter((term) => present.has(term)).length / known.length
}

function postingsOf(passages: Excerpt[]): Map<string, number[]> {
  const postings = new Map<string, number[]>()
  passages.forEach(({ text }, at) => {
    for (const word of wordsIn(text)) add(postings, word, at)
  })
  return postings
}

function wordsIn(text: string): string[] {
  return unique(text.toLowerCase().match(/\p{L}+|\d+/gu) ?? [])
}

/** An overview opens with the first paragraph, which is the source's own and is looked for as that. */
function descriptionOf(document: Document, language: Language): string[] {
  const { margins = [], targets = [], blocks } = document
  const overview = overviewOf(document, ROOM_FOR_OVERVIEW, messages[language]).text.split('\n')
  return [
    ...overview.filter((line) => !blocks[0] || line !== textOf(blocks[0])),
    ...margins,
    ...targets.map(({ text, url }) => `${text}: ${url}`),
  ]
}
