import type { Db } from '../../db/schema.ts'
import { findLastEvent, predates, type StoredEvent } from '../../db/tables/events.ts'
import { listWatches, type Watch } from '../../db/tables/watches.ts'
import { messages } from '../../i18n/messages.ts'
import {
  type EvidenceContext,
  type SignalProvider,
  type Situation,
  type Trigger,
  unlessUnavailable,
} from '../provider.ts'
import { type Enquiry, evidenceOn } from './event-evidence.ts'
import { compareInTime, createExaminer, examineInTime } from './examiner.ts'
import { flakeLines, isOnlyFlakes, markFlakes, repeatsButForFlakes } from './flakes.ts'
import { concerns, MAX_CHANGED_FILES, type Unapplied, wants } from './matching.ts'
import { optionsText, ownWatchOptions } from './options.ts'
import type { RepositoryEvent } from './payloads.ts'
import { isRun } from './payloads.ts'
import { covers, hasEnded, isLater, reactTo } from './reactions.ts'
import type { RepositoryReader } from './reader.ts'
import { findSharedCard, isStillFailing } from './shared-cards.ts'
import { parseWatchOptions } from './watch-options.ts'
import { descriptionOf, updateOf } from './wording.ts'

/** The watch target's later events wait for this. */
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
    parseOptions: parseWatchOptions,
    writeOptions: (watchOptions) => optionsText(ownWatchOptions(watchOptions)),
    async onEvent({ event, targetKey }) {
      if (event.type === 'run' && event.change === 'passed' && event.isRerun && event.commit) {
        await markFlakes(db, targetKey, event, examineInTime(examine, COMPARING_MS))
      }
    },
    concerns: (stored, watch) =>
      concerns(ownWatchOptions(watch.watchOptions), stored.event) &&
      // Alerts are polled only while they are asked for, so new options can turn up old ones.
      !(stored.event.type === 'alert' && predates(stored, watch.optionsSetAt)),
    isUrgent: (event) =>
      event.type === 'run'
        ? event.on === 'default-branch'
        : event.type === 'alert' && event.isLeak === true,
    async react(given) {
      const { watch, stored, subject, signal } = given
      const { event } = stored
      const read = examineInTime(examine, COMPARING_MS, signal)
      const comparer = compareInTime(read, stored.id)
      let wanted: boolean | Unapplied = false
      const reaction = await reactTo(event, {
        watchOptions: ownWatchOptions(watch.watchOptions),
        subject,
        isOnlyFlakes: () => isOnlyFlakes(db, stored, subject, read),
        repeats: async ({ eventId }) =>
          (await comparer.repeats(eventId)) || repeatsButForFlakes(db, stored, eventId, read),
        sharedCard: (run) => findSharedCard(db, watch.id, { ...stored, event: run }, comparer),
        // A thread that follows a pull request is the card of all its failures.
        isStillFailing: async (passed, card) =>
          !watch.threadId && isStillFailing(db, watch.id, passed, card),
        async isWanted() {
          wanted = await wantedBy(db, reader, given)
          return wanted !== false
        },
      })
      const updates = reaction.updates.map((update) => ({
        card: update.card,
        changes: updateOf(event, update, messages[watch.language]),
        isRepeat: update.cardUpdate === 'again',
      }))
      const isOfSubject = reaction.isLatest && event.type !== 'run'
      const trigger = reaction.trigger && withCaveat(reaction.trigger, wanted, watch)
      return { ...reaction, trigger, updates, hasEnded: isOfSubject ? hasEnded(event) : undefined }
    },
    covers,
    describe: (event, watchTarget, language) =>
      descriptionOf(event, watchTarget, messages[language]),
    current(events) {
      const ended = events.filter(hasEnded).map(({ subject }) => subject)
      return events.filter((event) =>
        event.type === 'run' ? !ended.includes(`#${event.pull}`) : event.type !== 'push',
      )
    },
    nameOfCount: ({ type, change }, language) =>
      `${messages[language].event.type[type]} ${messages[language].event.change[change]}`,
    recurring: ({ key }, language) => flakeLines(db, key, messages[language]),
    evidence: (context) => evidenceOn(enquiryOf(context)),
  }
}

async function wantedBy(
  db: Db,
  reader: RepositoryReader,
  given: Situation<RepositoryEvent>,
): Promise<boolean | Unapplied> {
  const { watch, watchTarget, stored } = given
  if ((await isAlreadyMended(db, stored)) || (await isFollowedInThread(db, given))) return false
  return wants(ownWatchOptions(watch.watchOptions), watchTarget.details, stored.event, () =>
    changedPaths(reader, given),
  )
}

function withCaveat(trigger: Trigger, wanted: boolean | Unapplied, { language }: Watch): Trigger {
  if (typeof wanted === 'boolean') return trigger
  const filterCaveat = messages[language].unapplied.filter[wanted](MAX_CHANGED_FILES)
  return { ...trigger, shown: { ...trigger.shown, filterCaveat } }
}

/** After downtime, a failure can arrive together with the pass that ended it. */
async function isAlreadyMended(
  db: Db,
  { targetKey, event }: StoredEvent<RepositoryEvent>,
): Promise<boolean> {
  if (event.type !== 'run') return false
  const { event: last } = (await findLastEvent(db, targetKey, event.subject)) ?? {}
  return last !== undefined && isRun(last) && last.change === 'passed' && isLater(last, event)
}

/** A pull request that one of the channel's threads follows is told of there, and only there. */
async function isFollowedInThread(
  db: Db,
  { watch, stored }: Situation<RepositoryEvent>,
): Promise<boolean> {
  const { event } = stored
  if (watch.threadId || event.change === 'labeled') return false
  const watches = await listWatches(db, { channel: watch.channel, targetKey: watch.targetKey })
  return watches.some(
    ({ threadId, watchOptions }) => threadId && concerns(ownWatchOptions(watchOptions), event),
  )
}

async function changedPaths(
  reader: RepositoryReader,
  { watchTarget, stored: { event }, signal }: Situation<RepositoryEvent>,
): Promise<string[] | undefined> {
  if (event.type !== 'run' && event.type !== 'pull') return undefined
  const changes = reader.changes?.(watchTarget.details, event, signal)
  return (await changes?.catch(unlessUnavailable))?.map(({ path }) => path)
}
