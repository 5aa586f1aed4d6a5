import type { Language } from '../../i18n/language.ts'
import { messages } from '../../i18n/messages.ts'
import { unique, uniqueBy } from '../../lib/text.ts'
import type { Change } from '../../report/correction.ts'
import type { Edit } from '../../report/edits.ts'
import type { Evidence } from '../../report/figures/evidence.ts'
import type { Found } from '../../report/figures/outcome.ts'
import type { Words } from '../../report/figures/words.ts'
import { digestOfClaim } from '../../report/text/outcome-json.ts'
import type { Levels } from './restate.ts'
import type { SavedClaim } from './saved.ts'

// The verdicts on the places that a claim cites make those on its parts, and those make the claim's own.

/** Why a claim cannot be checked. Only `unreachable` and `over-limit` may end while the source stays as it is. */
type Obstacle =
  /** It did not answer, or could not be read, or not the part that is cited. */
  | 'unreachable'
  /** The file or the page is not there any more. */
  | 'gone'
  /** It cannot be asked for again, as a message cannot. */
  | 'unrepeatable'
  /** It was read, and code cannot tell what has become of the cited place. */
  | 'unclear'
  /** The claim is not the one that was saved. */
  | 'edited'
  /** The replay had spent its time, or its runs of queries. */
  | 'over-limit'

export interface Uncheckable {
  type: 'uncheckable'
  obstacle: Obstacle
  reason: string
  /** What has surely changed, though code cannot judge it: a cited sentence's words, or a cited row's rank. */
  unjudged?: Change[]
}

/** What has become of one cell, figure or sentence of a quote. */
export type PlaceVerdict =
  | Uncheckable
  | (Surroundings & { type: 'holds' })
  /** `value` is set if nothing but its size differs, so that a claim can be written with it. */
  | (Surroundings & { type: 'changed'; change: Change; value?: Levels })

interface Surroundings {
  /** Today's table or passage around it. The figure check reads one array only once. */
  around?: readonly Evidence[]
  now?: Found
  /** The words that it stood under, and no longer does. */
  lostWords?: Words
}

/** What a replay makes of one part of a claim: a figure, a calculation, or a sentence that it rests on. */
export type Verdict =
  | Uncheckable
  | {
      type: 'holds'
      remark?: string
      near?: Change[]
      isUnchecked?: true
      around?: readonly Evidence[]
    }
  /** `edits` would make the claim true again, if code can write them. */
  | {
      type: 'changed'
      changes: Change[]
      reasons: string[]
      edits?: Edit[]
      around?: readonly Evidence[]
    }

/** What has become of one claim of a saved report. `reason` is a sentence in the report's language. */
export type Replayed = {
  text: string
  shownIn?: SavedClaim['shownIn']
  reason: string
  /** Its revised figures that alter nothing at its precision. */
  near?: Change[]
} /** `hasRemarks` is set if its reason says more than that. */ & (
  | { status: 'holds'; hasRemarks?: true }
  /** `now` is the claim with today's figures, where code can write it. A judgement changes with its basis. */
  | { status: 'changed'; changes: Change[]; now?: string }
  | ({ status: 'uncheckable' } & Pick<Uncheckable, 'obstacle' | 'unjudged'>)
)

const MAX_REASONS = 5

/** Where several places could be the cited one, it does not matter which if they all fared alike. */
export function agreedOn([first, ...rest]: PlaceVerdict[]): PlaceVerdict | undefined {
  const outcomeOf = (verdict: PlaceVerdict): string =>
    verdict.type === 'changed' ? `to ${verdict.change.to}` : verdict.type
  return first && rest.every((verdict) => outcomeOf(verdict) === outcomeOf(first))
    ? first
    : undefined
}

export function unclear(reason: string): Uncheckable {
  return { type: 'uncheckable', obstacle: 'unclear', reason }
}

export function overLimit(reason: string): Uncheckable {
  return { type: 'uncheckable', obstacle: 'over-limit', reason }
}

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
export function perhaps({ reasons }: { reasons: string[] }, language: Language): Uncheckable {
  return unclear(messages[language].replay.perhaps(reasons.join(' ')))
}

function changeText({ label, from, to }: Change, language: Language): string {
  const words = messages[language].replay
  return to === undefined ? words.lost(label, from) : words.revised(label, from, to)
}

export function slight(changes: Change[], language: Language): Verdict & { type: 'holds' } {
  const words = messages[language].replay
  const remark = changes.map(({ label, from, to = '' }) => words.slight(label, from, to)).join(' ')
  return { type: 'holds', remark, near: changes }
}

/** The worst of the verdicts on its parts. */
export function concluded(
  saved: SavedClaim,
  verdicts: Verdict[],
  language: Language,
  stands = messages[language].replay.stands,
): Replayed {
  const words = messages[language]
  const told = (reasons: string[]): string => {
    const all = unique(reasons.filter(Boolean))
    const more =
      all.length > MAX_REASONS ? [`(${words.caveat.andMore(all.length - MAX_REASONS)})`] : []
    return [...all.slice(0, MAX_REASONS), ...more].join(' ')
  }
  const near = distinct(verdicts.flatMap((one) => (one.type === 'holds' ? (one.near ?? []) : [])))
  const { text, shownIn } = saved
  const claim = { text, ...(shownIn && { shownIn }), ...(near.length > 0 && { near }) }
  const moved = verdicts.filter((verdict) => verdict.type === 'changed')
  if (moved.length > 0) {
    const changes = distinct(moved.flatMap((one) => one.changes))
    const reason = told([
      isEdited(saved) ? words.replay.edited : '',
      ...moved.flatMap((one) => one.reasons),
    ])
    return { ...claim, status: 'changed', reason, changes }
  }
  if (isEdited(saved))
    return { ...claim, status: 'uncheckable', reason: words.replay.edited, obstacle: 'edited' }
  const uncheckable = verdicts.filter((verdict) => verdict.type === 'uncheckable')
  const first = uncheckable.find(({ obstacle }) => obstacle === 'unreachable') ?? uncheckable[0]
  const unjudged = distinct(uncheckable.flatMap((one) => one.unjudged ?? []))
  if (first)
    return {
      ...claim,
      status: 'uncheckable',
      reason: told(uncheckable.map(({ reason }) => reason)),
      obstacle: first.obstacle,
      ...(unjudged.length > 0 && { unjudged }),
    }
  const remarks = verdicts.flatMap((verdict) =>
    verdict.type === 'holds' ? (verdict.remark ?? []) : [],
  )
  const reason = told([stands, ...remarks])
  return { ...claim, status: 'holds', reason, ...(remarks.length > 0 && { hasRemarks: true }) }
}

function distinct(changes: Change[]): Change[] {
  return uniqueBy(changes, (one) => JSON.stringify(one))
}

/** What differs in a claim's sources, whether or not code can judge it. */
export function changesOf(replayed: Replayed): Change[] {
  if (replayed.status === 'holds') return []
  return replayed.status === 'changed'
    ? replayed.changes
    : (replayed.unjudged ?? []).map((one) => ({ ...one, isUnclear: true }))
}

export function isEdited(saved: SavedClaim): boolean {
  return saved.digest !== undefined && saved.digest !== digestOfClaim(saved)
}
