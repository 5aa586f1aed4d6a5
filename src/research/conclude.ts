import { omissionsOf } from '../documents/document.ts'
import type { Messages } from '../i18n/en.ts'
import { messages, type RunError } from '../i18n/messages.ts'
import { unique } from '../lib/text.ts'
import { historyText } from '../report/channel-history.ts'
import { linesOf } from '../report/draft.ts'
import { ambiguitiesIn, fileDatesIn, notRead, omissionsBehind } from '../report/omissions.ts'
import { type Conclusion, gapLine, isWritten, type Line, type Result } from '../report/report.ts'
import { isOnlyThread, NO_WEB, reaches, type Scope } from '../report/scope.ts'
import {
  type Area,
  type Excerpt,
  lacksOnlyFolders,
  type SkippedFile,
  sourcesOf,
} from '../report/source.ts'
import { nameOf } from './progress.ts'
import type { Evidence, Run, RunState, SourceAccess } from './run.ts'

const PERMANENT: RunError[] = [
  'no-model',
  'limit',
  'too-many-findings',
  'spend-limit',
  'stopped',
  'superseded',
  'no-job',
  'no-log',
]

type Remarks = Partial<Pick<Conclusion, 'caveats' | 'canRetry'>>

/** Adds to a result where the run looked, and what it could not read. */
export function conclude(
  run: Run,
  result: Result,
  { caveats = [], canRetry = false }: Remarks = {},
): Conclusion {
  const words = messages[run.verifyContext.language]
  const cited = citedIn(result, run)
  const hasSearched = run.limits.rounds.length > 0 && ['report', 'no-report'].includes(result.type)
  const cutAt = reaches(run.sourcePolicy.scope(), 'thread') && run.messages.cutAt()
  const onSearch = [
    ...(cutAt ? [words.caveat.longThread(cutAt)] : []),
    ...scopeCaveats(run.sourcePolicy.scope(), words),
    ...(run.sourcePolicy.isInDoubt() ? [words.caveat.webInDoubt] : []),
    ...withheldCaveats(run.sourcePolicy.bars, words),
    ...(run.state.length > 0 && !isWritten(result) ? [words.caveat.seeActivity] : []),
  ]
  const unread = notRead(leftOut(run, result, cited), words)
  return {
    ...result,
    canRetry,
    searched: run.passageStore.places(),
    caveats: [
      ...caveats,
      ...unread,
      ...(run.checkpoint.historyRead ? [historyText(run.checkpoint.historyRead, words)] : []),
      ...ambiguitiesIn(cited, words),
      ...(run.sourcePolicy.scope().since ? fileDatesIn(cited, words) : []),
      ...(hasSearched ? onSearch : []),
    ],
  }
}

/** Adds a caveat, if there is one and it has not been given. */
export function withCaveat(conclusion: Conclusion, caveat: string | false | undefined): Conclusion {
  if (!caveat || conclusion.caveats.includes(caveat)) return conclusion
  return { ...conclusion, caveats: [...conclusion.caveats, caveat] }
}

/** "Nothing was found" is said only when every place answered. */
export function nothingFound(run: Run, runError?: RunError): Conclusion {
  const words = messages[run.verifyContext.language]
  const hadPlaces = run.passageStore.places().length > 0 || isOnlyThread(run.sourcePolicy.scope())
  const answered = hadPlaces ? 'nothingFound' : 'nowhereToSearch'
  const why = run.passageStore.hasOutage() ? 'searchUnavailable' : answered
  const canRetry = why === 'searchUnavailable' || isTransient(runError)
  const hasLooked = run.slices.some(({ steps }) => steps.length > 0)
  const caveat = hasLooked ? words.caveat.cutShort : words.caveat.wordsOnly
  const caveats = runError ? [caveat(words.runError[runError])] : []
  if (runError === 'no-model' && run.channelHistory.today())
    caveats.push(words.channelHistory.needsModel)
  const isFolderAbsent = lacksOnlyFolders(run.passageStore.places()) || undefined
  return conclude(run, { type: 'no-report', why, isFolderAbsent }, { caveats, canRetry })
}

