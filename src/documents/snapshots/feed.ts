import { parseFeed } from 'feedsmith'
import { pageKeyOf } from '../../lib/canonical.ts'
import { clip } from '../../lib/text.ts'
import { isUrl } from '../../lib/urls.ts'
import { isWebAddress } from '../../report/links.ts'
import { dateOf } from '../dates.ts'
import { type FileHints, textOf, tidy } from '../document.ts'
import { parseHtml } from '../readers/dom.ts'
import { htmlBlocks } from '../readers/html-blocks.ts'
import { looksRandom } from './address.ts'
import { type Entry, entriesOf, type Text } from './feed-formats.ts'
import { lastingPartOf } from './links.ts'
import { decodeMarkup, headOf } from './markup.ts'
import { type FeedItem, keyOf, type Snapshot } from './snapshot.ts'
import { withoutDatesOrCounters, withoutStamps } from './stamps.ts'

const MAX_ITEMS = 1000
const MAX_TITLE_CHARACTERS = 200
const MAX_TEXT_CHARACTERS = 1500
const MAX_URL_CHARACTERS = 2000

const ROOT = /^<(?:\w+:)?(?:rss|feed|RDF)[\s>]/i
const JSON_VERSION = /"version"\s*:\s*"[^"]{0,20}jsonfeed\.org/i
const ADDRESS = /https?:\/\/\S+/g
const WORD = /(?<![\p{L}\d])[-−]?\d+(?:[.,]\d+)+|(?<!\S)[-−]\d+|[\p{L}\d]+|\p{So}(?<!\uFFFD)/gu
const MARKUP = /<\/[a-z]\w*>|<(?:br|p|img|hr)\b[^>]*>|&#?\w+;/i
/** Elsewhere these can choose a page. In a feed's links they say who sent the reader, and when. */
const REFERRAL = /^(?:ref|referrer|source|src|from|via|rss|cb|ts|timestamp|_)$/i

interface Candidate extends Omit<FeedItem, 'keys'> {
  /** What may identify it, the best first. */
  ids: string[]
  content: string
}

export function isFeed(bytes: Uint8Array): boolean {
  const head = headOf(bytes)
  // JSON's keys come in any order.
  return head.startsWith('{') ? JSON_VERSION.test(head + Buffer.from(bytes)) : ROOT.test(head)
}

/** RSS, Atom or JSON Feed. One with no items is a feed all the same. */
export function readFeed(bytes: Uint8Array, { charset, url }: FileHints): Snapshot {
  const { title, base, entries } = entriesOf(parseFeed(decodeMarkup(bytes, charset)))
  const items = newest(entries).map((entry) => itemOf(entry, addressOf(base, url) ?? url))
  return {
    type: 'feed',
    title: clip(plain(title), MAX_TITLE_CHARACTERS),
    items: identified(items.filter((item) => item.title)),
  }
}

/** Some feeds hold their whole archive, and some add to it at the end. */
function newest(entries: Entry[]): Entry[] {
  if (entries.length <= MAX_ITEMS) return entries
  const dated = entries.map((entry) => ({ entry, day: dayOf(entry) ?? '' }))
  dated.sort((one, other) => other.day.localeCompare(one.day))
  return dated.slice(0, MAX_ITEMS).map(({ entry }) => entry)
}

function itemOf(entry: Entry, base: string | undefined): Candidate {
  const [heading, own] = [plain(entry.title), plain(entry.text)]
  // Beside an item's own text, its media's description is only a picture's caption.
  const whole = own && own !== heading ? own : plain(entry.media ?? {}) || own
  const text = clip(whole, MAX_TEXT_CHARACTERS)
  const title = clip(heading || text, MAX_TITLE_CHARACTERS)
  const url = addressOf(entry.link, base) ?? addressOf(entry.id, undefined)
  const named = [identityOf(url ?? ''), withoutStamps(title)]
  return {
    ids: [...(entry.id ? [keyOf(identityOf(entry.id))] : []), keyOf(...named)],
    // Some feeds make an item's id of its date, so what it says identifies it too.
    content: keyOf(...named, withoutStamps(clip(own, MAX_TEXT_CHARACTERS))),
    words: wordsOf(`${heading}\n${whole}`),
    isRekeyed: !heading && !own,
    title,
    text,
    url,
    date: dayOf(entry),
  }
}

/** An id that different items share identifies none of them. */
function identified(candidates: Candidate[]): FeedItem[] {
  const holders = new Map<string, Set<string>>()
  for (const { ids, content } of candidates) {
    for (const id of ids) holders.set(id, (holders.get(id) ?? new Set<string>()).add(content))
  }
  return candidates.map(({ ids, content, ...item }) => {
    const id = ids.find((one) => holders.get(one)?.size === 1) ?? content
    return { ...item, keys: [id, content], isRekeyed: item.isRekeyed || id !== ids[0] }
  })
}

function wordsOf(text: string): string {
  const start = text.slice(0, 4 * MAX_TEXT_CHARACTERS).replace(ADDRESS, lastingPartOf)
  const words = withoutDatesOrCounters(start).toLowerCase().match(WORD) ?? []
  return clip(words.filter((word) => !looksRandom(word)).join(' '), MAX_TEXT_CHARACTERS)
}

function dayOf({ date = '' }: Entry): string | undefined {
  return dateOf(tidy(date))
}

/** A changelog's entries can differ in nothing but their fragments. */
function identityOf(id: string): string {
  if (!isWebAddress(id)) return id
  const url = new URL(id)
  for (const name of new Set(url.searchParams.keys())) {
    if (REFERRAL.test(name)) url.searchParams.delete(name)
  }
  return pageKeyOf(url) + (/^#(?:utm_|xtor=|ref=)/.test(url.hash) ? '' : url.hash)
}

function addressOf(link: string | undefined, base: string | undefined): string | undefined {
  const href = link && isUrl(link, base) ? new URL(link, base).href : ''
  return isWebAddress(href) && href.length <= MAX_URL_CHARACTERS ? href : undefined
}

/** RSS does not say whether a text is HTML, and "Vec<T> is faster" is not. */
function plain({ value = '', isHtml = MARKUP.test(value) }: Text): string {
  if (!isHtml) return tidy(value)
  const page = parseHtml(`<html><body>${value}</body></html>`)
  const blocks = htmlBlocks(page, { keepLinks: true })
  return blocks.map(textOf).join('\n')
}
