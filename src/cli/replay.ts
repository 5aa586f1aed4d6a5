import { createReadStream } from 'node:fs'
import { buffer } from 'node:stream/consumers'
import { legacyHookDecode } from '@exodus/bytes/encoding.js'
import { openFolders } from '../connectors/library/folders.ts'
import { openStatistics } from '../connectors/statistics/tool.ts'
import { openOutside } from '../connectors/web/web.ts'
import { createParser } from '../documents/parser.ts'
import { createSql } from '../documents/sql/sql.ts'
import { filesOfFolders } from '../features/replay/folders.ts'
import { isRewritten, replay } from '../features/replay/replay.ts'
import { MAX_REPORT_BYTES, type SavedReport, savedReportOf } from '../features/replay/saved.ts'
import { replaySources } from '../features/replay/sources.ts'
import type { Replayed } from '../features/replay/verdict.ts'
import type { Language } from '../i18n/language.ts'
import { messages } from '../i18n/messages.ts'
import { messageOf, UsageError } from '../lib/errors.ts'
import { createPlainLog } from '../lib/log.ts'
import { clip, oneLine } from '../lib/text.ts'
import type { Change } from '../report/correction.ts'
import { ANYWHERE } from '../report/scope.ts'
import { EXIT, leaveIfUnread } from './exit.ts'
import { type SearchOptions, settingsFor } from './options.ts'

export interface ReplayOptions extends SearchOptions {
  json?: boolean
}

const MAX_SHOWN_CHARACTERS = 400

/** Returns the exit code. */
export async function replayFile(path: string, options: ReplayOptions): Promise<number> {
  const report = await readReport(path)
  const claims = await replayWith(report, options)
  const isEdited = isRewritten(report)
  process.stdout.on('error', leaveIfUnread)
  if (isEdited) console.error(`riset: ${messages[report.language].replay.editedReport}`)
  console.log(options.json ? jsonOf(claims, isEdited) : description(claims, report.language))
  return !isEdited && claims.every(({ status }) => status === 'holds') ? EXIT.ok : EXIT.wrongClaim
}

async function readReport(path: string): Promise<SavedReport> {
  try {
    const bytes = await buffer(limited(path === '-' ? process.stdin : createReadStream(path)))
    // PowerShell's ">" writes UTF-16, which its byte-order mark tells.
    return savedReportOf(JSON.parse(legacyHookDecode(bytes)))
  } catch (error) {
    const fault = error instanceof SyntaxError ? 'It is not JSON: ' : ''
    throw new UsageError(oneLine(`${path} cannot be replayed. ${fault}${messageOf(error)}`))
  }
}

async function* limited(chunks: AsyncIterable<Uint8Array>): AsyncGenerator<Uint8Array> {
  let size = 0
  for await (const chunk of chunks) {
    size += chunk.length
    if (size > MAX_REPORT_BYTES)
      throw new UsageError(`It has over ${MAX_REPORT_BYTES / 2 ** 20} MB.`)
    yield chunk
  }
}

async function replayWith(report: SavedReport, options: SearchOptions): Promise<Replayed[]> {
  const { search, logLevel } = settingsFor(options)
  const log = createPlainLog(logLevel ?? 'warn')
  const folders = await openFolders(search.library)
  const [parser, sql] = [createParser(), createSql()]
  const web = openOutside(search, parser, log)
  try {
    const outside = { web, sql, statistics: openStatistics(search, log) }
    const sources = replaySources(outside, filesOfFolders(folders, parser), ANYWHERE)
    return await replay(report, sources, new AbortController().signal)
  } finally {
    await Promise.all([web.close(), sql.close()])
    await parser.close()
  }
}

/** JSON escapes only the first 32 control characters, and a terminal obeys others too. */
function jsonOf(replayed: Replayed[], isEdited: boolean): string {
  const located = (changes: Change[] | undefined): object[] | undefined =>
    changes?.map(({ source, ...change }) => ({ ...change, location: source?.location }))
  const entriesOf = (wanted: Replayed['shownIn']): object[] =>
    replayed
      .filter(({ shownIn }) => shownIn === wanted)
      .map((claim) => ({
        ...claim,
        shownIn: undefined,
        hasRemarks: undefined,
        near: located(claim.near),
        ...(claim.status === 'changed' && { changes: located(claim.changes) }),
        ...(claim.status === 'uncheckable' && { unjudged: located(claim.unjudged) }),
      }))
  const [chartPoints, headings] = [entriesOf('chart'), entriesOf('heading')].map((all) =>
    all.length > 0 ? all : undefined,
  )
  return JSON.stringify({
    claims: entriesOf(undefined),
    chartPoints,
    headings,
    ...(isEdited && { isEdited }),
  }).replace(
    /[\p{Cc}\p{Bidi_Control}]/gu,
    (control) => `\\u${control.charCodeAt(0).toString(16).padStart(4, '0')}`,
  )
}

/** Of charts and headings, only what does not simply hold is listed. */
function description(all: Replayed[], language: Language): string {
  const words = messages[language].replay
  const claims = all.filter(({ shownIn }) => !shownIn)
  const shown = all.filter(({ shownIn }) => shownIn)
  if (claims.length === 0) return words.noClaims
  const width = Math.max(...Object.values(words.status).map(({ length }) => length)) + 1
  const entries = all.flatMap((claim) => {
    const isPlain = claim.status === 'holds' && !claim.hasRemarks
    if (isPlain && claim.shownIn) return []
    const where = claim.shownIn ? `${words.shownIn[claim.shownIn]}: ` : ''
    const now = claim.status === 'changed' && claim.now ? [words.now(claim.now)] : []
    const lines = [
      where + clip(claim.text, MAX_SHOWN_CHARACTERS),
      ...(isPlain ? [] : [claim.reason]),
      ...now,
    ]
    return (
      words.status[claim.status].padEnd(width) + lines.map(oneLine).join(`\n${' '.repeat(width)}`)
    )
  })
  const count = (wanted: Replayed['status'], among = claims): number =>
    among.filter(({ status }) => status === wanted).length
  return [
    ...entries,
    '',
    words.tally(claims.length, count('holds'), count('changed'), count('uncheckable')),
    ...(shown.length > 0 ? [words.shownTally(shown.length, count('holds', shown))] : []),
  ].join('\n')
}
