import { maskSecrets } from '../../lib/secrets.ts'
import { sha256 } from '../../lib/sha256.ts'
import { oneLine, unique } from '../../lib/text.ts'
import type { RankedLine } from './rank.ts'

const MAX_TESTS = 4
const MAX_ERRORS = 3
const MAX_GUESSES = 12
const MAX_READ_LINES = 100
const MAX_CHARACTERS = 400

/** What changes from run to run. Small numbers stay: 404 is not 500, nor `case 1` `case 2`. */
const VARYING: [pattern: RegExp, replacement: string][] = [
  [/^(?:Error: )?(?:\d+\) |not ok \d+ |#\d+ [\d.]+ )?/, ''],
  [/\d{4}[-/]\d\d[-/]\d\d(?:T|\b)|(?<![\d:])\d\d?:\d\d:\d\d(?:[.,]\d+)?Z?/g, '#'],
  [
    /\b(?:(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun),? )?(?:\d\d? )?[A-Z][a-z]{2},? +[\d, ]{1,10}(?:- )?#/g,
    '#',
  ],
  [/(?:\/private)?(?:\/var\/folders\/\S{1,60}?\/T|[\\/]_?te?mp)[\\/][^\s'":)]+/gi, '<temp>'],
  [/(?<![\w.:/\\])(?:[A-Z]:)?(?:[\\/][\w.@+~-]+)+(?=[\\/][\w.@+~-]+[\\/]\w)/g, ''],
  [/(https?:\/\/[^\s?]{1,200})\?[^\s"']+/g, '$1'],
  [/\b[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}\b|\b0x[\da-f]+/gi, '#'],
  [/(?<![a-z\d])(?=[a-f]{0,40}\d)[\da-f]{7,}(?![a-z\d])/gi, '#'],
  [/(?<![\w.])(?:\d+(?:\.\d+)? ?(?:[nµm]?s|secs?|seconds?|min|minutes?|[mh]|[kmg]i?b))+\b/gi, '#'],
  [/(?<!\d)\d+(?:\.\d+)+(?:-(?:alpha|beta|rc)[.\d]*)?/g, '#'],
  [/(?::\d+)+|[([]\d+, ?\d+[)\]]|^\d+(?= ?[:|])|[([] ?\d+(?:\/\d+|%)[)\]]/g, ':#'],
  [/\b(line|col|column|pid|port|id|process|thread|worker|attempt|seed|gw)[ :=#]{0,2}\d+/gi, '$1 #'],
  [/\b(node(?:js)?|python|py|cp|jdk|java|ruby|php|go|gcc|clang)[ @-]?v?(?:\d+|#)(?:\.x)?/gi, '$1'],
  [/(?<![A-Za-z\d])\d{4,}/g, '#'],
  [/([_=.-])\1{2,}/g, ' '],
]

/** The failed tests and the strongest errors, from lines that have the most telling first. */
export function symptomsOf(telling: readonly RankedLine[]): string[] {
  const failed = telling.filter(({ step }) => step.failedAt !== undefined)
  const lines = failed.some(({ kind }) => kind !== 'exit') ? failed : telling
  const ofKinds = (...kinds: RankedLine['kind'][]): RankedLine[] =>
    lines.filter(({ kind }) => kinds.includes(kind))
  // Sorted, since tests end in any order.
  const tests = abridged(normalised(ofKinds('test')).toSorted(), MAX_TESTS)
  const stated = ofKinds('cause', 'place')
  if (tests.length === 0 && stated.length === 0) {
    // The best guesses may be boilerplate, so more of the output has to agree.
    return abridged(normalised(lines).slice(0, MAX_GUESSES), MAX_ERRORS)
  }
  const errors = stated.length > 0 ? stated : ofKinds('mention', 'hint')
  return unique([...tests, ...normalised(errors).slice(0, MAX_ERRORS)])
}

/** Any difference counts, since taking a new failure for an old one would hide it. */
export function isSameFailure(one: string[], other: string[]): boolean {
  return one.every((each) => other.includes(each)) && other.every((each) => one.includes(each))
}

/** The same for a line whose figures, times and paths are others. */
export function digestOf(line: string): string {
  return hashOf(normalise(line).replace(/[\d#]+/g, '#'))
}

function hashOf(text: string): string {
  return sha256(text).slice(0, 8)
}

function normalised(lines: readonly RankedLine[]): string[] {
  return unique(lines.slice(0, MAX_READ_LINES).map(({ text }) => normalise(text))).filter(Boolean)
}

function normalise(text: string): string {
  const start = oneLine(maskSecrets(text).slice(0, MAX_CHARACTERS * 2))
  const steady = VARYING.reduce((rest, [pattern, mark]) => rest.replace(pattern, mark), start)
  return oneLine(steady.slice(0, MAX_CHARACTERS))
}

/** A digest stands for the lines that do not fit. */
function abridged(lines: string[], maxLines: number): string[] {
  const rest = lines.slice(maxLines).toSorted()
  if (rest.length === 0) return lines
  return [...lines.slice(0, maxLines), `and ${rest.length} more (${hashOf(rest.join('\n'))})`]
}
