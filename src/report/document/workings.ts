import { plainLines } from '../../lib/text.ts'
import { linesOf } from '../draft.ts'
import { coverageLines } from '../query.ts'
import type { Line, Report, Working } from '../report.ts'
import { citationsOf } from '../text/evidence.ts'
import { joined, labelSpans, type Part, type Sentence, type Span } from './document.ts'
import { type Citing, marks } from './marks.ts'

/** Where a report shows its calculations and its queries. */
export interface Workings {
  /** Those that stand below these lines. */
  below(lines: Line[]): Part[]
  /** Those that stand at the end, numbered. */
  last: Part[]
  referenceOf(line: Line): Span | undefined
}

interface Shown {
  title: string
  sentences: Sentence[]
  sql?: string[]
  /** The claims that rest on it. It stands below the first. */
  lines: Line[]
}

/** More would break up the text of a report that has sections. */
const MAX_IN_TEXT = 2

export function workingsOf(report: Report, citing: Citing): Workings {
  const all = shownFor(linesOf(report), citing)
  const partOf = ({ sentences, sql, lines }: Shown, label: string, n?: number): Part => ({
    type: 'working',
    sentences: [{ spans: labelSpans(`${label}:`) }, ...sentences],
    sql,
    lines,
    n,
  })
  const hasSections =
    report.sections.filter(({ heading, form }) => heading && form !== 'steps').length > 1
  if (all.length <= MAX_IN_TEXT || !hasSections) {
    const below = (line: Line): Shown[] => all.filter(({ lines }) => lines[0] === line)
    return {
      below: (lines) => lines.flatMap(below).map((one) => partOf(one, one.title)),
      last: [],
      referenceOf: () => undefined,
    }
  }
  const { report: words, exported } = citing.words
  return {
    below: () => [],
    last: all.map((one, at) => partOf(one, `${words.working} ${at + 1}`, at + 1)),
    referenceOf(line) {
      const numbers = all.flatMap(({ lines }, at) => (lines.includes(line) ? at + 1 : []))
      if (numbers.length === 0) return undefined
      return { text: `[${exported.seeWorking(numbers.join(', '))}]`, role: 'mark' }
    },
  }
}

/** Each once, however many claims rest on it. */
function shownFor(lines: Line[], citing: Citing): Shown[] {
  const { words } = citing
  const all = new Map<string, Shown>()
  const add = (key: string, line: Line, shown: Omit<Shown, 'lines'>): void =>
    void all.set(key, { ...shown, lines: [...(all.get(key)?.lines ?? []), line] })
  for (const line of lines) {
    for (const working of line.working ? restatedBy(line.working, lines) : []) {
      const sentences = calculationOf(working, citing)
      add(JSON.stringify(sentences), line, { title: words.report.working, sentences })
    }
    for (const { query } of citationsOf(line)) {
      if (!query) continue
      add(query.dataHash + query.sql, line, {
        title: words.query.title,
        sentences: coverageLines(query, words).map((text) => ({ spans: [{ text }] })),
        sql: plainLines(query.sql).split('\n'),
      })
    }
  }
  return [...all.values()]
}

/** A sentence that gives several results again has their workings, and none of its own. */
function restatedBy(working: Working, lines: Line[]): Working[] {
  const sums = working.calculations?.map(({ sum }) => sum) ?? []
  const others = sums.flatMap(
    (sum) => lines.find((line) => line.working?.sum === sum)?.working ?? [],
  )
  return sums.length > 1 && others.length === sums.length ? others : [working]
}

function calculationOf({ sum, inputs }: Working, citing: Citing): Sentence[] {
  const listed = inputs.map(({ figure, label, citations }) => {
    const source =
      citations.length > 0
        ? marks({ kind: 'fact', text: `${figure} ${label}`, citations }, citing)
        : [{ text: `(${citing.words.report.assumed})` }]
    return { spans: [...joined([[{ text: `${figure}: ${label}` }], source]), { text: '.' }] }
  })
  return [{ spans: [{ text: `${sum}.` }] }, ...listed]
}
