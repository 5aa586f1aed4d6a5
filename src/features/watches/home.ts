import type { Db } from '../../db/schema.ts'
import { findThread, type Thread } from '../../db/tables/threads.ts'
import type { NewWatch } from '../../db/tables/watches.ts'
import { messages } from '../../i18n/messages.ts'
import type { EventCard } from '../../report/event-card.ts'
import type { TargetDetails } from '../../report/watch.ts'
import { blankInput, type Take } from '../../threads/transaction.ts'
import { newThreadFor } from './event-context.ts'

// The one thread in which a watch of a feed or a page tells its news.

type Resident = Pick<NewWatch, 'channel' | 'threadId' | 'watchOptions' | 'language'>

/** The watch's thread, or a new one under a card if it has none in which people can read. */
export async function homeOf(
  { db, take }: { db: Db; take: Take },
  watch: Resident,
  watchTarget: TargetDetails,
): Promise<string | null> {
  const { threadId } = watch
  const thread = threadId && (await findThread(db, { id: threadId }))
  if (thread && isReadable(thread)) return thread.id
  const tx = await take(newThreadFor(watch), blankInput('card'))
  await tx?.show(cardOf(watch, watchTarget))
  return tx?.thread.id ?? null
}

/** Brings a watch's card up to date. A thread that was there before the watch keeps its own. */
export async function redrawCard(
  take: Take,
  watch: Resident,
  watchTarget: TargetDetails,
  status = '',
): Promise<void> {
  const tx =
    watch.threadId && (await take({ existing: { id: watch.threadId } }, blankInput('card')))
  if (!tx || tx.thread.eventCard?.heading.url !== watchTarget.url) return
  await tx.show({ ...cardOf(watch, watchTarget), status: { text: status } })
}

function cardOf({ watchOptions, language }: Resident, { name, url }: TargetDetails): EventCard {
  const { card } = messages[language].feed
  const asked = watchOptions.instruction
    ? card.whatMatters(watchOptions.instruction)
    : card.everything
  return { mark: 'news', heading: { text: card.heading(name), url }, lines: [{ text: asked }] }
}

/** With no root and no post on its way, its card was refused. */
function isReadable({ isGone, root, isEventCardDue }: Thread): boolean {
  return !isGone && (root !== null || isEventCardDue)
}
