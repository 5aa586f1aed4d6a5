import type { Db } from '../../db/schema.ts'
import { findEvent, type StoredEvent, saveExamination } from '../../db/tables/events.ts'
import { findTarget } from '../../db/tables/watch-targets.ts'
import { isSameFailure } from '../../documents/logs/symptoms.ts'
import { untilAborted } from '../../lib/waiting.ts'
import type { ProviderError } from '../../report/event.ts'
import type { LogExcerpt } from '../../report/shown-log.ts'
import type { Examination, FailedJob } from './payloads.ts'
import { isRun } from './payloads.ts'
import type { RepositoryReader } from './reader.ts'

/** A failed run's jobs and logs. They are read once, however many channels and runs ask. */
export type Examiner = (eventId: string, signal: AbortSignal) => Promise<Examination>

/** Undefined once its time has run out. */
export type TimedExaminer = (eventId: string) => Promise<Examination | undefined>

export interface Comparer {
  repeats: (earlierId: string) => Promise<boolean>
  /** Whether it has a log, where the earlier one had at most a description. */
  tellsMore: (earlierId: string) => Promise<boolean>
}

export type LoggedJob = FailedJob & { log: LogExcerpt }

/** After one of these, reading again may go better. */
const TRANSIENT: (ProviderError | undefined)[] = ['down', 'rate-limited', 'bad-key']

export function examinationOf({ examination }: StoredEvent): Examination | null {
  return examination as Examination | null
}

export function createExaminer(db: Db, reader: RepositoryReader): Examiner {
  const underWay = new Map<string, Promise<Examination>>()

  async function examine(eventId: string, signal: AbortSignal): Promise<Examination> {
    const stored = await findEvent(db, eventId)
    const { event, targetKey } = stored
    const examination = examinationOf(stored)
    if (examination) return examination
    const { details } = await findTarget(db, targetKey)
    const found = isRun(event) && (await reader.examine?.(details, event, signal))
    if (!found) return { jobs: [] }
    if (!mayImprove(found)) await saveExamination(db, eventId, found)
    return found
  }

  return async (eventId, signal) => {
    // Another's reading ends when that one is stopped, which is no reason for this one to end.
    const shared = await underWay.get(eventId)?.catch(() => undefined)
    if (shared) return shared
    const own = examine(eventId, signal).finally(() => underWay.delete(eventId))
    underWay.set(eventId, own)
    return own
  }
}

/** All of its readings share `limitMs`. */
export function examineInTime(
  examine: Examiner,
  limitMs: number,
  signal?: AbortSignal,
): TimedExaminer {
  // Node 20 collects an AbortSignal.timeout that only AbortSignal.any refers to.
  const deadline = AbortSignal.timeout(limitMs)
  const either = signal ? AbortSignal.any([signal, deadline]) : deadline
  return async (id) => {
    try {
      // A reading that someone else began takes no notice of this signal.
      return await untilAborted(examine(id, either), either)
    } catch (error) {
      if (signal?.aborted || !deadline.aborted) throw error
      return undefined
    }
  }
}

/** Compares a failure with earlier ones. Once the time has run out, each answer is no. */
export function compareInTime(read: TimedExaminer, eventId: string): Comparer {
  const by =
    (test: (failure: Examination, earlier: Examination) => boolean) =>
    async (earlierId: string): Promise<boolean> => {
      const [failure, earlier] = [await read(eventId), await read(earlierId)]
      return failure !== undefined && earlier !== undefined && test(failure, earlier)
    }
  return {
    repeats: by((failure, earlier) =>
      failure.gist === undefined ? isSameAs(failure, earlier) : failure.gist === earlier.gist,
    ),
    tellsMore: by((failure, earlier) => hasLog(failure) && !hasLog(earlier)),
  }
}

function hasLog(found: Examination): boolean {
  return found.gist === undefined && jobsWithLogs(found).length > 0
}

export function mayImprove({ jobs, providerError }: Examination): boolean {
  return [providerError, ...jobs.map((job) => job.providerError)].some((one) =>
    TRANSIENT.includes(one),
  )
}

export function jobsWithLogs({ jobs }: Examination): LoggedJob[] {
  return jobs.flatMap(({ log, ...job }) => (log?.lines.length ? { ...job, log } : []))
}

/** Those whose logs show something that no earlier job's does. */
export function distinctLogs(found: Examination): LoggedJob[] {
  return jobsWithLogs(found).filter(
    (job, _, all) => job === all.find(({ log }) => isSameFailure(log.symptoms, job.log.symptoms)),
  )
}

/** Whether a failure shows nothing that an earlier one did not. Logs decide, and failing those, steps. */
function isSameAs(failure: Examination, earlier: Examination): boolean {
  const [logs, earlierLogs] = [jobsWithLogs(failure), jobsWithLogs(earlier)]
  if (logs.length > 0 && earlierLogs.length > 0) {
    return logs.every(({ log }) =>
      earlierLogs.some((old) => isSameFailure(log.symptoms, old.log.symptoms)),
    )
  }
  if (failure.jobs.length === 0) return earlier.jobs.length === 0
  return failure.jobs.every(({ step }) => earlier.jobs.some((old) => old.step === step))
}
