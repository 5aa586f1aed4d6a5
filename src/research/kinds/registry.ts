import type { Conclusion } from '../../report/report.ts'
import type { Conversation } from '../agents/contract.ts'
import { conclude, withNoHistory } from '../conclude.ts'
import { loadPrevious, type Previous } from '../continuing.ts'
import { DEPTH_LIMITS } from '../depths.ts'
import type { Kind } from '../kind.ts'
import { askingForFile } from '../missing-file.ts'
import { publish } from '../publish.ts'
import { quotesOnly } from '../quotes-only.ts'
import { research } from '../research.ts'
import type { Run } from '../run.ts'
import { reply } from './reply.ts'

const researched: Kind<Previous | undefined> = {
  ownsCard: true,
  limits: ({ depth }) => DEPTH_LIMITS[depth],
  load: loadPrevious,
  keptOnRetry: ({ continues }) => ({ continues }),
  perform,
  withoutModel: (run, runError) => quotesOnly(run, runError),
}

const report: Kind = askingForFile(
  { ...researched, startsAfresh: true, offersEarlierReports: true, canRecur: true },
  { isFollowUp: false },
)

/** A report on one slice of an earlier run, which leaves the thread's current report as it is. */
const dig: Kind = { ...researched, ownsCard: false, isFollowUp: true, topicFrom: 'model' }

async function perform(
  run: Run,
  conversation: Conversation,
  previous?: Previous,
): Promise<Conclusion> {
  run.enter('planning')
  const isUntouched = (): boolean => run.slices.length === 0 && !run.checkpoint.question
  const supervised = await research(run, conversation, {
    briefing: `People want a report, and nothing that you write yourself is shown to them. This request allows ${DEPTH_LIMITS[run.request.depth].plan}.`,
    delegates: ['periset', 'penulis'],
    previous,
    unfinished: () =>
      isUntouched() && !run.checkpoint.proposals && !withNoHistory(run)
        ? 'Nothing has been researched, and your own words are not shown. Delegate to periset.'
        : undefined,
  })

  const { question, proposals } = run.checkpoint
  if (question) return conclude(run, { type: 'question', question })
  const unread = withNoHistory(run)
  if (unread) return unread
  if (isUntouched() && proposals && !supervised.research) return conclude(run, { type: 'silence' })
  return publish(run, conversation, supervised)
}

/** Shows what a stopped run had found. Someone said stop, so it calls no model. */
const quotes: Kind = {
  ownsCard: false,
  topicFrom: 'earlier-run',
  limits: ({ depth }) => DEPTH_LIMITS[depth],
  perform: (run) => quotesOnly(run, 'stopped'),
  withoutModel: (run) => quotesOnly(run, 'stopped'),
}

const fail = async (run: Run): Promise<Conclusion> =>
  conclude(run, { type: 'no-report', why: 'failed' })

/** A stored run whose feature is no longer registered must still end, or its thread would wait for ever. */
const unregistered: Kind = {
  ownsCard: false,
  limits: quotes.limits,
  perform: fail,
  withoutModel: fail,
}

/** Returns what finds a request's kind, among the built-in ones and those that features add. */
export function createKinds<Added extends Kind>(
  added: [name: string, kind: Added][],
): (request: { kind: string }) => Added | Kind {
  const kinds = new Map<string, Added | Kind>(Object.entries({ report, dig, reply, quotes }))
  for (const [name, kind] of added) {
    if (kinds.has(name)) throw new Error(`Two kinds of run are named “${name}”`)
    kinds.set(name, kind)
  }
  return ({ kind }) => kinds.get(kind) ?? unregistered
}
