import type { Db } from '../../db/schema.ts'
import { findLastEvent, predates, type StoredEvent } from '../../db/tables/events.ts'
import { listWatches } from '../../db/tables/watches.ts'
import { messages } from '../../i18n/messages.ts'
import {
  type EvidenceContext,
  type SignalProvider,
  type Situation,
  unlessUnavailable,
} from '../provider.ts'
import { filesNamedIn } from './code.ts'
import { type Enquiry, evidenceOn, fileReader } from './event-evidence.ts'
import { compareInTime, createExaminer } from './examiner.ts'
import { markFlakes } from './flakes.ts'
import { concerns, wants } from './matching.ts'
import { ownWish, wishText } from './options.ts'
import type { RepositoryEvent } from './payloads.ts'
import { covers, hasEnded, isLater, isRun, reactTo } from './reactions.ts'
import type { RepositoryReader } from './reader.ts'
import { parseWish } from './wish.ts'
import { descriptionOf, updateOf } from './wording.ts'

/** The origin's later events wait for this. */
const COMPARING_MS = 30_000

/** All that the providers of runs, issues, pull requests, releases and alerts have in common. */
export function repositoryEvents(
  db: Db,
  reader: RepositoryReader,
): Omit<SignalProvider<RepositoryEvent>, 'id' | 'parseTarget' | 'plan'> {
  const examine = createExaminer(db, reader)
  const enquiryOf = (context: EvidenceContext<RepositoryEvent>): Enquiry => ({
    ...context,
    db,
    reader,
    examine,
    words: messages[context.language],
  })
  return {
    parseOptions: parseWish,
    writeOptions: (wish) => wishText(ownWish(wish)),
    async onEvent({ event, originKey }) {
      if (event.type === 'run' && event.change === 'passed' && event.isRerun && event.commit) {
        await markFlakes(db, originKey, event)
      }
    },
    concerns: (stored, watch) =>
      concerns(ownWish(watch.wish), stored.event) &&
      // Alerts are polled only while they are wished for, so a new wish can turn up old ones.
      !(stored.event.type === 'alert' && predates(stored, watch.wishedAt)),
    isUrgent: (event) =>
      event.type === 'run'
        ? event.on === 'default-branch'
        : event.type === 'alert' && event.isLeak === true,
    async react(given) {
      const { watch, origin, stored, subject, signal } = given
      const { event } = stored
      const isRepeatOf = compareInTime(examine, stored.id, COMPARING_MS, signal)
      const reaction = await reactTo(event, {
        wish: ownWish(watch.wish),
        subject,
        repeats: ({ eventId }) => isRepeatOf(eventId),
        isWanted: async () =>
          !(await isAlreadyMended(db, stored)) &&
          !(await isFollowedInThread(db, given)) &&
          wants(ownWish(watch.wish), origin.details, event, () => changedPaths(reader, given)),
      })
      const updates = reaction.updates.map((update) => ({
        card: update.card,
        changes: updateOf(event, update, messages[watch.language]),
        isRepeat: update.cardUpdate === 'again',
      }))
      const isOfSubject = reaction.isLatest && event.type !== 'run'
      return { ...reaction, updates, hasEnded: isOfSubject ? hasEnded(event) : undefined }
    },
    covers,
    describe: (event, origin, language) => descriptionOf(event, origin, messages[language]),
    current(events) {
      const ended = events.filter(hasEnded).map(({ subject }) => subject)
      return events.filter((event) =>
        event.type === 'run' ? !ended.includes(`#${event.pull}`) : event.type !== 'push',
      )
    },
    nameOfCount: ({ type, change }, language) =>
      `${messages[language].event.type[type]} ${messages[language].event.change[change]}`,
    evidence: (context) => evidenceOn(enquiryOf(context)),
    files: (context, text) => filesNamedIn(text, [], fileReader(enquiryOf(context))),
  }
}

/** After downtime, a failure can arrive together with the pass that ended it. */
async function isAlreadyMended(
  db: Db,
  { originKey, event }: StoredEvent<RepositoryEvent>,
): Promise<boolean> {
  if (event.type !== 'run') return false
  const { event: last } = (await findLastEvent(db, originKey, event.subject)) ?? {}
  return last !== undefined && isRun(last) && last.change === 'passed' && isLater(last, event)
}

/** A pull request that one of the channel's threads follows is told of there, and only there. */
async function isFollowedInThread(
  db: Db,
  { watch, stored }: Situation<RepositoryEvent>,
): Promise<boolean> {
  const { event } = stored
  if (watch.threadId || event.change === 'labeled') return false
  const watches = await listWatches(db, { channel: watch.channel, originKey: watch.originKey })
  return watches.some(({ threadId, wish }) => threadId && concerns(ownWish(wish), event))
}

async function changedPaths(
  reader: RepositoryReader,
  { origin, stored: { event }, signal }: Situation<RepositoryEvent>,
): Promise<string[] | undefined> {
  if (event.type !== 'run' && event.type !== 'pull') return undefined
  const changes = reader.changes?.(origin.details, event, signal)
  return (await changes?.catch(unlessUnavailable))?.map(({ path }) => path)
}
