import type { Language } from '../../i18n/language.ts'
import { messages } from '../../i18n/messages.ts'
import { unique, uniqueBy } from '../../lib/text.ts'
import type { Edit } from '../../report/edits.ts'
import type { Evidence } from '../../report/figures/evidence.ts'
import { digestOfClaim } from '../../report/text/outcome-json.ts'
import { type Unknown, unclear } from './fate.ts'
import type { SavedClaim } from './saved.ts'
import type { Change, Replayed } from './types.ts'

/** What a replay makes of one part of a claim: a figure, a calculation, or a sentence that it rests on. */
export type Verdict =
  | Unknown
  | { type: 'holds'; remark?: string; isUnchecked?: true; around?: readonly Evidence[] }
  /** `edits` would make the claim true again, if code can write them. */
  | {
      type: 'changed'
      changes: Change[]
      reasons: string[]
      edits?: Edit[]
      around?: readonly Evidence[]
    }

const MAX_REASONS = 5

export function changed(
  changes: Change[],
  language: Language,
  edits?: Edit[],
): Verdict & { type: 'changed' } {
  return {
    type: 'changed',
    changes,
    reasons: changes.map((one) => changeText(one, language)),
    edits,
  }
}

/** For inputs that give nothing now, as a growth from zero does. */
export function withoutResult(changes: Change[], from: string, language: Language): Verdict {
  const words = messages[language].replay
  const { reasons } = changed(changes, language)
  return {
    type: 'changed',
    changes: [...changes, { label: words.result, from }],
    reasons: [...reasons, words.noResult(from)],
  }
}

/** For a change in a place that the claim may not rest on. */
export function perhaps({ reasons }: { reasons: string[] }, language: Language): Unknown {
  return unclear(messages[language].replay.perhaps(reasons.join(' ')))
}

function changeText({ label, from, to }: Change, language: Language): string {
  const words = messages[language].replay
  return to === undefined ? words.lost(label, from) : words.revised(label, from, to)
}

export function slight(changes: Change[], language: Language): Verdict & { type: 'holds' } {
  const words = messages[language].replay
  const remark = changes.map(({ label, from, to = '' }) => words.slight(label, from, to)).join(' ')
  return { type: 'holds', remark }
}

/** The worst of the verdicts on its parts. */
export function concluded(
  saved: SavedClaim,
  verdicts: Verdict[],
  language: Language,
  stands = messages[language].replay.stands,
): Replayed {
  const { text } = saved
  const words = messages[language]
  const told = (reasons: string[]): string => {
    const all = unique(reasons.filter(Boolean))
    const more =
      all.length > MAX_REASONS ? [`(${words.caveat.andMore(all.length - MAX_REASONS)})`] : []
    return [...all.slice(0, MAX_REASONS), ...more].join(' ')
  }
  const moved = verdicts.filter((verdict) => verdict.type === 'changed')
  if (moved.length > 0) {
    const changes = uniqueBy(
      moved.flatMap((one) => one.changes),
      (one) => JSON.stringify(one),
    )
    const reason = told([
      isEdited(saved) ? words.replay.edited : '',
      ...moved.flatMap((one) => one.reasons),
    ])
    return { text, status: 'changed', reason, changes }
  }
  if (isEdited(saved))
    return { text, status: 'uncheckable', reason: words.replay.edited, obstacle: 'edited' }
  const unknown = verdicts.filter((verdict) => verdict.type === 'unknown')
  const first = unknown.find(({ obstacle }) => obstacle === 'unreachable') ?? unknown[0]
  if (first)
    return {
      text,
      status: 'uncheckable',
      reason: told(unknown.map(({ reason }) => reason)),
      obstacle: first.obstacle,
    }
  const remarks = verdicts.flatMap((verdict) =>
    verdict.type === 'holds' ? (verdict.remark ?? []) : [],
  )
  return { text, status: 'holds', reason: told([stands, ...remarks]) }
}

export function isEdited(saved: SavedClaim): boolean {
  return saved.digest !== undefined && saved.digest !== digestOfClaim(saved)
}
