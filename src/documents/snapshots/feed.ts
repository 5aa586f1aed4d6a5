import { legacyHookDecode } from '@exodus/bytes/encoding.js'
import { parseFeed } from 'feedsmith'
import { pageKeyOf } from '../../lib/canonical.ts'
import { clip } from '../../lib/text.ts'
import { isWebAddress } from '../../report/links.ts'
import { dateOf } from '../dates.ts'
import { type FileHints, textOf, tidy } from '../document.ts'
import { decode } from '../readers/decode.ts'
import { parseHtml } from '../readers/dom.ts'
import { htmlBlocks } from '../readers/html-blocks.ts'
import { type Entry, entriesOf, type Text } from './feed-formats.ts'
import { type FeedItem, keyOf, type Snapshot } from './snapshot.ts'
import { withoutStamps } from './stamps.ts'

const MAX_ITEMS = 1000
const MAX_TITLE_CHARACTERS = 200
const MAX_TEXT_CHARACTERS = 1500
const MAX_URL_CHARACTERS = 2000
const HEAD_BYTES = 8192

const PROLOG = /<\?.*?\?>|<!--.*?-->|<!DOCTYPE(?:[^>[]|\[[^\]]*\])*>/gis
const ROOT = /^\s*(?:<(?:\w+:)?(?:rss|feed|RDF)[\s>]|\{.*jsonfeed\.org)/is
const DECLARED = /^\s*<\?xml[^>]*encoding=["']([\w-]+)/
const MARKUP = /<\/[a-z]\w*>|<(?:br|p|img|hr)\b[^>]*>|&#?\w+;/i
/** Elsewhere these can choose a page. In a feed's links they say who sent the reader, and when. */
const REFERRAL = /^(?:ref|referrer|source|src|from|via|rss|cb|ts|timestamp|_)$/i

export function isFeed(bytes: Uint8Array): boolean {
  const head = legacyHookDecode(bytes.subarray(0, HEAD_BYTES), 'utf-8')
  return ROOT.test(head.replace(PROLOG, ''))
}

/** RSS, Atom or JSON Feed. One with no items is a feed all the same. */
export function readFeed(bytes: Uint8Array, { charset, url }: FileHints): Snapshot {
  const declared = DECLARED.exec(Buffer.from(bytes.subarray(0, HEAD_BYTES)).toString('latin1'))?.[1]
  const { title, base, entries } = entriesOf(parseFeed(decode(bytes, 'text', charset ?? declared)))
  const items = newest(entries).map((entry) => itemOf(entry, addressOf(base, url) ?? url))
  return {
    type: 'feed',
    title: clip(plain(title), MAX_TITLE_CHARACTERS),
    items: items.filter((item) => item.title),
  }
}

/** Some feeds hold their whole archive, and some add to it at the end. */
function newest(entries: Entry[]): Entry[] {
  if (entries.length <= MAX_ITEMS) return entries
  const dated = entries.map((entry) => ({ entry, day: dayOf(entry) ?? '' }))
  dated.sort((one, other) => other.day.localeCompare(one.day))
  return dated.slice(0, MAX_ITEMS).map(({ entry }) => entry)
}

function itemOf(entry: Entry, base: string | undefined): FeedItem {
  const text = clip(plain(entry.text), MAX_TEXT_CHARACTERS)
  const title = clip(plain(entry.title) || text, MAX_TITLE_CHARACTERS)
  const url = addressOf(entry.link, base) ?? addressOf(entry.id, undefined)
  const named = [identityOf(url ?? ''), withoutStamps(title)]
  // Some feeds make an item's id of its date, so what it says identifies it too.
  const keys = [
    entry.id ? keyOf(identityOf(entry.id)) : keyOf(...named),
    keyOf(...named, withoutStamps(text)),
  ]
  return { keys, title, text, url, date: dayOf(entry) }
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
  const href = link && URL.canParse(link, base) ? new URL(link, base).href : ''
  return isWebAddress(href) && href.length <= MAX_URL_CHARACTERS ? href : undefined
}

/** RSS does not say whether a text is HTML, and "Vec<T> is faster" is not. */
function plain({ value = '', isHtml = MARKUP.test(value) }: Text): string {
  if (!isHtml) return tidy(value)
  const page = parseHtml(`<html><body>${value}</body></html>`)
  const blocks = htmlBlocks(page, { keepLinks: true })
  return blocks.map(textOf).join('\n')
}
