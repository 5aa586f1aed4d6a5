import { figuresReplaced, linesInBoth } from '../../../documents/rewritten.ts'
import { grouped, unique } from '../../../lib/text.ts'
import type { Changes } from '../../../report/baseline.ts'
import { dissect, isSameAmount } from '../../../report/figures/quantities.ts'
import type { Excerpt } from '../../../report/source.ts'
import { type Parsed, shareSource } from './likeness.ts'

/** How today's observations stand to those whose excerpts other readers wrote. */
export interface Rewriting {
  /** Those, of both sides, that rest on lines which the other side has too. */
  unchanged: Set<Parsed>
  /** With no model: the rows in which a figure has been replaced. */
  changed: Changes['changed']
}

export function rewritingOf(known: Parsed[], fresh: Parsed[], isQuoted: boolean): Rewriting {
  const version = fresh[0]?.observation.readersVersion
  const old = known.filter(({ observation }) => observation.readersVersion !== version)
  const [earlier, later] = [linesBySource(old), linesBySource(fresh)]
  const inBoth = new Map(
    [...earlier].map(([source, lines]) => [source, linesInBoth(lines, later.get(source) ?? [])]),
  )
  const isUnchanged = (one: Parsed): boolean =>
    one.observation.excerpts.every((excerpt) =>
      linesBehind(one, excerpt).every((line) => inBoth.get(excerpt.source.location)?.has(line)),
    )
  const unchanged = new Set(old.length > 0 ? [...old, ...fresh].filter(isUnchanged) : [])
  const others = (side: Parsed[]): Parsed[] => side.filter((one) => !unchanged.has(one))
  return { unchanged, changed: isQuoted ? changedRows(others(old), others(fresh)) : [] }
}

function linesBySource(side: Parsed[]): Map<string, string[]> {
  const excerpts = side.flatMap(({ observation }) => observation.excerpts)
  return new Map(
    grouped(excerpts, ({ source }) => source.location).map((group) => [
      group[0]?.source.location ?? '',
      unique(group.flatMap(({ text }) => text.split('\n'))),
    ]),
  )
}

/** The lines that have its words, or else one of its figures, or else all of them. */
function linesBehind({ observation, quantities }: Parsed, { text }: Excerpt): string[] {
  const lines = text.split('\n')
  const quoted = lines.filter((line) => line.includes(observation.text))
  if (quoted.length > 0) return quoted
  const withFigure = lines.filter((line) =>
    dissect(line, text).quantities.some((given) =>
      quantities.some((own) => isSameAmount(own, given)),
    ),
  )
  return withFigure.length > 0 ? withFigure : lines
}

function changedRows(old: Parsed[], fresh: Parsed[]): Changes['changed'] {
  const left = new Set(old)
  const rows = fresh.filter(({ observation }) => observation.excerpts.some(({ table }) => table))
  return rows.flatMap((row) => {
    for (const one of [...left].filter((other) => shareSource(other, row))) {
      const was = figuresReplaced(one.observation.text, row.observation.text).join('; ')
      if (was && left.delete(one)) return { before: one.observation, after: row.observation, was }
    }
    return []
  })
}
