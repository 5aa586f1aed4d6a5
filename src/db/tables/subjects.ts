import { sql } from 'kysely'
import type { Envelope } from '../../report/event.ts'
import type { Json } from '../json.ts'
import type { Db } from '../schema.ts'

/** A thread in which a subject is shown. */
export interface Card {
  threadId: string
  /** The event that opened it. */
  eventId: string
  /** For a failure: how often it has happened, and the commit of the last time. */
  times: number
  commit?: string
  /** How often it ended and then began again. */
  recoveries?: number
  /** Whether its provider held it back, until a run has something to say. */
  isHeld?: boolean
}

/** What a watch has done about a subject. */
export interface SubjectState {
  /** An issue has at most one. A pipeline has one for each failure since it last passed. */
  cards: Card[]
  /** The triggers that it has announced, each of which counts once. */
  announced: string[]
  /** The threads of the summary cards that it joined while it was ongoing. */
  summaries?: string[]
}

/** What a watch knows of a pipeline on a branch, an issue, a pull request, a release or an alert. */
export interface Subject<Event extends Envelope = Envelope> {
  /** The event that says how it stands. */
  eventId: string
  event: Event
  subjectState: SubjectState
}

export interface SubjectsTable {
  watchId: string
  key: string
  eventId: string
  subjectState: Json<SubjectState>
}

declare module '../schema.ts' {
  interface Tables {
    subjects: SubjectsTable
  }
}

function selectSubjects(db: Db, watchId: string) {
  return db
    .selectFrom('subjects')
    .innerJoin('events', 'events.id', 'subjects.eventId')
    .select(['eventId', 'event', 'subjectState'])
    .where('watchId', '=', watchId)
}

export function findSubject(db: Db, watchId: string, key: string): Promise<Subject | undefined> {
  return selectSubjects(db, watchId).where('subjects.key', '=', key).executeTakeFirst()
}

/** What is ongoing, urgent first, or the default branch's pipelines with the red ones first, and then whatever changed last. */
export function listSubjects(db: Db, watchId: string, limit: number): Promise<Subject[]> {
  return selectSubjects(db, watchId)
    .orderBy(sql`not event @> '{"isOngoing": true}'`)
    .orderBy(sql`not event @> '{"isOngoing": true, "isUrgent": true}'`)
    .orderBy(sql`event ->> 'on' is distinct from 'default-branch'`)
    .orderBy(sql`not event @> '{"on": "default-branch", "change": "failed"}'`)
    .orderBy('eventId', 'desc')
    .limit(limit)
    .execute()
}

/** How many of a watch's subjects are ongoing, by their title. The commonest come first. */
export function tallyOngoing(db: Db, watchId: string): Promise<{ title: string; count: number }[]> {
  return selectSubjects(db, watchId)
    .clearSelect()
    .select([
      sql<string>`event ->> 'title'`.as('title'),
      sql<number>`count(*)::integer`.as('count'),
    ])
    .where(sql<boolean>`event @> '{"isOngoing": true}'`)
    .groupBy(sql`1`)
    .orderBy(sql`2 desc, 1`)
    .execute()
}

export async function saveSubject(db: Db, watchId: string, subject: Subject): Promise<void> {
  const row = { eventId: subject.eventId, subjectState: JSON.stringify(subject.subjectState) }
  await db
    .insertInto('subjects')
    .values({ ...row, watchId, key: subject.event.subject })
    .onConflict((conflict) => conflict.columns(['watchId', 'key']).doUpdateSet(row))
    .execute()
}
