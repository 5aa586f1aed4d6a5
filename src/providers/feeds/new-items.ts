import type { FeedItem } from '../../documents/snapshots/snapshot.ts'
import { unique } from '../../lib/text.ts'
import type { FeedMemory } from './cursor.ts'
import type { NewsEntry } from './payloads.ts'

/** Two for each item, and so at least the last 5,000 items. */
const MAX_KEYS = 10_000

/** With no memory, nothing is new. */
export function compareFeed(
  known: FeedMemory | undefined,
  items: FeedItem[],
): { memory: FeedMemory; entries: NewsEntry[] } {
  const seen = new Set(known?.seen)
  const isSeen = ({ keys }: FeedItem): boolean => keys.some((key) => seen.has(key))
  const isBackfill = backfillAmong(items, isSeen)
  const entries: NewsEntry[] = []
  for (const [index, item] of items.entries()) {
    const { keys, ...entry } = item
    if (known && !isSeen(item) && !isBackfill(item, index)) entries.push(entry)
    for (const key of keys) seen.add(key)
  }
  const latestFirst = unique([...items.flatMap(({ keys }) => keys), ...seen])
  return { memory: { type: 'feed', seen: latestFirst.slice(0, MAX_KEYS) }, entries }
}

/** When an item is withdrawn, one from before the watch moves up into the end of the feed. */
function backfillAmong(
  items: FeedItem[],
  isSeen: (item: FeedItem) => boolean,
): (item: FeedItem, index: number) => boolean {
  const last = items.findLastIndex(isSeen)
  const dates = items.filter(isSeen).map(({ date }) => date ?? '')
  const [oldest = ''] = dates.sort()
  return ({ date }, index) => index > last && date?.length === oldest.length && date < oldest
}
