import { setImmediate } from 'node:timers/promises'
import { AFTER_CAPTION, inContext } from '../../../documents/lines/context.ts'
import {
  type Figure,
  isAt,
  type Line,
  linesOf,
  sentenceOf,
} from '../../../documents/lines/lines.ts'
import { LANGUAGES } from '../../../i18n/language.ts'
import type { Observation } from '../../../report/baseline.ts'
import { type CheckedFigure, checkFigures } from '../../../report/figures/check.ts'
import type { Found } from '../../../report/figures/outcome.ts'
import { shared, telling, type Words, wordsIn } from '../../../report/figures/words.ts'
import type { Excerpt } from '../../../report/source.ts'

/** A line that an observation rests on. */
export interface Cited {
  line: Line
  /** Those that matter to it. */
  figures: Figure[]
  /** Whether it quotes the line or gives those figures. Otherwise it may rest on the line, or not. */
  isStated: boolean
}

/** An observation, read as a sentence, with the text behind it. */
export interface Fact {
  observation: Observation
  said: Line
  cited: Cited[]
}

const facts = new WeakMap<Observation, Fact>()

/** Other work has its turn between two, since a baseline may have hundreds. */
export async function factsOf(observations: Observation[]): Promise<Fact[]> {
  const all: Fact[] = []
  for (const observation of observations) {
    if (!facts.has(observation)) await setImmediate()
    all.push(factOf(observation))
  }
  return all
}

function factOf(observation: Observation): Fact {
  const { text, excerpts } = observation
  const [excerpt = { source: { location: '', title: '' }, text }] = excerpts
  const fact = facts.get(observation) ?? {
    observation,
    said: sentenceOf(text, excerpt),
    cited: citedBy(observation),
  }
  facts.set(observation, fact)
  return fact
}

function citedBy({ text, excerpts }: Observation): Cited[] {
  return excerpts.flatMap((excerpt) => {
    const lines = linesOf(excerpt)
    const exact = lines.filter((line) => inContext(line) === text)
    const quoted =
      exact.length > 0
        ? exact
        : lines.filter((line) => line.text === text || text.endsWith(AFTER_CAPTION + line.text))
    if (quoted.length > 0)
      return quoted.map((line) => ({ line, figures: line.figures, isStated: true }))
    const found = foundIn(excerpt, text)
    const stated = lines.flatMap((line) => {
      const figures = line.figures.filter((one) => found.some((at) => isAt(at, line, one)))
      return figures.length > 0 ? [{ line, figures, isStated: true }] : []
    })
    // "The $5m merger was approved" may have its figure from one sentence and its verb from the next.
    const more = wordsBeyond(text, stated)
    const mayRestOn = ({ row, figures, words }: Line): boolean =>
      stated.length === 0 ||
      shared(more, words) > 0 ||
      (telling(more).size > 0 && (row === undefined || figures.length === 0))
    const others = lines.filter(
      (line) => !stated.some((one) => one.line === line) && mayRestOn(line),
    )
    return [...stated, ...others.map((line) => ({ line, figures: line.figures, isStated: false }))]
  })
}

/** The words of a text that the lines which it states do not have. */
export function wordsBeyond(text: string, cited: Cited[]): Words {
  const stated = cited.filter(({ isStated }) => isStated)
  const known = wordsIn(stated.flatMap(({ line }) => [...line.caption, inContext(line)]).join('\n'))
  return new Set([...wordsIn(text)].filter((word) => /\p{L}/u.test(word) && !known.has(word)))
}

/**
 * The cells and clauses of an excerpt that a text's figures are from. A baseline does not store its
 * language, and an older check may have passed a figure that is now refused for its unit or scale.
 */
function foundIn(excerpt: Excerpt, text: string): Found[] {
  const figures = LANGUAGES.flatMap((language) => checkFigures(text, language, [excerpt])).filter(
    ({ bound }) => bound.sentence.figures.includes(bound),
  )
  const isBest = ({ status, bound }: CheckedFigure): boolean =>
    status !== 'refused' ||
    figures.every((one) => one.bound.start !== bound.start || one.status === 'refused')
  return figures
    .filter(isBest)
    .flatMap(({ calculation, found }): Found[] => calculation?.inputs ?? (found ? [found] : []))
}
