import { STOP_WORDS } from '../../i18n/stop-words.ts'
import type { Bound } from './clauses.ts'
import type { InTable } from './evidence.ts'
import { isShare } from './mention.ts'
import {
  isAverageWord,
  isMovementWord,
  isShareWord,
  isWithin,
  shared,
  telling,
  type Words,
  wordsIn,
} from './words.ts'

// Whether a claim's words are those of a cell.

export type Naming =
  /** `isWhole` if the claim says nothing more of what the figure counts. */
  { type: 'own'; isWhole: boolean } | { type: 'other'; other: InTable } | { type: 'unclear' }

export type NameOf = (cell: InTable) => Words

/** A cell among the others of its column, or of its row. */
interface Line {
  own: InTable
  rivals: InTable[]
  nameOf: NameOf
}

/** `words` are those that name the cell, and `other` is the rival that is named in its place. Neither, if it is unclear. */
interface Choice {
  words?: Words
  other?: InTable
}

/** With more words of its own than this, a claim may be a paraphrase that only touches another row. */
const MOST_STRAY_WORDS = 1
const TOTAL: Words = new Set(['total'])
const SUMS: Words = new Set(['total', 'jumlah'])
/** After one of these, a name is not the figure's subject. */
const SETS_APART =
  /\b(?:outside|except|excluding|besides|after|behind|unlike|other|rest|non|luar|selain|kecuali|setelah|lain)/i
/** Not "per cent", nor the "per Desember" of a date. */
const RATE = /\bper (?!cent|akhir)\p{Ll}/u

const wordsOfCells = new WeakMap<InTable, Words>()

/** An unlabelled row is a total. */
export const rowName: NameOf = ({ label, cell }) => (label.size > 0 || cell.label ? label : TOTAL)
export const columnName: NameOf = ({ heading }) => heading

export function namingOf(figure: Bound, own: InTable): Naming {
  const lineOf = (cells: InTable[], nameOf: NameOf): Line => ({
    own,
    nameOf,
    rivals: cells.filter(
      ({ cell }) => cell.period === own.cell.period && cell.value !== own.cell.value,
    ),
  })
  const row = namesOnlyResult(figure, own)
    ? { words: figure.clause }
    : choose(figure, lineOf(own.inColumn, rowName))
  const column = choose(figure, lineOf(own.inRow, columnName))
  const other = row.other ?? column.other
  if (other && !isAbbreviated(figure, own)) return { type: 'other', other }
  if (!row.words || !column.words) return { type: 'unclear' }
  const { isListed, words } = figure.sentence
  const said = isListed ? words : new Set([...row.words, ...figure.clause])
  return { type: 'own', isWhole: strayWords(said, [own]) === 0 }
}

/** A query's total or mean has no label, so its heading names it. Other arithmetic is not told in a heading. */
function namesOnlyResult({ sentence: { words } }: Bound, own: InTable): boolean {
  const { evidence, cell, heading, inColumn } = own
  if (!evidence.query || cell.label || inColumn.length > 1) return false
  const isSaid = (word: string): boolean =>
    words.has(word) || SUMS.has(word) || (isAverageWord(word) && [...words].some(isAverageWord))
  const isAggregate = [...heading].some((word) => SUMS.has(word) || isAverageWord(word))
  return isAggregate && telling(heading).size > 0 && [...heading].every(isSaid)
}

export function isWhollyOwn(naming: Naming): boolean {
  return naming.type === 'own' && naming.isWhole
}

/** How many of some words say something that these cells and their table do not. */
export function strayWords(words: Words, cells: InTable[]): number {
  const known = cells.flatMap((cell) => [cell.context, ownWords(cell)])
  return [...telling(words)].filter((word) => !known.some((some) => some.has(word))).length
}

