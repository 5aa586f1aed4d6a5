import { type Conclusion, gapLine, isWritten, type Line, type Result } from '../evidence/report.ts'
import { messages, type Setback } from '../i18n/messages.ts'
import { nameOf } from './progress.ts'
import type { Run } from './run.ts'

const MAX_FILES_NAMED = 5
const SETTLED: Setback[] = [
  'no-model',
  'limit',
  'stopped',
  'superseded',
  'no-job',
  'no-log',
  'known-flake',
]

type Remarks = Partial<Pick<Conclusion, 'caveats' | 'canRetry'>>

/** Adds to a result where the run looked, and what it could not read. */
export function conclude(
  run: Run,
  result: Result,
  { caveats = [], canRetry = false }: Remarks = {},
): Conclusion {
  const { libraryWithheld, seeActivity } = messages[run.grounds.language].caveat
  const hasSearched = run.limits.rounds.length > 0 && ['report', 'no-report'].includes(result.type)
  const withheld = run.thread.isShared && hasSearched ? [libraryWithheld] : []
  const hint = run.state.length > 0 && hasSearched && !isWritten(result) ? [seeActivity] : []
  return {
    ...result,
    canRetry,
    searched: run.reading.places(),
    caveats: [...caveats, ...skippedFiles(run), ...withheld, ...hint],
  }
}

/** "Nothing was found" is said only when every place answered. */
export function nothingFound(run: Run, setback?: Setback): Conclusion {
  const words = messages[run.grounds.language]
  const answered = run.reading.places().length > 0 ? 'nothingFound' : 'nowhereToSearch'
  const why = run.reading.hasOutage() ? 'searchUnavailable' : answered
  const canRetry = why === 'searchUnavailable' || isPassing(setback)
  const caveats = setback ? [words.caveat.wordsOnly(words.setback[setback])] : []
  return conclude(run, { type: 'no-report', why }, { caveats, canRetry })
}

/** Whether the same request could go better another time. */
export function isPassing(setback: Setback | undefined): boolean {
  return setback !== undefined && !SETTLED.includes(setback)
}

export function unfinishedSlices(run: Run): Line[] {
  const { unfinishedSlice } = messages[run.grounds.language].report
  return run.slices
    .filter(({ state }) => state !== 'done')
    .map((slice) => gapLine(unfinishedSlice(nameOf(slice, run.grounds))))
}

function skippedFiles(run: Run): string[] {
  const { caveat, unreadable } = messages[run.grounds.language]
  const skipped = run.reading.skipped()
  if (skipped.length === 0) return []
  const named = skipped
    .slice(0, MAX_FILES_NAMED)
    .map(({ location, cause }) => `${location} (${unreadable[cause]})`)
  const more = skipped.length > named.length ? [caveat.andMore(skipped.length - named.length)] : []
  return [caveat.skippedFiles([...named, ...more].join(', '))]
}
