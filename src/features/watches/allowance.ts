import type { Db } from '../../db/schema.ts'
import { countCorrections } from '../../db/tables/corrections.ts'
import { countWaitingNews } from '../../db/tables/events.ts'
import {
  countAnnounced,
  listNoted,
  listNotifications,
  type Tally,
  tallyNoted,
} from '../../db/tables/notifications.ts'
import { listTargets } from '../../db/tables/watch-targets.ts'
import { messages } from '../../i18n/messages.ts'
import { MINUTE_MS } from '../../lib/durations.ts'
import { clip, unique } from '../../lib/text.ts'
import type { Trigger } from '../../providers/provider.ts'
import type { EventCard } from '../../report/event-card.ts'
import type { Case, EventContext } from './event-context.ts'

// A channel's allowance of cards, runs and corrections, and the summary card that takes the overflow.

/** `kept` of the cards are for what is urgent, so that trivia cannot crowd it out. */
const ALLOWANCES = [
  { cards: 4, kept: 1, withinMs: MINUTE_MS },
  { cards: 20, kept: 5, withinMs: 60 * MINUTE_MS },
]
/** After a pause this long, an overflow gets a new summary card, where people will see it. */
const STORM_PAUSE_MS = 15 * MINUTE_MS
const MAX_SUMMARY_LINES = 8
const MAX_LINE_CHARACTERS = 120

const before = (time: Date, ms: number): Date => new Date(time.getTime() - ms)

/**
 * It goes by when events arrived, so a backlog that is worked off slowly gains nothing. Cards that
 * are still held count only against another held trigger, which bounds the runs that nobody sees.
 */
export function hasAllowance(
  db: Db,
  { watch, watchTarget, stored, providers }: Case,
  trigger?: Trigger,
): Promise<boolean> {
  const isUrgent = Boolean(
    watch.watchOptions.only ?? providers.of(watchTarget).isUrgent?.(stored.event),
  )
  return hasRoom(db, watch.channel, {
    at: stored.receivedAt,
    isUrgent,
    withHeld: trigger?.isHeld,
  })
}

/** Whether one more feed's news would get its run, after those that are on their way. */
export async function hasRoomForNews(db: Db, channel: string): Promise<boolean> {
  const at = new Date()
  const waiting = await countWaitingNews(db, channel, before(at, MINUTE_MS))
  return hasRoom(db, channel, { at, isUrgent: false, waiting })
}

export function hasRoomForCorrection(db: Db, channel: string): Promise<boolean> {
  return hasRoom(db, channel, { at: new Date(), isUrgent: false })
}

async function hasRoom(
  db: Db,
  channel: string,
  asked: { at: Date; isUrgent: boolean; waiting?: number; withHeld?: boolean },
): Promise<boolean> {
  const { at, waiting = 0, withHeld } = asked
  for (const { cards, kept, withinMs } of ALLOWANCES) {
    const since = before(at, withinMs)
    const announced = await countAnnounced(db, { channel, since, withHeld })
    const spent = announced + (await countCorrections(db, channel, since))
    if (spent + waiting >= cards - (asked.isUrgent ? 0 : kept)) return false
  }
  return true
}

/** The thread of the summary card that an overflow would join now. */
export async function findStorm(db: Db, channel: string, at: Date): Promise<string | undefined> {
  const since = before(at, STORM_PAUSE_MS)
  const [last] = await listNotifications(db, { channel, disposition: 'merged' }, since, 1)
  return last?.threadId ?? undefined
}

function totalOf(tally: Tally): number {
  return tally.reduce((sum, { count }) => sum + count, 0)
}

export async function summaryOf(
  { db, providers, watch: { language } }: EventContext,
  threadId: string,
): Promise<EventCard> {
  const words = messages[language]
  const tally = await tallyNoted(db, { threadId })
  const total = totalOf(tally)
  const ongoing = totalOf(tally.filter(({ isOngoing }) => isOngoing))
  const ended = totalOf(tally.filter(({ isOngoing }) => isOngoing === false))
  const standing = ongoing + ended > 0 ? [{ text: words.event.stormAlerts(ongoing, ended) }] : []
  const noted = await listNoted(db, { threadId }, MAX_SUMMARY_LINES)
  const watchTargets = await listTargets(db, unique(noted.map(({ targetKey }) => targetKey)))
  const lines = noted.map(({ targetKey, event }) => {
    const watchTarget = watchTargets.find(({ key }) => key === targetKey)
    const headline = watchTarget && providers.describe(event, watchTarget, language).headline
    const text = clip(`${watchTarget?.details.name} · ${headline}`, MAX_LINE_CHARACTERS)
    return { text, url: event.url }
  })
  return {
    mark: ended === total ? 'good' : 'news',
    heading: { text: words.event.storm(total) },
    lines: [...standing, ...lines],
    status: { text: words.event.stormRest(total - lines.length) },
  }
}
