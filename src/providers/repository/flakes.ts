import { sql } from 'kysely'
import type { Db } from '../../db/schema.ts'
import type { StoredEvent } from '../../db/tables/events.ts'
import type { Subject } from '../../db/tables/subjects.ts'
import { isSameFailure } from '../../documents/logs/symptoms.ts'
import type { Messages } from '../../i18n/en.ts'
import { DAY_MS } from '../../lib/durations.ts'
import { clip, grouped, unique } from '../../lib/text.ts'
import type { LogExcerpt } from '../../report/shown-log.ts'
import { examinationOf, jobsWithLogs, type TimedExaminer } from './examiner.ts'
import type { Examination, RunEvent } from './payloads.ts'
import { isRun } from './payloads.ts'

// A flake failed, and then passed on the same commit. It is a test, or a job's whole failure
// where its log names no test or shows another error too.

interface FlakyRun {
  pipeline: string
  logs: LogExcerpt[]
}

const MEMORY_DAYS = 30
const MAX_FLAKY_RUNS = 200
const MAX_READ_AT_A_PASS = 3
const MAX_LISTED = 5
const MAX_NAME_CHARACTERS = 200

/** Marks the earlier failures of a run's commit, now that it has passed, and reads those that nobody has. */
export async function markFlakes(
  db: Db,
  targetKey: string,
  passed: RunEvent,
  examine: TimedExaminer,
): Promise<void> {
  const marked = await db
    .updateTable('events')
    .set({ isFlaky: true })
    .where((where) => where.and({ targetKey, subject: passed.subject }))
    .where(sql<boolean>`event @> ${JSON.stringify({ change: 'failed', commit: passed.commit })}`)
    .returning(['id', 'examination'])
    .execute()
  const unread = marked.filter(({ examination }) => !examination).slice(-MAX_READ_AT_A_PASS)
  await Promise.all(unread.map(({ id }) => examine(id)))
}

/**
 * Whether nothing but known flakes failed, and none of them for the second time running.
 * `subject` has the pipeline's run before this one. A deployment or a tag that failed has
 * shipped nothing, whatever the cause, so it always counts.
 */
export async function isOnlyFlakes(
  db: Db,
  { id, targetKey, event }: StoredEvent,
  subject: Subject | undefined,
  examine: TimedExaminer,
): Promise<boolean> {
  if (!isRun(event) || event.environment || event.on === 'tag') return false
  const flaky = await listFlakyRuns(db, targetKey)
  const logs = flaky.length > 0 ? allLogsOf(await examine(id)) : undefined
  if (!logs?.every((log) => isKnown(log, event.pipeline, flaky))) return false
  if (subject?.event.change !== 'failed') return true
  const previous = allLogsOf(await examine(subject.eventId))
  return previous?.every((old) => !logs.some((log) => overlaps(log, old))) ?? false
}

/** Whether the same tests failed as in an earlier run, in the same way, once known flakes are set aside. */
export async function repeatsButForFlakes(
  db: Db,
  { id, targetKey }: StoredEvent,
  earlierId: string,
  examine: TimedExaminer,
): Promise<boolean> {
  const known = flakyTestsOf(await listFlakyRuns(db, targetKey))
  if (known.length === 0) return false
  const [logs, earlier] = [allLogsOf(await examine(id)), allLogsOf(await examine(earlierId))]
  if (!logs || !earlier || ![...logs, ...earlier].every(({ tests }) => tests?.isAll)) return false
  const [fewer, more] =
    logs.flatMap(testsOf).length < earlier.flatMap(testsOf).length
      ? [logs, earlier]
      : [earlier, logs]
  const tests = fewer.flatMap(testsOf)
  const added = more.flatMap(testsOf).filter((name) => !tests.includes(name))
  const shown = more.flatMap(({ symptoms }) => symptoms)
  return (
    added.length > 0 &&
    added.every((name) => known.includes(name)) &&
    tests.some((name) => !known.includes(name)) &&
    fewer.every(({ symptoms }) => symptoms.every((symptom) => shown.includes(symptom)))
  )
}

