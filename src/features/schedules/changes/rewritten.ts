import { isSentence } from '../../../documents/lines/context.ts'
import { type Line, linesOf } from '../../../documents/lines/lines.ts'
import { READERS_VERSION } from '../../../documents/parser.ts'
import { linesInBoth } from '../../../documents/rewritten.ts'
import { grouped, unique } from '../../../lib/text.ts'
import type { Observation } from '../../../report/baseline.ts'
import type { Excerpt } from '../../../report/source.ts'
import { measureIn } from '../../../report/tables/measure.ts'

/** A thread's findings have no version. The first readers stored no cells. */
export function isOfOtherReaders({ readersVersion, excerpts }: Observation): boolean {
  return readersVersion ? readersVersion !== READERS_VERSION : !excerpts.every(({ table }) => table)
}

/** The lines, of either side, that other readers wrote one way and today's write another. */
export function rewrittenLines(known: Observation[], today: Excerpt[]): Set<Line> {
  const old = known.filter(isOfOtherReaders).flatMap(({ excerpts }) => excerpts)
  const lines = grouped(old, ({ source }) => source.location).flatMap((earlier) => {
    const later = today.filter(({ source }) => source.location === earlier[0]?.source.location)
    const [before, after] = [earlier.flatMap(linesOf), later.flatMap(linesOf)]
    // Readers write a sentence as it stands, and one with a word more may say the opposite.
    const isRewritable = ({ row, text }: Line): boolean => row !== undefined || !isSentence(text)
    const sentences = after.filter((line) => !isRewritable(line)).map(({ text }) => text)
    const inBoth = linesInBoth(textsOf(earlier), textsOf(later))
    const isInBoth = ({ text, excerpt }: Line): boolean =>
      textsOf([excerpt]).some((whole) => whole.includes(text) && inBoth.has(whole))
    const inRows = linesInBoth(
      textsOf(earlier),
      textsOf(later).filter((whole) => !sentences.some((text) => whole.includes(text))),
    )
    const isRescaled = (line: Line, others: Excerpt[]): boolean => {
      const [own, scales] = [scaleIn(line.excerpt), others.flatMap((one) => scaleIn(one) ?? [])]
      return own !== undefined && scales.length > 0 && !scales.includes(own)
    }
    const isSplitRow = ({ text }: Line): boolean => [...inRows].some((one) => one.includes(text))
    return [
      ...before.filter(
        (line) =>
          isInBoth(line) && (isRewritable(line) || isSplitRow(line)) && !isRescaled(line, later),
      ),
      ...after.filter((line) => isInBoth(line) && isRewritable(line) && !isRescaled(line, earlier)),
    ]
  })
  return new Set(lines)
}

function textsOf(excerpts: Excerpt[]): string[] {
  return unique(excerpts.flatMap(({ text }) => text.split('\n')))
}

function scaleIn(excerpt: Excerpt): number | undefined {
  return measureIn(linesOf(excerpt).at(-1)?.caption.join('\n') ?? '').scale
}
