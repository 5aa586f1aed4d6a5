import type { Card, Subject, SubjectState } from '../../db/tables/subjects.ts'
import type { CardState, Trigger } from '../provider.ts'
import { isBugByLabels, isBugLabel } from './bug-report.ts'
import { asksForLabel, isWantedOnlyIfBug } from './matching.ts'
import type { RepositoryOptions } from './options.ts'
import type { RepositoryEvent, RunEvent } from './payloads.ts'
import type { SharedCard } from './shared-cards.ts'

// What a watch does about an event. Code decides this, and nothing here writes.

export type CardUpdate = 'again' | 'fixed' | 'flaky' | 'changed'

interface Reaction {
  /** Whether the event now says how its subject stands. */
  isLatest: boolean
  subjectState: SubjectState
  updates: { card: Card; cardUpdate: CardUpdate }[]
  trigger?: Trigger
}

interface Situation {
  watchOptions: RepositoryOptions
  subject: Subject<RepositoryEvent> | undefined
  isOnlyFlakes(): Promise<boolean>
  isWanted(): Promise<boolean>
  /** Whether the event is the failure that a card shows. */
  repeats(card: Card): Promise<boolean>
  sharedCard(run: RunEvent): Promise<SharedCard | undefined>
  /** Whether a card stands for another failure too, which this pass does not end. */
  isStillFailing(passed: RunEvent, card: Card): Promise<boolean>
}

/** Each new failure is compared with these, so their number is bounded. */
const MAX_OPEN_FAILURES = 10

export async function reactTo(event: RepositoryEvent, situation: Situation): Promise<Reaction> {
  const { subject } = situation
  const subjectState = subject?.subjectState ?? { cards: [], announced: [] }
  const none = { isLatest: false, subjectState, updates: [] }
  return event.type === 'run' ? toRun(event, situation, none) : toOther(event, situation, none)
}

async function toRun(run: RunEvent, situation: Situation, none: Reaction): Promise<Reaction> {
  const last = situation.subject?.event.type === 'run' ? situation.subject.event : undefined
  if (run.change === 'cancelled' || (last && !isLater(run, last))) return none
  if (run.change === 'failed') return toFailure(run, situation, { ...none, isLatest: true })

  const isSameCommit = (commit: string | undefined): boolean => !!commit && commit === run.commit
  // One commit can be built for a push and for a pull request. One passing does not mend the other.
  if (last?.change === 'failed' && isSameCommit(last.commit) && !run.isRerun) return none
  const updates: Reaction['updates'] = []
  for (const card of none.subjectState.cards) {
    if (await situation.isStillFailing(run, card)) continue
    updates.push({ card, cardUpdate: isSameCommit(card.commit) ? 'flaky' : 'fixed' })
  }
  return { ...none, isLatest: true, subjectState: { ...none.subjectState, cards: [] }, updates }
}

async function toFailure(run: RunEvent, situation: Situation, kept: Reaction): Promise<Reaction> {
  if (!(await situation.isWanted())) return kept
  const cards = kept.subjectState.cards.slice(-MAX_OPEN_FAILURES)
  for (const open of cards.toReversed()) {
    if (!(await situation.repeats(open))) continue
    const card = { ...open, times: open.times + 1, commit: run.commit }
    const subjectState = {
      ...kept.subjectState,
      cards: kept.subjectState.cards.map((one) => (one === open ? card : one)),
    }
    return { ...kept, subjectState, updates: [{ card, cardUpdate: 'again' }] }
  }
  const shared = await situation.sharedCard(run)
  if (shared) {
    const subjectState = { ...kept.subjectState, cards: [...kept.subjectState.cards, shared.card] }
    if (!shared.tellsMore) return { ...kept, subjectState }
    // A run that is not separate goes to the thread of its subject's first card.
    if (cards.length === 0) return { ...kept, subjectState, trigger: { kind: 'diagnosis' } }
  }
  if (await situation.isOnlyFlakes()) return kept
  return { ...kept, trigger: { kind: 'diagnosis', isSeparate: true, commit: run.commit } }
}

export function isLater({ order: [number, attempt], at }: RunEvent, other: RunEvent): boolean {
  const { order } = other
  return (number - order[0] || attempt - order[1] || Date.parse(at) - Date.parse(other.at)) > 0
}

async function toOther(
  event: RepositoryEvent,
  situation: Situation,
  none: Reaction,
): Promise<Reaction> {
  const { watchOptions, subject } = situation
  const { cards, announced } = none.subjectState
  const isOpening = event.change === 'opened' || event.change === 'labeled'
  const isLatest = !subject || (!isOpening && supersedes(event, subject.event))
  const isStale = isOpening ? subject && hasEnded(subject.event) : !isLatest
  if (isStale) return none

  const updates = isLatest ? cards.map((card) => ({ card, cardUpdate: 'changed' as const })) : []
  const reaction = { ...none, isLatest, updates }
  const trigger = triggerOf(event, watchOptions)
  if (!trigger) return reaction
  if (isOld(trigger.name, announced) || !(await situation.isWanted())) return reaction
  return { ...reaction, trigger, subjectState: { cards, announced: [...announced, trigger.name] } }
}

/** An opening is no news after anything else, except a held triage, which may have shown nothing. */
function isOld(name: string, announced: string[]): boolean {
  if (name === 'triage') return announced.length > 0
  return name === 'opened' ? announced.some((one) => one !== 'triage') : announced.includes(name)
}

/** A poll reports a reopening whenever the issue is touched, and a merge is final. */
function supersedes(event: RepositoryEvent, last: RepositoryEvent): boolean {
  if (last.change === 'merged' || Date.parse(event.at) < Date.parse(last.at)) return false
  return event.change !== 'reopened' || hasEnded(last)
}

export function hasEnded({ change }: RepositoryEvent): boolean {
  return change === 'closed' || change === 'merged'
}

/** Each `name` is announced once for a subject. */
function triggerOf(
  event: RepositoryEvent,
  watchOptions: RepositoryOptions,
): (Trigger & { name: string }) | undefined {
  const note = { name: event.change, kind: 'note' } as const
  if (watchOptions.only) return hasEnded(event) ? note : undefined
  if (event.type === 'alert') return event.change === 'opened' ? note : undefined
  if (event.type === 'release' || event.change === 'merged') return note
  if (!('isOpen' in event) || !event.isOpen) return undefined

  // An old issue that is merely relabelled is no news, unless the new label makes it so.
  const added = event.added ? [event.added] : []
  const isBug = event.type === 'issue' && isBugByLabels(event)
  const isNew =
    event.change === 'opened' ||
    asksForLabel(watchOptions, added) ||
    (isBug && added.some(isBugLabel))
  if (!isNew) return undefined
  if (isBug) return { name: 'ticket', kind: 'ticket' }
  if (event.type !== 'issue' || isBug === false) return { name: 'opened' }
  const isHeld = isWantedOnlyIfBug(watchOptions, event)
  return { name: isHeld ? 'triage' : 'opened', kind: 'triage', isHeld }
}

/** An open triage may yet find no bug, so a label's run waits behind it, and ends at once if there is a ticket. */
export function covers(
  { kind }: Trigger,
  { eventCard, running }: CardState,
): 'wholly' | 'behind' | undefined {
  if (eventCard?.hasTicket || (kind === 'triage' && !eventCard?.isHeld)) return 'wholly'
  return kind === 'ticket' && running === 'triage' ? 'behind' : undefined
}
