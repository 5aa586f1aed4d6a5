import type { Db } from '../../db/schema.ts'
import type { StoredEvent } from '../../db/tables/events.ts'
import { findSubject } from '../../db/tables/subjects.ts'
import type { Watch } from '../../db/tables/watches.ts'
import type { Messages } from '../../i18n/en.ts'
import type { RunError } from '../../i18n/messages.ts'
import { inGroups } from '../../lib/text.ts'
import { type NamedLog, numbered } from '../../report/shown-log.ts'
import type { EvidenceGroup, Source } from '../../report/source.ts'
import { distinctLogs, jobsWithLogs, mayImprove } from './examiner.ts'
import type { Examination, FailedJob, RunEvent } from './payloads.ts'

// Code picks what a diagnosis reads: that is bounded, costs no model call, and a log cannot steer
// it out of the repository.

// What a failed run's jobs and logs add to its evidence.

const LINES_IN_PASSAGE = 20
const MAX_JOBS_NAMED = 6

export function jobLines({ jobs }: Examination, words: Messages): string[] {
  const rest = jobs.length - MAX_JOBS_NAMED
  const named = jobs
    .slice(0, MAX_JOBS_NAMED)
    .map((job) => words.event.jobFailed(nameOf(job, words)))
  return rest > 0 ? [...named, words.caveat.andMore(rest)] : named
}

function nameOf({ name, step }: FailedJob, words: Messages): string {
  return words.event.job(name, step)
}

export function logEvidence(found: Examination, run: Source, words: Messages): EvidenceGroup[] {
  return distinctLogs(found).map((job) => {
    const title = words.event.logOf(nameOf(job, words))
    const source = { ...run, title, location: job.url ?? run.location }
    const passages = inGroups(job.log.lines, LINES_IN_PASSAGE)
    return {
      label: title,
      excerpts: passages.map((lines) => ({ source, text: numbered(lines).join('\n') })),
    }
  })
}

export function firstLog(found: Examination, words: Messages): NamedLog | undefined {
  const [job] = jobsWithLogs(found)
  if (!job) return undefined
  return { ...job.log, heading: { text: words.event.logOf(nameOf(job, words)), url: job.url } }
}

/** The failed jobs, unless the log's heading names the only one, and why a log is missing. */
export function logCaveats(found: Examination, words: Messages): string[] {
  const { jobs, providerError } = found
  const why = providerError ?? jobs.find((job) => job.providerError)?.providerError
  const isNamed = jobs.length === jobsWithLogs(found).length && jobs.length < 2
  return [
    ...(isNamed ? [] : [jobLines(found, words).join(' · ')]),
    ...(why ? [words.caveat.noLog(words.providerError[why])] : []),
  ]
}

/** Why a failure is not worth a model's call, if it is not. */
export async function whyNeedless(
  db: Db,
  watch: Watch,
  stored: StoredEvent & { event: RunEvent },
  found: Examination,
): Promise<RunError | undefined> {
  if (found.jobs.length === 0 && !found.providerError) return 'no-job'
  if (jobsWithLogs(found).length === 0) return mayImprove(found) ? 'log-down' : 'no-log'
  return (await isSuperseded(db, watch, stored)) ? 'superseded' : undefined
}

/** Its pipeline has since passed, or failed in another way. A repeat supersedes nothing. */
async function isSuperseded(db: Db, watch: Watch, { id, event }: StoredEvent): Promise<boolean> {
  const subject = await findSubject(db, watch.id, event.subject)
  return subject !== undefined && subject.subjectState.cards.at(-1)?.eventId !== id
}
