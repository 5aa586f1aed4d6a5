import { ascending } from '../../lib/text.ts'
import type { Change, ChangedClaim, LastCheck } from '../../report/correction.ts'
import type { Line } from '../../report/report.ts'

export type Standing = 'holds' | 'changed' | 'unclear'

/** What a thread has yet to be told of one claim. */
export interface News {
  line: Line
  /** As it would read now, where that is not as the report has it and code can write it. */
  now: string | undefined
  /** `from` is empty if the source had lost it when that was last said. */
  changes: Change[]
  standing: Standing
}

/** Measured from what was last told. A judgement is news only as it loses or regains its basis. */
export function newsOf(lines: Line[], told: ChangedClaim[], { changed, near }: LastCheck): News[] {
  return ascending([...told, ...changed].map(({ index }) => index)).flatMap((index) => {
    const line = lines[index]
    const [before, after] = [told, changed].map((all) => all.find((one) => one.index === index))
    if (!line) return []
    const { moved, undone } = between(before?.changes ?? [], after?.changes ?? [])
    const slight = near.find((one) => one.index === index)?.changes ?? []
    // A rounded claim and an exact one may rest on one cell, and only one of them be changed.
    const changes = [
      ...moved.map(({ old, one }) => {
        const last = old ?? ofSameCell(told, one)
        return last && (old || last.to !== one.to) ? { ...one, from: last.to ?? '' } : one
      }),
      // A claim that is still changed has its figures to show.
      ...undone
        .filter((one) => !one.isUnclear || !after)
        .map(({ isUnclear: _isUnclear, ...one }) => ({
          ...one,
          from: one.to ?? '',
          to: (ofSameCell(changed, one) ?? { to: restored(one, slight) }).to,
        })),
    ].filter(({ from, to }) => line.kind !== 'judgement' && from !== (to ?? ''))
    const standing = standingOf(after)
    if (standing === standingOf(before) && changes.length === 0) return []
    return { line, now: after?.now, changes, standing }
  })
}

/** What stands in the place of a change that is undone. `slight` are the revisions that its claim's precision hides. */
function restored(undone: Change, slight: Change[]): string {
  if (!undone.source) return slight.length > 0 ? `≈ ${undone.from}` : undone.from
  const own = slight.find((one) => isOfSame(one, undone) && one.label === undone.label)
  return own?.to ?? undone.from
}

export function standingOf(claim: ChangedClaim | undefined): Standing {
  if (!claim) return 'holds'
  return claim.changes.every(({ isUnclear }) => isUnclear) ? 'unclear' : 'changed'
}

/** Pairs each revision of a claim with what was last told of it. */
function between(
  before: Change[],
  after: Change[],
): { moved: { one: Change; old: Change | undefined }[]; undone: Change[] } {
  const undone = new Set(before)
  const moved = after.map((one) => {
    const alike = [...undone].filter((old) => isOfSame(old, one))
    // Its label changes when its row is renamed, or its sentence moves to another page.
    const old = alike.find(({ label }) => label === one.label) ?? alike[0]
    if (old) undone.delete(old)
    return { one, old }
  })
  return { moved, undone: [...undone] }
}

function ofSameCell(claims: ChangedClaim[], one: Change): Change | undefined {
  const all = claims.flatMap(({ changes }) => changes)
  return one.source && !one.isUnclear
    ? all.find((other) => isOfSame(one, other) && other.label === one.label)
    : undefined
}

export function isOfSame(one: Change, other: Change): boolean {
  return one.from === other.from && one.source?.location === other.source?.location
}
