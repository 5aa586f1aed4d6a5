import type { Language } from '../../i18n/language.ts'
import { messages } from '../../i18n/messages.ts'
import { isAmount } from '../../report/cited-amounts.ts'
import { clauseOf } from '../../report/cited-figures.ts'
import { figuresOf } from '../../report/figures/evidence.ts'
import { cellsAgainst } from '../../report/figures/meant.ts'
import type { Found } from '../../report/figures/outcome.ts'
import { telling, wordsIn } from '../../report/figures/words.ts'
import type { Quote } from './current-source.ts'
import { type Checked, refusal, verdictOnFigure } from './figures.ts'
import { verdictOnPlace } from './places.ts'
import type { SavedCitation, SavedClaim } from './saved.ts'
import { changed, unclear, type Verdict } from './verdict.ts'

// The figures that a report shows outside its claims: in its charts, and in its headings.

/** Code took a point from its cell or its clause with all its digits, so any revision of that counts. */
export function verdictsOnPoint(
  { text, citations }: SavedClaim,
  quotes: Quote[],
  language: Language,
): Verdict[] {
  const places = citations.flatMap((citation) => placesIn(citation, quotes))
  if (places.length === 0) return [unclear(messages[language].replay.ambiguous(text))]
  const words = telling(wordsIn(text))
  const verdicts = places.map((place) => verdictOnPlace(place, quotes, { words }))
  const changes = verdicts.flatMap((one) => (one.type === 'changed' ? one.change : []))
  // As a claim does, it holds on one source if another is gone.
  if (!changes.some(({ to }) => to) && verdicts.some(({ type }) => type === 'holds')) return []
  return changes.length > 0
    ? [changed(changes, language)]
    : verdicts.filter((one) => one.type === 'uncheckable')
}

/** A heading's words go as the claims beneath it go. Its amounts may be in none of those. */
export function verdictsOnHeading(checked: Checked): Verdict[] {
  const { claim, language } = checked
  return claim.figures
    .filter(({ bound }) => isAmount(bound, claim.text))
    .flatMap((figure) => {
      if (figure.status !== 'refused') return verdictOnFigure(figure, checked) ?? []
      if (cellsAgainst(figure).length > 0) return refusal(figure, checked)
      const remark = messages[language].replay.unsourced(figure.text)
      return { type: 'holds', remark, isUnchecked: true }
    })
}

function placesIn(citation: SavedCitation, quotes: Quote[]): Found[] {
  const { source, quote, cells = [], figures = [] } = citation
  const { prose, tables } = figuresOf(
    quotes.filter((one) => one.source.n === source && one.text === quote),
  )
  const inTables = tables
    .flat()
    .filter(({ cell: { label, heading, section, text } }) =>
      cells.some(
        (one) =>
          [one.row, one.column, one.section ?? '', one.text].join('\n') ===
          [label, heading, section, text].join('\n'),
      ),
    )
  const inProse = prose.filter((found) => {
    const { sentence, position } = clauseOf(found)
    return figures.some(
      ({ clause }) => clause?.sentence === sentence && clause.position === position,
    )
  })
  return [...inTables, ...inProse]
}
