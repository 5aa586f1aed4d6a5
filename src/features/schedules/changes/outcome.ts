import { messages, type RunError } from '../../../i18n/messages.ts'
import { clip } from '../../../lib/text.ts'
import { quotePassages } from '../../../report/assemble.ts'
import { type Baseline, hasNews, type Observation } from '../../../report/baseline.ts'
import { notRead } from '../../../report/omissions.ts'
import type { Conclusion } from '../../../report/report.ts'
import { lacksOnlyFolders, type SkippedFile } from '../../../report/source.ts'
import { conclude, withCaveat } from '../../../research/conclude.ts'
import type { Evidence, Run, RunState } from '../../../research/run.ts'
import type { Comparison } from './compare.ts'
import { leadWith } from './lead.ts'

export interface Compared extends Comparison {
  /** The files that the research itself could not read. */
  skipped: SkippedFile[]
  /** What kept the research from being whole. */
  runError?: RunError
}

const MAX_MISSING_LISTED = 5
const MAX_MISSING_CHARACTERS = 300

/** `write` is called only if there is news. Research with a hole in it never says that there is none. */
export async function outcomeOf(
  run: Run,
  compared: Compared,
  write: () => Promise<Conclusion>,
): Promise<Conclusion> {
  const conclusion = await conclusionOf(run, compared, write)
  const unnamed = lostSources(compared).filter(
    ({ location }) => !conclusion.caveats.some((caveat) => caveat.includes(location)),
  )
  return withCaveat(conclusion, notRead(unnamed, messages[run.verifyContext.language])[0])
}

async function conclusionOf(
  run: Run,
  compared: Compared,
  write: () => Promise<Conclusion>,
): Promise<Conclusion> {
  const { changes, next } = compared
  const words = messages[run.verifyContext.language].changes
  const fault = faultIn(run, compared)
  const restsOnAbsent = next.observations.some(({ excerpts }) =>
    excerpts.some(({ source }) => run.sourcePolicy.isAbsent(source)),
  )
  const hole = fault ?? (restsOnAbsent ? words.unreadable : undefined)
  if (!hasNews(changes)) {
    if (hole) return failedCheck(run, hole, !fault || undefined)
    const missing = changes.missing.slice(0, MAX_MISSING_LISTED).map(describe)
    const more = changes.missing.length - missing.length
    if (more > 0) missing.push(messages[run.verifyContext.language].caveat.andMore(more))
    return { ...conclude(run, { type: 'unchanged', missing }), handover: { baseline: next } }
  }
  const written = orEmptyReport(run, await write())
  if (written.type !== 'report') return written
  const missing = hole ? [] : changes.missing
  const remark = hole ? words.partial(hole) : missing.length > 0 && words.notUntrue
  return {
    ...written,
    report: await leadWith(run, written.report, { ...changes, missing }, compared.movements),
    caveats: [...written.caveats, ...(remark ? [remark] : [])],
    handover: { baseline: hole ? withUntold(next, changes.missing) : next },
  }
}

/** That a known fact is gone is news, even if nothing is left to report. */
function orEmptyReport(run: Run, written: Conclusion): Conclusion {
  if (written.type !== 'no-report' || written.why !== 'nothingFound') return written
  return conclude(run, { type: 'report', report: quotePassages([], run.history.sources) })
}

/** Takes the mark off what was left out of the report as missing, so that a later one can list it. */
function withUntold(baseline: Baseline, missing: Observation[]): Baseline {
  const observations = baseline.observations.map(
    (one) => missing.find(({ text }) => text === one.text) ?? one,
  )
  return { ...baseline, observations }
}

export function failedCheck(run: Run, why: string, isFolderAbsent?: true): Conclusion {
  const caveats = [messages[run.verifyContext.language].changes.because(why)]
  return conclude(run, { type: 'no-report', why: 'checkFailed', isFolderAbsent }, { caveats })
}

/** An absent folder is no fault, and nor is a slice that found nothing in the other places. */
function faultIn(
  { passageStore, verifyContext, slices }: RunState & Evidence,
  compared: Compared,
): string | undefined {
  const words = messages[verifyContext.language]
  const isSearchUp = lacksOnlyFolders(passageStore.places())
  const runError = [
    compared.runError,
    ...(compared.runError ? slices.map((slice) => slice.runError) : []),
  ].find((one) => one && !(isSearchUp && one === 'search-down'))
  if (runError) return words.runError[runError]
  if (passageStore.hasOutage() && !isSearchUp) return words.runError['search-down']
  if (passageStore.places().length === 0) return words.changes.nowhere
  return lostSources(compared).length > 0 ? words.changes.unreadable : undefined
}

/** The unread files that had what was not found again. A row that is hidden now is gone. */
function lostSources({ changes, skipped }: Compared): SkippedFile[] {
  const excerpts = changes.missing.flatMap((observation) => observation.excerpts)
  const locations = new Set(excerpts.map(({ source }) => source.location))
  return skipped.filter(({ location, parts }) => locations.has(location) && !parts)
}

function describe({ text, excerpts }: Observation): string {
  return `${clip(text, MAX_MISSING_CHARACTERS)} (${excerpts[0]?.source.title})`
}