/** A level is not its change, its average or its share. */
export function isSameMeasure(figure: Bound, found: InTable): boolean {
  const written = [...ownWords(found), ...found.context]
  if ([...figure.clause].some(isAverageWord) && !written.some(isAverageWord)) return false
  if (isRateOfLevel(figure, found)) return false
  const isOfShares =
    found.cell.unit === '%' || figure.mention.units.some(isShare) || written.some(isShareWord)
  if ([...figure.clause].some(isShareWord) && !isOfShares) return false
  if (tellsMovement(figure)) return written.some(isMovementWord)
  return ![...found.heading].some(isMovementWord) || [...figure.clause].some(isMovementWord)
}

/** "Revenue per passenger" has all the words of "Passenger revenue". */
function isRateOfLevel({ sentence }: Bound, { cell, table }: InTable): boolean {
  const written = [cell.label, cell.section, cell.heading, ...table.title, ...table.caption].join(
    ' ',
  )
  return RATE.test(sentence.text) && !/\bper\b|\//i.test(written)
}

/** "Rose by 5" and "the change was 5", but not "rose to 5". */
export function tellsMovement({ direction, role, clause }: Bound): boolean {
  return !role && (direction !== undefined || [...clause].some(isMovementWord))
}

/** "R&D" for "Research and development", and "COGS" for "Cost of goods sold". */
export function isAbbreviated({ sentence }: Bound, { cell }: InTable): boolean {
  if (!sentence.abbreviations.some((short) => cell.label.startsWith(short.charAt(0)))) return false
  const words = cell.label.toLowerCase().match(/\p{L}+/gu) ?? []
  const spellings = [words, words.filter((word) => !STOP_WORDS.has(word))].map((some) =>
    some
      .map(([initial]) => initial)
      .join('')
      .toUpperCase(),
  )
  return sentence.abbreviations.some((short) =>
    spellings.some((initials) => initials.startsWith(short)),
  )
}

function ownWords(found: InTable): Words {
  const { label, section, heading, unit = '' } = found.cell
  const words = wordsOfCells.get(found) ?? wordsIn([label, section, heading, unit].join('\n'))
  wordsOfCells.set(found, words)
  return words
}

function choose(figure: Bound, line: Line): Choice {
  const { own, rivals, nameOf } = line
  const name = nameOf(own)
  const needsNoName = rivals.length === 0 && (nameOf === columnName || name.size === 0)
  if (needsNoName) return { words: figure.clause }
  for (const words of scopesOf(figure)) {
    const named = rivals.filter(
      (rival) => isWithin(nameOf(rival), words) && !isTablesSubject(rival, line),
    )
    const best = bestNamed(named, words, nameOf)
    if (!best) {
      if (isWithin(name, words)) return { words }
    } else if (outdoes(best, line, words)) {
      return isPlainlyMeant(figure, best, line, words) ? { other: best } : {}
    } else {
      const isOwn = isWithin(name, words) && named.every((rival) => isPartOfOwn(rival, line, words))
      return isOwn ? { words } : {}
    }
  }
  return chooseInPart(figure, line)
}

/** Its own clause, then those before it, whose subject it may share, and last the whole sentence. */
function scopesOf({ sentence, start, lead }: Bound): Words[] {
  const { figures, words, isListed } = sentence
  if (isListed) return lead ? [lead, words] : [words]
  const upTo = figures.filter((one) => one.start <= start)
  return [...upTo.toReversed().map(({ clause }) => clause), words]
}

function overlapOf(cell: InTable, words: Words, nameOf: NameOf): number {
  return shared(new Set([...nameOf(cell), ...cell.section]), words)
}

function bestNamed(cells: InTable[], words: Words, nameOf: NameOf): InTable | undefined {
  const overlaps = cells.map((cell) => overlapOf(cell, words, nameOf))
  return cells[overlaps.indexOf(overlaps.reduce((most, one) => Math.max(most, one), 0))]
}

/** A row that only repeats the table's subject, as "Revenue" does under "Revenue by region", is named by any claim on its total. */
function isTablesSubject(rival: InTable, { own, nameOf }: Line): boolean {
  return [...nameOf(own)].every((word) => TOTAL.has(word)) && isWithin(nameOf(rival), own.context)
}

