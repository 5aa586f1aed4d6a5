import { startUp } from '../closers.ts'
import { type Config, loadEnvironment, readConfig } from '../config.ts'
import { openDatabase } from '../db/database.ts'
import { askOwner } from '../db/embedded.ts'
import { UsageError } from '../errors.ts'
import { createPlainLog } from '../log.ts'
import type { RunDetails, RunSummary } from '../runs/details.ts'
import { runLines, transcriptLines, workerLines } from '../runs/details-text.ts'
import { answerInquiry, RECENT_RUNS, type RunsAnswer } from '../runs/inquiry.ts'
import { clip, oneLine } from '../text.ts'

const MAX_TOPIC_CHARACTERS = 60

export async function runs(id: string | undefined, { json }: { json?: boolean }): Promise<void> {
  const answer: RunsAnswer = JSON.parse(
    await inquire(readConfig(loadEnvironment()), id || RECENT_RUNS),
  )
  if (!answer) throw new UsageError(`There is no run ${id}. riset runs lists the recent ones.`)
  if (json) console.log(JSON.stringify(answer, null, 2))
  else console.log(Array.isArray(answer) ? listing(answer) : description(answer))
}

/** The embedded database is never opened twice, so whichever process has it is asked instead. */
async function inquire({ storage, logLevel }: Config, question: string): Promise<string> {
  const answered =
    storage.type === 'embedded' ? await askOwner(storage.folder, question) : undefined
  if (answered === '') throw new Error('The process that has the database is starting. Try again.')
  if (answered) return answered
  const log = createPlainLog(logLevel ?? 'warn')
  const { db, close } = await startUp((closers) =>
    openDatabase(storage, { role: 'visitor' }, closers, log),
  )
  return answerInquiry(db, question).finally(close)
}

function listing(summaries: RunSummary[]): string {
  const lines = summaries.map(({ id, createdAt, state, kind, topic }) =>
    [
      id,
      createdAt.slice(0, 16),
      state.padEnd(7),
      kind.padEnd(6),
      clip(oneLine(topic), MAX_TOPIC_CHARACTERS),
    ].join('  '),
  )
  return lines.join('\n') || 'There are no runs yet.'
}

function description(run: RunDetails): string {
  const workers = run.workers.map((worker) => {
    const [heading] = workerLines(worker, run.language)
    return [heading, ...transcriptLines(worker, run.language).map((line) => `  ${line}`)].join('\n')
  })
  return [runLines(run).join('\n'), ...workers].join('\n\n')
}
