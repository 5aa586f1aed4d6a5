import type { Bound } from './clauses.ts'
import type { InTable } from './evidence.ts'
import { isReporting, isWithin, shared, type Words, wordsIn } from './words.ts'

// Whether a claim's words are those of a cell.

export type Naming =
  /** `isWhole` if the claim says nothing more of what the figure counts. */
  { type: 'own'; isWhole: boolean } | { type: 'other'; other: InTable } | { type: 'unclear' }

type NameOf = (cell: InTable) => Words

/** With more words of its own than this, a claim may be a paraphrase that only touches another row. */
const MOST_STRAY_WORDS = 1
const TOTAL: Words = new Set(['total'])

/** An unlabelled row is a total. */
export const rowName: NameOf = ({ label, cell }) => (label.size > 0 || cell.label ? label : TOTAL)
export const columnName: NameOf = ({ heading }) => heading

export function namingOf(figure: Bound, own: InTable): Naming {
  const rivalsIn = (line: InTable[]): InTable[] =>
    line.filter(({ cell }) => cell.period === own.cell.period && cell.value !== own.cell.value)
  const row = choose(figure, own, rivalsIn(own.inColumn), rowName)
  const column = choose(figure, own, rivalsIn(own.inRow), columnName)
  const other = row.other ?? column.other
  if (other) return { type: 'other', other }
  if (!row.words || !column.words) return { type: 'unclear' }
  return {
    type: 'own',
    isWhole: strayWords(new Set([...row.words, ...figure.clause]), [own]) === 0,
  }
}

/** How many of some words say something that these cells' own words do not. */
export function strayWords(words: Words, cells: InTable[]): number {
  const known = cells.flatMap(({ cell, context }) => [
    context,
    wordsIn(`${cell.label}\n${cell.section}\n${cell.heading}\n${cell.unit ?? ''}`),
  ])
  return [...words].filter((word) => !isReporting(word) && !known.some((some) => some.has(word)))
    .length
}

/** Its own clause, then those before it, whose subject it may share, and last the whole sentence. */
function scopesOf(figure: Bound): Words[] {
  const { figures, words, isListed } = figure.sentence
  const upTo = figures.slice(0, figures.findIndex(({ start }) => start === figure.start) + 1)
  return isListed ? [words] : [...upTo.toReversed().map(({ clause }) => clause), words]
}

/** `words` are those that name the cell, if some do. */
function choose(
  figure: Bound,
  own: InTable,
  rivals: InTable[],
  nameOf: NameOf,
): { words?: Words; other?: InTable } {
  const name = nameOf(own)
  if (rivals.length === 0 && (nameOf === columnName || name.size === 0))
    return { words: figure.clause }
  const isPlain = (words: Words, other: InTable): boolean =>
    !figure.sentence.isListed && strayWords(words, [other]) <= MOST_STRAY_WORDS
  for (const words of scopesOf(figure)) {
    const overlapOf = (cell: InTable): number =>
      shared(new Set([...nameOf(cell), ...cell.section]), words)
    const named = rivals.filter(
      (rival) => isWithin(nameOf(rival), words) && !isCommon(nameOf(rival), own, name),
    )
    const [best] = named.toSorted((one, other) => overlapOf(other) - overlapOf(one))
    if (!best && !isWithin(name, words)) continue
    if (!best) return { words }
    const hasOwnWord = [...name, ...own.section].some(
      (word) => words.has(word) && !nameOf(best).has(word) && !best.section.has(word),
    )
    if (!hasOwnWord && overlapOf(best) > overlapOf(own))
      return isPlain(words, best) ? { other: best } : {}
    const isInOwn = (rival: InTable): boolean =>
      [...nameOf(rival)].every((word) => name.has(word) || own.section.has(word)) &&
      overlapOf(rival) < overlapOf(own)
    return isWithin(name, words) && named.every(isInOwn) ? { words } : {}
  }
  return chooseInPart(figure, own, rivals, nameOf)
}

/** A row that only repeats the table's subject, as "Revenue" does under "Revenue by region", is named by any claim on it. */
function isCommon(rival: Words, own: InTable, name: Words): boolean {
  const isTotal = [...name].every((word) => TOTAL.has(word))
  return isTotal && isWithin(rival, own.context)
}

/** No label is there whole, so the one that has the most of the claim's words is meant, if it has them all. */
function chooseInPart(
  { sentence: { words, figures, isListed } }: Bound,
  own: InTable,
  rivals: InTable[],
  nameOf: NameOf,
): { words?: Words; other?: InTable } {
  const overlapOf = (cell: InTable): number =>
    shared(new Set([...nameOf(cell), ...cell.section]), words)
  const [best] = rivals.toSorted((one, other) => overlapOf(other) - overlapOf(one))
  const isMost = (cell: InTable): boolean =>
    shared(nameOf(cell), words) * 2 >= nameOf(cell).size || shared(nameOf(cell), words) >= 2
  if (overlapOf(own) > (best ? overlapOf(best) : 0)) return isMost(own) ? { words } : {}
  const isAlone = !isListed && figures.filter(({ role }) => role !== 'from').length === 1
  const isOther =
    best &&
    isAlone &&
    overlapOf(best) >= overlapOf(own) + 2 &&
    isMost(best) &&
    strayWords(words, [best]) === 0
  return isOther ? { other: best } : {}
}
