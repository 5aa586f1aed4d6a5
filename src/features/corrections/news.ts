import { ascending } from '../../lib/text.ts'
import type { ChangedClaim, Revision } from '../../report/correction.ts'
import type { Line } from '../../report/report.ts'

/** It has no `from` if the source had lost it when that was last said. */
export type Movement = Omit<Revision, 'from'> & { from?: string }

/** What a thread has yet to be told of one claim. */
export interface News {
  line: Line
  /** As the report or the last correction had it. */
  said: string
  now: string | undefined
  movements: Movement[]
  /** Whether it holds again as it was first written. */
  isRestored: boolean
}

/** Measured from what was last told. A judgement is news only as it loses or regains its basis. */
export function newsOf(lines: Line[], told: ChangedClaim[], found: ChangedClaim[]): News[] {
  return ascending([...told, ...found].map(({ index }) => index)).flatMap((index) => {
    const line = lines[index]
    const [before, after] = [told, found].map((all) => all.find((one) => one.index === index))
    if (!line) return []
    const isJudgement = line.kind === 'judgement'
    const movements = isJudgement ? [] : between(before?.revisions ?? [], after?.revisions ?? [])
    if (before && after && movements.length === 0) return []
    const said = before?.now ?? line.text
    return { line, said, now: after ? after.now : line.text, movements, isRestored: !after }
  })
}

function between(before: Revision[], after: Revision[]): Movement[] {
  const undone = new Set(before)
  const moved = after.map((one): Movement => {
    const alike = [...undone].filter((old) => isOfSame(old, one))
    // Its label changes when its row is renamed, or its sentence moves to another page.
    const old = alike.find(({ label }) => label === one.label) ?? alike[0]
    if (old) undone.delete(old)
    return old ? { ...one, from: old.to } : one
  })
  const reverted = [...undone].map((one) => ({ ...one, from: one.to, to: one.from }))
  return [...moved, ...reverted].filter(({ from, to }) => from !== to)
}

export function isOfSame(one: Revision, other: Revision): boolean {
  return one.from === other.from && one.source?.location === other.source?.location
}
