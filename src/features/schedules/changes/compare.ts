import { keyOf } from '../../../documents/snapshots/snapshot.ts'
import { unique } from '../../../lib/text.ts'
import type { Baseline, Changes } from '../../../report/baseline.ts'
import type { Excerpt } from '../../../report/source.ts'
import {
  areKin,
  areOneSeries,
  areTwins,
  holds,
  type Parsed,
  parse,
  sayTheSame,
  shareFrame,
  shareSource,
} from './likeness.ts'
import { changeIn, isSame, novelIn, type Sides } from './replacing.ts'
import { rewritingOf } from './rewritten.ts'

const MAX_OBSERVATIONS = 150
const MAX_SEEN = 1000

export function digestOf({ text }: Excerpt): string {
  return keyOf(text)
}

/** What an occurrence found that the earlier ones did not, and the baseline for the next. */
export function compare(before: Baseline, now: Baseline): { changes: Changes; next: Baseline } {
  const isAmong =
    (seen: string[]) =>
    ({ observation }: Parsed) =>
      observation.excerpts.every((excerpt) => seen.includes(digestOf(excerpt)))
  const known = before.observations.map(parse)
  const found = withoutRepeats(now.observations.map(parse))
  const isQuoted = now.mode === 'quotes-only'
  const { unchanged, changed: rows } = rewritingOf(known, found, isQuoted)
  const sides: Sides = {
    // A quoted line gives way to its new form.
    old: known.filter((one) => !(isQuoted && unchanged.has(one))),
    fresh: found,
    isQuoted,
    isUntouched: (one) => unchanged.has(one) || isAmong(now.seen)(one),
    isStale: (one) => unchanged.has(one) || isAmong(before.seen)(one),
  }
  const changed = found.flatMap(
    (one) => rows.find(({ after }) => after === one.observation) ?? changeIn(one, sides) ?? [],
  )
  const isChanged = ({ observation }: Parsed): boolean =>
    changed.some(({ before: was, after }) => was === observation || after === observation)
  const added = sides.fresh.filter((fresh) => !isChanged(fresh) && isNew(fresh, sides))
  const kept = sides.old.filter((old) => !isChanged(old) && !isRestated(old, sides))
  const missing = kept.filter((old) => isMissing(old, sides)).map(({ observation }) => observation)
  const carried = kept.map(({ observation }) =>
    missing.includes(observation) ? { ...observation, isMissing: true } : observation,
  )
  return {
    changes: { added: added.map(({ observation }) => observation), changed, missing },
    next: {
      ...now,
      observations: [...sides.fresh.map(({ observation }) => observation), ...carried].slice(
        0,
        MAX_OBSERVATIONS,
      ),
      seen: unique([...now.seen, ...before.seen]).slice(0, MAX_SEEN),
    },
  }
}

/** Two slices, or two passages of a source, often give one fact. */
function withoutRepeats(all: Parsed[]): Parsed[] {
  return all.filter((one, index) => !all.slice(0, index).some((earlier) => isSame(earlier, one)))
}

/** What a researcher only now picks out of a passage that has not changed is no news. */
function isNew(fresh: Parsed, sides: Sides): boolean {
  if (sides.isStale(fresh)) return false
  if (sides.isQuoted && !sides.old.some((old) => shareSource(old, fresh))) return true
  if (fresh.quantities.length > 0) return novelIn(fresh, sides).length > 0
  return !sides.isQuoted && !sides.old.some((old) => sayTheSame(old, fresh))
}

function isRestated(old: Parsed, { fresh, isQuoted }: Sides): boolean {
  if (old.quantities.length === 0)
    return fresh.some((one) => (isQuoted ? shareSource : sayTheSame)(old, one))
  if (fresh.some((one) => shareFrame(old, one))) return fresh.some((one) => isSame(old, one))
  const kin = fresh.filter((one) => areKin(old, one))
  return old.quantities.every((quantity) => kin.some((one) => holds(one, quantity)))
}

/** A period that has given way to a later one is not missed. */
function isMissing(old: Parsed, { fresh, isUntouched }: Sides): boolean {
  const related = fresh.filter((one) => shareSource(old, one))
  const isEchoed = old.quantities.some((quantity) => related.some((one) => holds(one, quantity)))
  const isOutdated = fresh.some((one) => areOneSeries(old, one) && !areTwins(old, one))
  return !old.observation.isMissing && !isUntouched(old) && !isEchoed && !isOutdated
}