/** Which of a run's failed tests are known flakes, a line each. */
export async function knownFlakeLines(
  db: Db,
  targetKey: string,
  found: Examination,
  words: Messages,
): Promise<string[]> {
  const known = flakyTestsOf(await listFlakyRuns(db, targetKey))
  return unique(jobsWithLogs(found).flatMap(({ log }) => testsOf(log)))
    .filter((name) => known.includes(name))
    .slice(0, MAX_LISTED)
    .map((name) => words.flakes.known(clip(name, MAX_NAME_CHARACTERS)))
}

/** The flakes that failed most often, under a heading. Empty if there are none. */
export async function flakeLines(db: Db, targetKey: string, words: Messages): Promise<string[]> {
  const failures = (await listFlakyRuns(db, targetKey)).flatMap(({ pipeline, logs }) =>
    unique(logs.flatMap((log) => namesOf(log, pipeline))),
  )
  const all = grouped(failures, (name) => name).sort((a, b) => b.length - a.length)
  if (all.length === 0) return []
  const worst = all
    .slice(0, MAX_LISTED)
    .map(([name = '', ...again]) =>
      words.flakes.entry(clip(name, MAX_NAME_CHARACTERS), again.length + 1),
    )
  const rest = all.length - worst.length
  return [
    words.flakes.heading(MEMORY_DAYS),
    ...worst,
    ...(rest > 0 ? [words.caveat.andMore(rest)] : []),
  ]
}

/** Newest first. */
async function listFlakyRuns(db: Db, targetKey: string): Promise<FlakyRun[]> {
  const runs = await db
    .selectFrom('events')
    .selectAll()
    .where((where) => where.and({ targetKey, isFlaky: true }))
    .where('receivedAt', '>', new Date(Date.now() - MEMORY_DAYS * DAY_MS))
    .orderBy('receivedAt', 'desc')
    .limit(MAX_FLAKY_RUNS)
    .execute()
  return runs.flatMap((stored) => {
    const found = examinationOf(stored)
    // A description such as "Your tests failed" fits every failure.
    if (!found || found.gist !== undefined || !isRun(stored.event)) return []
    return { pipeline: stored.event.pipeline, logs: jobsWithLogs(found).map(({ log }) => log) }
  })
}

/** Undefined unless every failed job's log was read, since any other may hold a real failure. */
function allLogsOf(found: Examination | undefined): LogExcerpt[] | undefined {
  const logs = found ? jobsWithLogs(found).map(({ log }) => log) : []
  return logs.length > 0 && logs.length === found?.jobs.length ? logs : undefined
}

function flakyTestsOf(flaky: FlakyRun[]): string[] {
  return flaky.flatMap(({ logs }) => logs.flatMap(testsOf))
}

/** A test is the same wherever it runs. An error is a flake only in the pipeline that got over it. */
function isKnown(log: LogExcerpt, pipeline: string, flaky: FlakyRun[]): boolean {
  const known = flakyTestsOf(flaky)
  if (hasNewSign(log, flaky)) return false
  const areTestsFlaky = testsOf(log).every((name) => known.includes(name))
  if (areTestsFlaky && log.tests?.isAll) return true
  // Release 0.1.0 stored no tests, so there the symptoms decide alone.
  return flaky
    .flatMap((run) => (run.pipeline === pipeline ? run.logs : []))
    .some(
      ({ tests, symptoms }) =>
        isSameFailure(log.symptoms, symptoms) && (!tests || (areTestsFlaky && !tests.isAll)),
    )
}

/** Whatever no flaky run has shown may be another failure, though it stands among a flake's output. */
function hasNewSign(log: LogExcerpt, flaky: FlakyRun[]): boolean {
  const alike = flaky.flatMap(({ logs }) => logs.filter((old) => overlaps(log, old)))
  // Release 0.1.0 stored no signs.
  if (alike.some(({ tests }) => !tests)) return false
  const known = new Set(alike.flatMap(({ tests }) => tests?.signs ?? []))
  return log.tests?.signs?.some((sign) => !known.has(sign)) ?? false
}

function overlaps(log: LogExcerpt, other: LogExcerpt): boolean {
  const sharesTest = testsOf(log).some((name) => testsOf(other).includes(name))
  return sharesTest || isSameFailure(log.symptoms, other.symptoms)
}

function testsOf({ tests }: LogExcerpt): string[] {
  return tests?.names ?? []
}

function namesOf(log: LogExcerpt, pipeline: string): string[] {
  return testsOf(log).length > 0 ? testsOf(log) : [`${pipeline}: ${log.symptoms[0] ?? log.summary}`]
}