/** The end of a run that asked for its channel's history, got none, and researched nothing else. */
export function withNoHistory(run: Run): Conclusion | undefined {
  const { historyRead, writings } = run.checkpoint
  if (historyRead?.messages !== 0 || run.slices.length > 0 || writings) return undefined
  const canRetry = historyRead.unread.some(({ cause }) => cause !== 'days' && cause !== 'files')
  return conclude(run, { type: 'no-report', why: 'noHistory' }, { canRetry })
}

/** Whether the same request could go better another time. */
export function isTransient(runError: RunError | undefined): boolean {
  return runError !== undefined && !PERMANENT.includes(runError)
}

export function unfinishedSlices(run: RunState & Evidence): Line[] {
  const { unfinishedSlice } = messages[run.verifyContext.language].report
  return run.slices
    .filter(({ state }) => state !== 'done')
    .map((slice) => gapLine(unfinishedSlice(nameOf(slice, run.verifyContext))))
}

/** What was not read, where that could have changed this result. */
function leftOut(run: Run, result: Result, cited: Excerpt[]): SkippedFile[] {
  const found = run.passageStore.found()
  // An attachment that fails is named by the run that tried it, though that may search for nothing.
  const failedFiles = run.attached.skipped.filter(
    ({ isNew, isUnrelated }) => isNew || (result.type === 'question' && !isUnrelated),
  )
  const checked = run.submitted.files.flatMap(({ document }) =>
    omissionsOf(document).map((one) => ({ ...one, location: document.source.location })),
  )
  const hasNothing = found.length === 0 && result.type === 'no-report'
  const skipped = run.passageStore.skipped().filter(({ isUnrelated }) => !isUnrelated || hasNothing)
  // A query covers the rows that a search does not.
  const queried = cited.filter(({ query }) => query).flatMap(sourcesOf)
  // So does a comparison, which also reads a file that was replaced.
  const compared = run.slices
    .flatMap(({ steps }) => steps.flatMap(({ comparison }) => comparison?.cites ?? []))
    .flatMap((id) => run.passageStore.passages.get(id)?.source ?? [])
  const isCovered = ({ cause, location }: SkippedFile): boolean =>
    (cause === 'long-table' &&
      [...queried, ...compared].some((source) => source.location === location)) ||
    (cause === 'replaced' && compared.some((source) => source.location === location))
  return [
    ...failedFiles,
    ...checked,
    ...omissionsBehind(cited),
    ...skipped,
    ...omissionsBehind(found),
  ].filter((one) => !isCovered(one))
}

export function citedIn(result: Result, { passageStore }: Evidence): Excerpt[] {
  const lines = result.type === 'report' ? linesOf(result.report) : []
  const citations = lines.flatMap(({ citations: own, working }) => [
    ...own,
    ...(working?.inputs.flatMap((input) => input.citations) ?? []),
  ])
  return passageStore.lookUp(citations.map(({ passage }) => passage))
}

function withheldCaveats(
  bars: SourceAccess['sourcePolicy']['bars'],
  { caveat }: Messages,
): string[] {
  const ids = [...bars].flatMap(([id, bar]) => (bar === 'shared' ? id : []))
  // Outsiders must not learn even the names of the others.
  return unique(
    ids.map((id) => (id === 'library' ? caveat.libraryWithheld : caveat.pluginWithheld)),
  )
}

/** What code held the sources to, so that a reader knows why others are missing. */
function scopeCaveats({ sites, notSites, since, areas }: Scope, { caveat }: Messages): string[] {
  if (isOnlyThread({ areas })) return [caveat.onlyGiven]
  const limits = [
    areas && areasLeft(areas, caveat),
    sites.length > 0 && caveat.sites(sites.join(', ')),
    notSites.length > 0 && caveat.notSites(unique(notSites).join(', ')),
    since && caveat.since(since),
  ].filter(Boolean)
  return limits.length > 0 ? [caveat.limited(limits.join('; '))] : []
}

function areasLeft(areas: Area[], caveat: Messages['caveat']): string {
  if (areas.join() === NO_WEB.join()) return caveat.noWeb
  const names = areas.map((area) => caveat.areas[area])
  return names.length > 0 ? caveat.sites(names.join(', ')) : caveat.noArea
}
