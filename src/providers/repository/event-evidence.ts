import type { Db } from '../../db/schema.ts'
import type { StoredEvent } from '../../db/tables/events.ts'
import type { WatchTarget } from '../../db/tables/watch-targets.ts'
import type { Watch } from '../../db/tables/watches.ts'
import type { Messages } from '../../i18n/en.ts'
import { isoDay } from '../../lib/text.ts'
import type { EvidenceGroup, Source } from '../../report/source.ts'
import type { EventEvidence } from '../../research/watched.ts'
import { providerErrorOf, unlessUnavailable } from '../provider.ts'
import { isSecurityReport, visibleText, wordsIn } from './bug-report.ts'
import { diffEvidence, filesNamedIn, type ReadFile } from './code.ts'
import type { Examiner } from './examiner.ts'
import { firstLog, jobLines, logCaveats, logEvidence, whyNeedless } from './failure-evidence.ts'
import { knownFlakeLines } from './flakes.ts'
import { isWantedOnlyIfBug } from './matching.ts'
import { ownWatchOptions } from './options.ts'
import type { PullEvent, RepositoryEvent, RunEvent } from './payloads.ts'
import type { Change, RepositoryReader } from './reader.ts'
import { commitEvidence } from './suspects.ts'
import { headlineOf, particularsOf, topicOf } from './wording.ts'

/** One event, and the means to read about it. */
export interface Enquiry {
  db: Db
  watch: Watch
  watchTarget: WatchTarget
  stored: StoredEvent<RepositoryEvent>
  reader: RepositoryReader
  examine: Examiner
  words: Messages
  signal: AbortSignal
  /** Whether a person asked, so that all is read though a card would need none of it. */
  isAsked?: boolean
}

/** A paragraph is cut only if it is longer than this by itself. */
const PASSAGE = /.{1,1500}(?:\n\n|$)|.{1,1500}\s|.{1,1500}/gsu

/** Gathers the evidence on an event: its own text, and its logs, its diff and the files they name. */
export async function evidenceOn(enquiry: Enquiry): Promise<EventEvidence> {
  const { event } = enquiry.stored
  const eventEvidence = await (event.type === 'run'
    ? onFailure(enquiry, event)
    : onOther(enquiry, event))
  const date = isoDay(new Date(event.at))
  const groups = eventEvidence.groups.map(({ label, excerpts }) => ({
    label,
    excerpts: excerpts.map(({ source, text }) => ({
      source: { ...source, date },
      text,
    })),
  }))
  if (event.type !== 'issue')
    return { ...eventEvidence, groups, isSecurity: event.type === 'alert' }
  return {
    ...eventEvidence,
    groups,
    isSecurity: isSecurityReport(event),
    wordCount: wordsIn(event),
    isWantedOnlyIfBug: isWantedOnlyIfBug(ownWatchOptions(enquiry.watch.watchOptions), event),
  }
}

async function onOther(enquiry: Enquiry, event: RepositoryEvent): Promise<EventEvidence> {
  const body = 'body' in event ? visibleText(event.body) : ''
  const groups = [accountOf(enquiry, body)]
  if (event.type !== 'pull') return { groups, caveats: [] }
  const { changes, caveats } = await changesOf(enquiry, event)
  return { groups: [...groups, diffEvidence(changes, body, enquiry.words)], caveats }
}

async function onFailure(enquiry: Enquiry, event: RunEvent): Promise<EventEvidence> {
  const { db, watch, watchTarget, stored, reader, examine, words, signal } = enquiry
  const found = await examine(stored.id, signal)
  const logs = logEvidence(found, sourceOf(enquiry), words)
  const flakes = await knownFlakeLines(db, stored.targetKey, found, words)
  const eventEvidence = {
    groups: [accountOf(enquiry, [...jobLines(found, words), ...flakes].join('\n')), ...logs],
    log: firstLog(found, words),
    caveats: logCaveats(found, words),
    needless: await whyNeedless(db, watch, { ...stored, event }, found),
  }
  if (eventEvidence.needless && !enquiry.isAsked) return eventEvidence

  const logged = logs.flatMap(({ excerpts }) => excerpts.map(({ text }) => text)).join('\n')
  const { details } = watchTarget
  const { groups, suspects, paths, caveats } = await commitEvidence(
    db,
    reader.history?.(details, signal),
    { stored: { ...stored, event }, defaultBranch: details.defaultBranch, logged },
    words,
  )
  const files = await filesNamedIn(logged, paths, fileReader(enquiry))
  const code = [
    ...groups,
    ...files.map((file) => ({ label: words.event.file(file.source.title), excerpts: [file] })),
  ]
  return {
    ...eventEvidence,
    groups: [...eventEvidence.groups, ...code],
    suspects,
    caveats: [...eventEvidence.caveats, ...caveats],
  }
}

/** Reads the repository as it was at the event's commit. */
function fileReader({ reader, watchTarget, stored: { event }, signal }: Enquiry): ReadFile {
  const commit = 'commit' in event ? event.commit : undefined
  return async (path) =>
    reader.file?.(watchTarget.details, { path, commit }, signal).catch(unlessUnavailable)
}

async function changesOf(
  { reader, watchTarget, words, signal }: Enquiry,
  event: PullEvent,
): Promise<{ changes: Change[]; caveats: string[] }> {
  try {
    return {
      changes: (await reader.changes?.(watchTarget.details, event, signal)) ?? [],
      caveats: [],
    }
  } catch (error) {
    return {
      changes: [],
      caveats: [words.caveat.noDiff(words.providerError[providerErrorOf(error)])],
    }
  }
}

function accountOf(enquiry: Enquiry, body: string): EvidenceGroup {
  const { watchTarget, stored, words } = enquiry
  const { event } = stored
  const head = `${headlineOf(event, words)}\n${particularsOf(event, watchTarget.details, words)}`
  const [first = '', ...rest] = (body.match(PASSAGE) ?? []).map((text) => text.trim())
  const texts = [`${head}\n${first}`.trim(), ...rest].filter(Boolean)
  const source = sourceOf(enquiry)
  return {
    label: topicOf(event, watchTarget.details, words),
    excerpts: texts.map((text) => ({ source, text })),
  }
}

function sourceOf({ watchTarget: { details }, stored: { event }, words }: Enquiry): Source {
  const location = event.url ?? details.url ?? details.name
  return { location, title: headlineOf(event, words), publisher: details.name }
}
