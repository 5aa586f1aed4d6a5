import { LANGUAGES } from '../../../i18n/language.ts'
import type { Observation } from '../../../report/baseline.ts'
import { type CheckedFigure, checkFigures } from '../../../report/figures/check.ts'
import { type Found, isInTable } from '../../../report/figures/outcome.ts'
import { isReporting, wordsIn } from '../../../report/figures/words.ts'
import type { Excerpt } from '../../../report/source.ts'
import { type Figure, type Line, linesOf, sentenceOf } from './lines.ts'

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

/** Stands between a caption and its line, where both are quoted. */
export const AFTER_CAPTION = ' — '

const facts = new WeakMap<Observation, Fact>()

export function factOf(observation: Observation): Fact {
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
    const quoted = lines.find(
      (line) => line.text === text || text.endsWith(AFTER_CAPTION + line.text),
    )
    if (quoted) return [{ line: quoted, figures: quoted.figures, isStated: true }]
    const found = foundIn(excerpt, text)
    const stated = lines.flatMap((line) => {
      const figures = line.figures.filter((one) => found.some((at) => isAt(at, line, one)))
      return figures.length > 0 ? [{ line, figures, isStated: true }] : []
    })
    // "The $5m merger was approved" may have its figure from one sentence and its verb from the next.
    const known = wordsIn(stated.flatMap(({ line }) => [...line.caption, line.text]).join('\n'))
    const saysMore = [...wordsIn(text)].some(
      (word) => /\p{L}/u.test(word) && !known.has(word) && !isReporting(word),
    )
    const others = lines.filter(
      ({ figures }) => stated.length === 0 || (saysMore && figures.length === 0),
    )
    return [...stated, ...others.map((line) => ({ line, figures: line.figures, isStated: false }))]
  })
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

function isAt(found: Found, line: Line, figure: Figure): boolean {
  if (isInTable(found))
    return line.row === found.row && !!figure.cell && figure.column === found.column
  const { text } = found.sentence
  return figure.text === found.text && (text.includes(line.text) || line.text.includes(text))
}
