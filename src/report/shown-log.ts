import { unique } from '../lib/text.ts'
import type { Phrase } from './event-card.ts'
import type { ShownLog } from './report.ts'

export interface LogLine {
  /** From 1, split on LF. */
  number: number
  text: string
  /** How likely it is to matter. Only its order among the lines of one excerpt has a meaning. */
  score: number
}

/** The part of a log that tells why it failed, cleaned and masked. */
export interface LogExcerpt {
  /** In the log's order. */
  lines: LogLine[]
  /** The one line that says it best. */
  summary: string
  /** What stays the same when the same failure happens again. */
  symptoms: string[]
  /** Release 0.1.0 stored none. */
  tests?: FailedTests
}

export interface FailedTests {
  /** As their runner gives them, with their file or class where it does. */
  names: string[]
  /** Whether the log shows no failure but theirs. */
  isAll: boolean
  /** A digest of each line of the failed steps that has any sign of a failure. */
  signs?: string[]
}

export interface NamedLog extends LogExcerpt {
  heading: Phrase
}

const BRIEF_LINES = 12
const QUOTATION = /[“"]([^“”"]{8,})[”"]/g

export function wholeLog({ heading, summary, lines }: NamedLog): ShownLog {
  return { heading, summary, lines: numbered(lines) }
}

/** The few lines that matter most: first the best for each thing that a diagnosis quotes. */
export function briefLog(log: NamedLog, diagnosis = ''): ShownLog {
  const ranked = log.lines.toSorted((a, b) => b.score - a.score)
  const quoted = [...diagnosis.matchAll(QUOTATION)].flatMap(
    ([, words = '']) => ranked.find(({ text }) => text.includes(words)) ?? [],
  )
  const best = unique([...quoted, ...ranked]).slice(0, BRIEF_LINES)
  return wholeLog({ ...log, lines: log.lines.filter((line) => best.includes(line)) })
}

/** Each line has its number in the log, so that a reader sees where lines are left out. */
export function numbered(lines: Pick<LogLine, 'number' | 'text'>[]): string[] {
  const { length } = String(lines.at(-1)?.number)
  return lines.map(({ number, text }) => `${String(number).padStart(length)}│ ${text}`)
}
