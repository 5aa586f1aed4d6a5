// One failure can be reported as a run, a check, a status and a deployment. Each is a subject of its
// own, and the later ones take the first one's card.

import { sql } from 'kysely'
import type { Db } from '../../db/schema.ts'
import type { Card, SubjectState } from '../../db/tables/subjects.ts'
import type { Comparer } from './examiner.ts'
import type { RunEvent } from './payloads.ts'
import { refOf } from './run-ref.ts'

export interface SharedCard {
  /** As this subject is to keep it. */
  card: Card
  /** Whether this report has the first log of the failure, and so is worth a diagnosis. */
  tellsMore: boolean
}

/** The open card that another report of this failure has. */
export async function findSharedCard(
  db: Db,
  watchId: string,
  { id, event: run }: { id: string; event: RunEvent },
  comparer: Comparer,
): Promise<SharedCard | undefined> {
  const { commit } = run
  if (!commit) return undefined
  const cards: Card[] = []
  for (const { event, subjectState } of await othersWith(db, watchId, run, { commit })) {
    const card = subjectState.cards.findLast((one) => one.commit === commit)
    if (!card || !shareOrigin(event, run)) continue
    // Two checks of one CI are two failures, unless they show the same, as a matrix's jobs do.
    // Nor may a description that is the same every time hide a failure that is new.
    const isEvident =
      refOf(event).kind !== refOf(run).kind && (card.times === 1 || !event.description)
    if (isEvident || (await comparer.repeats(card.eventId))) cards.push(card)
  }
  if (!cards[0]) return undefined
  const tellsMore = (
    await Promise.all(cards.map(({ eventId }) => comparer.tellsMore(eventId)))
  ).every(Boolean)
  // Its next failure is compared with this report, since another route words it differently.
  return { card: { ...cards[0], eventId: id }, tellsMore }
}

/** Whether a card also stands for another report, which has not passed yet. */
export async function isStillFailing(
  db: Db,
  watchId: string,
  passed: RunEvent,
  { threadId }: Card,
): Promise<boolean> {
  return (await othersWith(db, watchId, passed, { threadId })).length > 0
}

function othersWith(
  db: Db,
  watchId: string,
  { subject }: RunEvent,
  card: Partial<Card>,
): Promise<{ event: RunEvent; subjectState: SubjectState }[]> {
  return db
    .selectFrom('subjects')
    .innerJoin('events', 'events.id', 'subjects.eventId')
    .select([sql<RunEvent>`event`.as('event'), 'subjectState'])
    .where('watchId', '=', watchId)
    .where('subjects.key', '!=', subject)
    .where(sql<boolean>`event ->> 'type' = 'run'`)
    .where(sql<boolean>`${sql.ref('subjectState')} @> ${JSON.stringify({ cards: [card] })}`)
    .orderBy('eventId')
    .execute()
}

/** An app that deploys also runs checks, so only a run ties a deployment to another report. */
function shareOrigin(one: RunEvent, other: RunEvent): boolean {
  const shared = originsOf(one).filter((origin) => originsOf(other).includes(origin))
  const hasDeployment = Boolean(one.environment || other.environment)
  return shared.some((origin) => !hasDeployment || origin.startsWith('run:'))
}

/** A run or a suite is itself the origin of what it reports, in any attempt. */
function originsOf(run: RunEvent): string[] {
  const { origins = [] } = run
  const { kind, id } = refOf(run)
  return kind ? [`${kind}:${id}`, ...origins] : origins
}
