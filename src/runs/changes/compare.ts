import { createHash } from 'node:crypto'
import type { Baseline, Changes } from '../../evidence/baseline.ts'
import { isSameKind, type Quantity } from '../../evidence/figures/quantities.ts'
import type { Excerpt } from '../../evidence/source.ts'
import { unique } from '../../text.ts'
import {
  areKin,
  areNearTwins,
  areSiblings,
  areTwins,
  holds,
  type Parsed,
  parse,
  sayTheSame,
  shareSource,
} from './likeness.ts'

/** The two sides of a comparison. */
interface Sides {
  old: Parsed[]
  fresh: Parsed[]
  isQuoted: boolean
  /** Whether all that it rests on was read again now, word for word. */
  isUntouched(old: Parsed): boolean
  /** Whether all that it rests on had been read before. */
  isStale(fresh: Parsed): boolean
}

const MAX_OBSERVATIONS = 150
const MAX_SEEN = 1000

export function digestOf({ text }: Excerpt): string {
  return createHash('sha256').update(text).digest('base64url').slice(0, 16)
}

/** What a check found that the earlier ones did not, and the baseline for the next. */
export function compare(before: Baseline, now: Baseline): { changes: Changes; next: Baseline } {
  const isAmong =
    (seen: string[]) =>
    ({ observation }: Parsed) =>
      observation.excerpts.every((excerpt) => seen.includes(digestOf(excerpt)))
  const sides: Sides = {
    old: before.observations.map(parse),
    fresh: once(now.observations.map(parse)),
    isQuoted: now.mode === 'quotes-only',
    isUntouched: isAmong(now.seen),
    isStale: isAmong(before.seen),
  }
  const changed = sides.fresh.flatMap((fresh) => changeIn(fresh, sides) ?? [])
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
function once(all: Parsed[]): Parsed[] {
  const repeats = (one: Parsed, earlier: Parsed): boolean =>
    shareSource(one, earlier) &&
    areTwins(one, earlier) &&
    one.quantities.every((quantity) => holds(earlier, quantity))
  return all.filter((one, index) => !all.slice(0, index).some((earlier) => repeats(one, earlier)))
}

/** A value is replaced only if its passage is gone. While both stand, sources merely disagree. */
function changeIn(fresh: Parsed, sides: Sides): Changes['changed'][number] | undefined {
  const novel = novelIn(fresh, sides)
  const rivals = [areTwins, areNearTwins].flatMap((are) =>
    sides.old.filter((old) => are(old, fresh)),
  )
  for (const old of rivals.filter((rival) => !sides.isUntouched(rival))) {
    // A source that revises its own figure has changed, whatever the others still say.
    const isRevision = shareSource(old, fresh)
    const standing = sides.fresh.filter(
      (other) =>
        other === fresh || (areTwins(old, other) && (!isRevision || shareSource(other, fresh))),
    )
    const gone = old.quantities.filter(
      (quantity) =>
        novel.some((one) => isSameKind(one, quantity)) &&
        !standing.some((one) => holds(one, quantity)),
    )
    const was = gone.map(({ text }) => text).join('; ')
    if (was) return { before: old.observation, after: fresh.observation, was }
  }
  return undefined
}

/** Its figures that were not known. Where it has a twin, no other observation can vouch for one. */
function novelIn(fresh: Parsed, { old, fresh: all }: Sides): Quantity[] {
  const twins = old.filter((one) => areTwins(one, fresh))
  const isAnotherRow = (one: Parsed): boolean =>
    areSiblings(one, fresh) && all.some((other) => areTwins(one, other))
  const kin =
    twins.length > 0 ? twins : old.filter((one) => areKin(one, fresh) && !isAnotherRow(one))
  return fresh.quantities.filter((quantity) => !kin.some((one) => holds(one, quantity)))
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
  const kin = fresh.filter((one) => areKin(old, one))
  return old.quantities.every((quantity) => kin.some((one) => holds(one, quantity)))
}

function isMissing(old: Parsed, { fresh, isUntouched }: Sides): boolean {
  const related = fresh.filter((one) => shareSource(old, one))
  const isEchoed = old.quantities.some((quantity) => related.some((one) => holds(one, quantity)))
  return !old.observation.isMissing && !isUntouched(old) && !isEchoed
}
