import { diffChars } from 'diff'
import { READERS_VERSION } from '../../documents/parser.ts'
import { type FeedItem, keyOf } from '../../documents/snapshots/snapshot.ts'
import { isoDay, unique, uniqueBy } from '../../lib/text.ts'
import { type FeedMemory, isFromOtherReaders } from './cursor.ts'
import type { NewsEntry } from './payloads.ts'

/** Two for each item, and so about the last 5,000 items. */
const MAX_KEYS = 10_000
/** The newest items, whose words are kept so that an edit can be seen. */
const MAX_FOLLOWED = 200

/** With no memory, nothing is new. */
export function compareFeed(
  known: FeedMemory | undefined,
  listed: FeedItem[],
  time: number,
): { memory: FeedMemory; entries: NewsEntry[] } {
  const items = uniqueBy(listed, idOf)
  const seen = new Set(known?.seen)
  const isSeen = ({ keys }: FeedItem): boolean => keys.some((key) => seen.has(key))
  const isBackfill = backfillAmong(items, isSeen)
  const isOutdated = known !== undefined && isFromOtherReaders(known)
  // Other readers may have known an item by no key that it has now. Then only its place tells its age.
  const firstSeen = items.findIndex(isSeen)
  const isOld = (item: FeedItem, index: number): boolean =>
    isSeen(item) || isBackfill(item, index) || (isOutdated && item.isRekeyed && index > firstSeen)
  const heard = new Map(Object.entries((!isOutdated && known?.words) || {}))
  const newestFirst = items.toSorted((a, b) => (b.date ?? '').localeCompare(a.date ?? ''))
  const words = new Map(newestFirst.slice(0, MAX_FOLLOWED).map((item) => [idOf(item), item.words]))
  const entries: NewsEntry[] = []
  const edits: string[] = []
  let isHeld = false
  for (const [index, item] of items.entries()) {
    const { title, text, url, date } = item
    const before = heard.get(idOf(item))
    if (before !== undefined && isReworded(before, item.words)) {
      // Two servers with different copies would make the same edit all day.
      const edit = keyOf(idOf(item), before, item.words, isoDay(new Date(time)))
      if (seen.has(edit)) {
        words.set(idOf(item), before)
        isHeld = true
      } else entries.push({ title, text, url, date, isEdit: true })
      edits.push(edit)
    } else if (known && !isOld(item, index)) entries.push({ title, text, url, date })
    for (const key of item.keys) seen.add(key)
  }
  const memory: FeedMemory = {
    type: 'feed',
    seen: unique([...items.flatMap(({ keys }) => keys), ...edits, ...seen]).slice(0, MAX_KEYS),
    words: Object.fromEntries(words),
    readersVersion: READERS_VERSION,
    ...(isHeld && { held: true }),
  }
  return { memory, entries }
}

function idOf({ keys: [id = ''] }: FeedItem): string {
  return id
}

/** Whether more has changed than spelling. Words that were cut short are compared as far as both go. */
function isReworded(before: string, now: string): boolean {
  const [was, is] = [before.split(' '), now.split(' ')]
  const isCut = before.endsWith('…') && now.endsWith('…')
  if (!isCut && was.length !== is.length) return true
  const shared = isCut ? was.slice(0, Math.min(was.length, is.length) - 1) : was
  return shared.some((word, index) => !isSameWord(word, is[index] ?? ''))
}

/** A letter added, dropped, moved or replaced is a correction, but not in "million" or "Pro". */
function isSameWord(one: string, other: string): boolean {
  if (one === other) return true
  if (one[0] !== other[0] || ![one, other].every((word) => /^\p{L}{5,}$/u.test(word))) return false
  const parts = diffChars(one, other)
  const letters = (side: 'added' | 'removed'): number =>
    parts.reduce((sum, part) => sum + (part[side] ? part.value.length : 0), 0)
  return letters('added') <= 1 && letters('removed') <= 1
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
