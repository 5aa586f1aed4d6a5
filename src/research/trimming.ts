import { termsOf } from '../i18n/terms.ts'
import { overlapOf } from '../lib/text.ts'
import { linesOfTable } from '../report/cells.ts'
import { amountsOf, type Checks } from '../report/checks.ts'
import { linesOf, type Outline, type Section, underHeadings } from '../report/draft.ts'
import { isTooLong, textOf } from '../report/length.ts'
import type { Statement } from '../report/statement.ts'
import { isSamePlace, placeOf } from './data/source-figures.ts'

// What passed the checks and is left out all the same. Nothing goes that a statement which stays rests on.

/** Two sentences with the same figures say the same if they share this much of their words too. */
const MIN_OVERLAP = 0.6

/** The sentences that say again what an earlier section has said. Each section's writer saw no other. */
export function repeatsIn(
  sections: Statement[][],
  standing: Statement[],
  checks: Checks,
): Statement[] {
  const needed = new Set(standing.flatMap(({ restsOn }) => restsOn))
  const read = sections.map((section) =>
    section
      .filter((one) => standing.includes(one) && !one.cell && one.kind !== 'heading')
      .map((statement) => {
        const checked = checks.get(statement)
        const text = checked?.text ?? statement.text
        const places = (checked ? amountsOf(checked) : []).map(placeOf)
        return { statement, text, places, terms: new Set(termsOf(text)) }
      }),
  )
  type Read = (typeof read)[number][number]
  const repeats = (one: Read, earlier: Read): boolean =>
    one.text === earlier.text ||
    (one.statement.kind === earlier.statement.kind &&
      one.places.length > 0 &&
      overlapOf(one.terms, earlier.terms) >= MIN_OVERLAP &&
      one.places.every((own) =>
        earlier.places.some((told) => own && told && isSamePlace(own, told)),
      ))
  return read.flatMap((section, at) => {
    const earlier = read.slice(0, at).flat()
    return section
      .filter((one) => !needed.has(one.statement) && earlier.some((other) => repeats(one, other)))
      .map(({ statement }) => statement)
  })
}

/**
 * What must go for a draft to keep to `words`, from the end of whichever section is then the longest.
 * The summary and the recommendations go last, a table goes whole, and the first sentence stays.
 */
export function excessOf(
  draft: Outline<Statement>,
  words: number,
  standing: Statement[],
  count: (statements: Statement[]) => number,
): Statement[] {
  const kept = new Set(standing)
  const sizeOf = (statements: Statement[]): number =>
    count(statements.filter((one) => kept.has(one)))
  const isAdvice = (group: Section<Statement>[]): boolean =>
    group.some(({ form }) => form === 'recommendations')
  const groups = underHeadings(draft.sections)
  const each = (statements: Statement[]): Statement[][] => statements.map((one) => [one])
  const piecesOf = (group: Section<Statement>[]): Statement[][] =>
    group.flatMap(({ body, table }) => [...each(body), ...(table ? [linesOfTable(table)] : [])])
  const details = groups.filter((group) => !isAdvice(group)).map(piecesOf)
  const gist = [
    ...groups.filter(isAdvice).map(piecesOf),
    each(draft.answer.filter((one) => kept.has(one)).slice(1)),
  ]

  function nextPiece(): Statement[] | undefined {
    const needed = new Set([...kept].flatMap(({ cell, restsOn }) => (cell ? [] : restsOn)))
    const mayGo = (piece: Statement[]): boolean =>
      piece.some((one) => kept.has(one)) && !piece.some((one) => needed.has(one))
    const longestFirst = (runs: Statement[][][]): Statement[][][] =>
      runs.toSorted((a, b) => sizeOf(b.flat()) - sizeOf(a.flat()))
    return [...longestFirst(details), ...longestFirst(gist)]
      .map((pieces) => pieces.findLast(mayGo))
      .find(Boolean)
  }

  while (isTooLong(sizeOf(textOf(draft)), words)) {
    const piece = nextPiece()
    if (!piece) break
    for (const statement of piece) kept.delete(statement)
    for (const group of groups) {
      const heading = group[0]?.heading
      if (heading && sizeOf(piecesOf(group).flat()) === 0) kept.delete(heading)
    }
  }
  return linesOf(draft).filter((one) => standing.includes(one) && !kept.has(one))
}
