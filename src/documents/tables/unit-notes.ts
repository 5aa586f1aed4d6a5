import { isSamePosition } from '../../report/source.ts'
import { measureIn, statesMeasure } from '../../report/tables/measure.ts'
import type { Table } from '../../report/tables/table.ts'
import { type Block, isHeading, type TableBlock } from '../document.ts'

// Lines that state the unit of a table, and do not stand straight above it.

export const BRACKETED = /^\([^()]{1,120}\)$/
const UNIT_LINE = /^(?:[\w\p{Sc}]+ ){0,4}(?:in|dalam|satuan:?|unit:) [^.]{1,80}$/iu
/** "Note: all figures are in thousands." A note with a mark is about the marked cells alone. */
const NOTE_ON_ALL =
  /^(?:(?:notes?|catatan|keterangan|ket\.?) ?: ?)?(?:(?:all|semua|seluruh) )?(?:(?:figures|amounts|values|angka|nilai) )?(?:(?:are|dinyatakan|disajikan) )?(?:in|dalam|satuan:?) [^.]{1,60}\.?$/i
const NUMBERED = /^(\p{L}+ )?(\d{1,2})\b(?!\.\d)/u
const CENTS = /\d[.,]\d\d\)?$/
const MAX_NOTES_BELOW = 4
/** A company's name or a sentence may stand between the unit and the first numbered note. */
const MAX_BLOCKS_TO_FIRST_NOTE = 3

export function isUnitLine(text: string): boolean {
  return (BRACKETED.test(text) || UNIT_LINE.test(text)) && statesMeasure(text)
}

/** The unit among the notes below the table at `position`, unless it may be the next table's. */
export function unitBelow(blocks: Block[], position: number): string[] {
  const [table, ...after] = blocks.slice(position, position + MAX_NOTES_BELOW + 2)
  for (const [at, block] of after.slice(0, MAX_NOTES_BELOW).entries()) {
    if (!table || block.kind === 'table' || isHeading(block) || !isSamePosition(block, table)) break
    const next = after[at + 1]
    const isBare = BRACKETED.test(block.text)
    const isOfNext = next?.kind === 'table' || (isBare && block.page !== undefined)
    if ((isBare || NOTE_ON_ALL.test(block.text)) && measureIn(block.text).scale)
      return isOfNext ? [] : [block.text]
    if (block.kind !== 'item') break
  }
  return []
}

/**
 * Accounts state a unit once, above notes that are numbered from 1. It is given to their tables of
 * money for as long as the numbering goes on, and to the first heading within the last note.
 */
export function unitsOfNumberedNotes(blocks: Block[]): Map<TableBlock, string> {
  const units = new Map<TableBlock, string>()
  blocks.forEach((line, position) => {
    if (line.kind === 'table' || !line.page || !BRACKETED.test(line.text)) return
    if (!isHeading(blocks[position - 1]) || !measureIn(line.text).scale) return
    for (const block of numberedNotesIn(blocks.slice(position + 1)))
      if (block.kind === 'table' && isOfMoney(block.table)) units.set(block, line.text)
  })
  return units
}

function numberedNotesIn(blocks: Block[]): Block[] {
  let series: { word: string | undefined; number: number; position: number } | undefined
  for (const [position, block] of blocks.entries()) {
    if (!series && (block.kind === 'table' || position > MAX_BLOCKS_TO_FIRST_NOTE)) break
    const [, word, digits] = (isHeading(block) && NUMBERED.exec(block.text)) || []
    if (!digits || (series && word !== series.word)) continue
    const step = Number(digits) - (series?.number ?? 0)
    if (series && digits === '1' && step < 0) break
    // One heading may have been missed.
    if (step === 1 || (series && step === 2)) series = { word, number: Number(digits), position }
  }
  if (!series || series.number < 2) return []
  const last = series.position
  const end = blocks.findIndex((block, position) => position > last && isHeading(block))
  return blocks.slice(0, end < 0 ? undefined : end)
}

/** Amounts with cents are prices, such as those of a share, and no scale is meant for them. */
function isOfMoney({ columns, rows }: Table): boolean {
  const hasSign = columns.some(({ sign }) => sign && sign !== '%')
  return hasSign && !rows.some(({ cells }) => cells.some((cell) => CENTS.test(cell)))
}
