import type { Db } from '../../../db/schema.ts'
import { findEventByKey } from '../../../db/tables/events.ts'
import { type Document, UnreadableError } from '../../../documents/document.ts'
import { messages } from '../../../i18n/messages.ts'
import { isUrl } from '../../../lib/urls.ts'
import type { LookUpContext, LookUps } from '../../look-ups.ts'
import { evidenceOn } from '../../repository/event-evidence.ts'
import { examinationOf } from '../../repository/examiner.ts'
import type { RepositoryEvent } from '../../repository/payloads.ts'
import type { GitHub } from '../provider.ts'
import { runEvent } from '../runs.ts'
import { readCommit, readNumbered, readSourceFile } from './items.ts'
import { isWithin, type Reading } from './reading.ts'
import { type Diagnose, findRuns, getRun, readJob, readRun } from './runs.ts'
import { searchRepository } from './search.ts'

type Context = LookUpContext<RepositoryEvent>

/** No stored event has it. */
const UNSTORED = '0'
const MAX_PARTS_OF_REF = 4

export function gitHubLookUps(db: Db, github: GitHub): LookUps<RepositoryEvent> {
  function readingOf({ watchTarget: { details }, language, signal }: Context): Reading {
    const { name, url: home = `https://${github.host}/${name}` } = details
    return { api: github.connect(name, signal), name, home, words: messages[language] }
  }

  /** A run that had a card keeps what was read of its logs then, though they may have expired. */
  function diagnoser({ watch, watchTarget, language, signal }: Context): Diagnose {
    const { key: targetKey, details } = watchTarget
    return async (run) => {
      const event = runEvent(details, run)
      const known = await findEventByKey(db, targetKey, event.key)
      const unstored = { id: UNSTORED, examination: null, isPolled: true, receivedAt: new Date() }
      const stored = { ...(known ?? unstored), targetKey, event }
      return evidenceOn({
        db,
        watch,
        watchTarget,
        stored,
        reader: github,
        examine: async () => examinationOf(stored) ?? github.examine(details, event, signal),
        words: messages[language],
        signal,
        isAsked: true,
      })
    }
  }

  return {
    service: 'GitHub',
    current: ({ name }, signal) => github.findRepository(name, signal),
    search: (search, context) => searchRepository(readingOf(context), search),

    async fetch(item, context) {
      const reading = readingOf(context)
      const id = item.id.trim()
      const { event } = context
      switch (item.kind) {
        case 'run':
          return readRun(reading, await findRuns(reading, item), diagnoser(context))
        case 'job':
          return readJob(reading, id)
        case 'commit':
          return readCommit(reading, id)
        case 'pull':
        case 'issue':
          return readNumbered(reading, id)
        case 'file': {
          const ref = item.ref ?? (event && 'commit' in event ? event.commit : undefined)
          return readSourceFile(reading, { path: id.replace(/^\//, ''), ref })
        }
      }
    },

    readerOf(link, context) {
      const reading = readingOf(context)
      const url = isUrl(link) ? new URL(link) : undefined
      const address = url && `https://${url.host.replace(/^www\./, '')}${url.pathname}`
      const home = reading.home.replace(/^http:/, 'https:')
      if (!url || !isWithin({ home }, address)) return undefined
      const routes: Record<string, (first: string, second: string) => Promise<Document>> = {
        '(?:actions/runs/\\d+/job|runs)/(\\d+)': (id) => readJob(reading, id),
        'actions/runs/(\\d+)(?:/attempts/(\\d+))?': async (id, attempt) =>
          readRun(reading, [await getRun(reading, id, attempt)], diagnoser(context)),
        '(?:commit|pull/\\d+/commits)/([\\da-f]{7,64})': (sha) => readCommit(reading, sha),
        '(?:pull|issues)/(\\d+)': (number) => readNumbered(reading, number),
        '(?:blob|blame|raw)/(.+)': (rest) => readLinkedFile(reading, rest, url.hash),
      }
      const path = address.slice(home.length + 1)
      for (const [pattern, read] of Object.entries(routes)) {
        const [found, first = '', second = ''] = new RegExp(`^${pattern}(?:/|$)`).exec(path) ?? []
        if (found) return () => read(first, second)
      }
      return undefined
    },
  }
}

/** A branch's name may have slashes, so a link does not show where the path begins. */
async function readLinkedFile(reading: Reading, rest: string, hash: string): Promise<Document> {
  const parts = rest.split('/').map(decoded)
  const [, from, to = from] = /^#L(\d+)(?:C\d+)?(?:-L(\d+))?/.exec(hash) ?? []
  const lines: [number, number] | undefined = from ? [Number(from), Number(to)] : undefined
  for (let count = 1; count < parts.length && count <= MAX_PARTS_OF_REF; count++) {
    const [ref, path] = [parts.slice(0, count).join('/'), parts.slice(count).join('/')]
    try {
      return await readSourceFile(reading, { path, ref, lines })
    } catch (error) {
      if (!(error instanceof UnreadableError && error.reason === 'no-text-file')) throw error
    }
  }
  throw new UnreadableError('no-text-file')
}

function decoded(part: string): string {
  try {
    return decodeURIComponent(part)
  } catch {
    throw new UnreadableError('not-found')
  }
}