/** Whether the words have all that they have of the cell in the rival too, and more. */
function outdoes(rival: InTable, { own, nameOf }: Line, words: Words): boolean {
  const isRivals = (word: string): boolean => nameOf(rival).has(word) || rival.section.has(word)
  if ([...nameOf(own), ...own.section].some((word) => words.has(word) && !isRivals(word)))
    return false
  if (overlapOf(rival, words, nameOf) > overlapOf(own, words, nameOf)) return true
  // "Riau" is not "Kep. Riau", where the table has both.
  const isShorterName = isProperName(rival) && !isWithin(telling(nameOf(own)), words)
  return nameOf === rowName && isShorterName && strayWords(words, [rival]) === 0
}

/** "Maluku" is named by any claim on "Maluku Utara". */
function isPartOfOwn(rival: InTable, { own, nameOf }: Line, words: Words): boolean {
  const isPart = [...nameOf(rival)].every((word) => nameOf(own).has(word) || own.section.has(word))
  return isPart && overlapOf(rival, words, nameOf) < overlapOf(own, words, nameOf)
}

/** Whether the words leave no room for a paraphrase of the cell that only touches the rival. */
function isPlainlyMeant(figure: Bound, rival: InTable, line: Line, words: Words): boolean {
  const { sentence, clause, lead } = figure
  if (isSubject(figure, rival, line)) return true
  if (sentence.isListed) return words === lead && strayWords(words, [rival]) <= MOST_STRAY_WORDS
  // A figure with words of its own does not borrow another clause's subject.
  if (words !== clause && strayWords(clause, [rival]) > 0) return false
  return strayWords(words, [rival]) <= MOST_STRAY_WORDS
}

/** A name that leads up to a figure is its subject, whatever else is said. Nobody paraphrases one province as another. */
function isSubject({ lead, sentence }: Bound, rival: InTable, { own, nameOf }: Line): boolean {
  if (!lead || nameOf !== rowName || !isWithin(rival.label, lead)) return false
  const areNames = isProperName(rival) && isProperName(own) && shared(own.label, rival.label) === 0
  return areNames && isCapitalised(rival.label, sentence.text) && !SETS_APART.test(sentence.text)
}

function isProperName({ cell, label, inColumn }: InTable): boolean {
  const isTitled = (text: string): boolean => !/(?:^|\s)\p{Ll}/u.test(text)
  // Any label begins with a capital, so it takes a column of them to tell.
  const titled = inColumn.filter((one) => isTitled(one.cell.label))
  return (
    telling(label).size === label.size &&
    isTitled(cell.label) &&
    titled.length >= 0.9 * inColumn.length
  )
}

/** Whether a text writes a name's words with capitals, and not only as its first word. */
function isCapitalised(name: Words, text: string): boolean {
  const capitalised = wordsIn(text.match(/\p{Lu}\p{L}*/gu)?.join(' ') ?? '')
  const isOnlyFirst = name.size === 1 && isWithin(name, wordsIn(text.split(' ', 1)[0] ?? ''))
  return isWithin(name, capitalised) && !isOnlyFirst
}

/** No label is there whole, so the one that has the most of the claim's words is meant, if it has them all. */
function chooseInPart({ sentence }: Bound, { own, rivals, nameOf }: Line): Choice {
  const { words, figures, isListed } = sentence
  const isMostlySaid = (cell: InTable): boolean =>
    shared(nameOf(cell), words) >= Math.min(nameOf(cell).size / 2, 2)
  const best = bestNamed(rivals, words, nameOf)
  const margin = overlapOf(own, words, nameOf) - (best ? overlapOf(best, words, nameOf) : 0)
  if (margin > 0) return isMostlySaid(own) ? { words } : {}
  const hasOneSubject = !isListed && figures.filter(({ role }) => role !== 'from').length === 1
  if (!best || margin > -2 || !hasOneSubject) return {}
  return isMostlySaid(best) && strayWords(words, [best]) === 0 ? { other: best } : {}
}
