import { ascending } from '../../lib/text.ts'
import type { ChangedClaim, LastCheck, Revision } from '../../report/correction.ts'
import type { Line } from '../../report/report.ts'

/** It has no `from` if the source had lost it when that was last said. */
export type Movement = Omit<Revision, 'from'> & { from?: string }

export type Standing = 'holds' | 'changed' | 'unclear'

/** What a thread has yet to be told of one claim. */
export interface News {
  line: Line
  /** As the report or the last correction had it. */
  said: string
  now: string | undefined
  movements: Movement[]
  standing: Standing
}

/** Measured from what was last told. A judgement is news only as it loses or regains its basis. */
export function newsOf(lines: Line[], told: ChangedClaim[], { changed, near }: LastCheck): News[] {
  return ascending([...told, ...changed].map(({ index }) => index)).flatMap((index) => {
    const line = lines[index]
    const [before, after] = [told, changed].map((all) => all.find((one) => one.index === index))
    if (!line) return []
    const { moved, undone } = between(before?.revisions ?? [], after?.revisions ?? [])
    // A rounded claim and an exact one may rest on one cell, and only one of them be changed.
    const movements = [
      ...moved.map(({ old, one }) => {
        const last = old ?? ofSameCell(told, one)
        return last && (old || last.to !== one.to) ? { ...one, from: last.to } : one
      }),
      // A claim that is still changed has its figures to show.
      ...undone
        .filter((one) => !one.isUnclear || !after)
        .map((one) => {
          const original = near.includes(index) && !one.isUnclear ? `≈ ${one.from}` : one.from
          return { ...one, from: one.to, to: (ofSameCell(changed, one) ?? { to: original }).to }
        }),
    ].filter(({ from, to }) => line.kind !== 'judgement' && from !== to)
    const standing = standingOf(after)
    if (standing === standingOf(before) && movements.length === 0) return []
    const said = before?.now ?? line.text
    return { line, said, now: after ? after.now : line.text, movements, standing }
  })
}

export function standingOf(claim: ChangedClaim | undefined): Standing {
  if (!claim) return 'holds'
  return claim.revisions.every(({ isUnclear }) => isUnclear) ? 'unclear' : 'changed'
}

/** Pairs each revision of a claim with what was last told of it. */
function between(
  before: Revision[],
  after: Revision[],
): { moved: { one: Revision; old: Revision | undefined }[]; undone: Revision[] } {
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

function ofSameCell(claims: ChangedClaim[], one: Revision): Revision | undefined {
  const all = claims.flatMap(({ revisions }) => revisions)
  return one.source && !one.isUnclear
    ? all.find((other) => isOfSame(one, other) && other.label === one.label)
    : undefined
}

export function isOfSame(one: Revision, other: Revision): boolean {
  return one.from === other.from && one.source?.location === other.source?.location
}
