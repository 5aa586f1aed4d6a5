import { DAY_MS } from '../../lib/durations.ts'
import { looksRandom } from './address.ts'
import type { DataNode } from './snapshot.ts'
import { announcesDate, withoutStamps } from './stamps.ts'

// Which values of JSON or XML change by themselves. A value's form and behaviour decide where they
// can, and its key where they cannot: nothing else tells a count of views from a price.

const CLOCK_SLACK_MS = 2 * 60 * 1000

/** Never taken for a counter or an id, however often it changes. */
const VALUED =
  /\b(?:prices?|costs?|fees?|amount|harga|tarif|biaya|version|versi|status|state|limits?|max|quota|kuota|included)\b/
const TOKEN =
  /\b(?:nonce|csrf|xsrf|etag|secret|password|signature|(?:request|req|trace|span|correlation|session|ray) ?id)$/
/** These may as well name a coin or a revenue, so their values must be as long as a token's. */
const MAYBE_TOKEN = /\b(?:token|cursor|rev)$/
const OPAQUE = /^\S{16,}$/
const COUNTER =
  /\b(?:(?:page)?views?|hits|visits|visitors|downloads?|likes|stars|stargazers|watchers|followers|uptime|last serial|dilihat|dibaca|diunduh|kunjungan|pengunjung)\b/
const STAMP =
  /\b(?:updated?|modified|generated|checked|refreshed|fetched|cached|timestamp|now|server ?time|last(?:mod|update|build)\w*|diperbarui)\b/
const TIME = /\b(?:at|time|date|ts|on|for|waktu|tanggal)$/
const BUILD = /\b(?:commit|sha\d*|revision|digest|build|release|image|tag)\b/
const DATE = /^(?:\d{4}-\d\d-\d\d(?:[T ]\d\d:\d\d.*)?|\w{3}, \d\d? \w{3} \d{4} \d\d:\d\d.*)$/
const DAY = /^\d{4}-\d\d-\d\d$/
const EPOCH = /^[1-3]\d{9}(?:\d{3}|\.\d+)?$/
const NUMBER = /^-?\d[\d.,]*$/

/** A value, and when it was read. */
export interface Reading {
  text: string
  at: number
}

/** Whether a field is a token or a stamp by its key, and so not worth keeping. */
export function isBookkeeping({ name, text }: DataNode, parent: string): boolean {
  const words = wordsOf(name || parent)
  if (TOKEN.test(words)) return true
  if (MAYBE_TOKEN.test(words) && OPAQUE.test(text) && !NUMBER.test(text)) return true
  return STAMP.test(words) && (DATE.test(text) || EPOCH.test(text) || text === 'null')
}

/** The key, of a number or of what holds it, that suggests a counter. It is a guess, so people are told it. */
export function counterKeyOf(text: string, key: string, parent = ''): string | undefined {
  if (!NUMBER.test(text) || VALUED.test(wordsOf(key))) return undefined
  return [key, parent].find((name) => COUNTER.test(wordsOf(name)))
}

/** Whether a value that differs between two reads in a row can be ignored from then on. */
export function canIgnore(name: string, text: string): boolean {
  return !VALUED.test(wordsOf(name)) && /\d|^\S{16,}$/.test(text)
}

/** Whether a change is only a clock's, or one random id in place of another. */
export function isNoise(name: string, before: Reading, now: Reading): boolean {
  const words = wordsOf(name)
  const [was, is] = [before, now].map((reading) => timeOf(reading, words))
  if (was !== undefined && is !== undefined) {
    // A deadline can move by just the time between two polls, but it is on the minute or a second before.
    const hasSeconds = [was, is].some((time) => ![0, 59_000].includes(time % 60_000))
    const drift = Math.abs(is - was - (now.at - before.at))
    if (hasSeconds && drift < CLOCK_SLACK_MS) return true
    if (announcesDate(words)) return false
    if (was > before.at + DAY_MS || is > now.at + DAY_MS) return false
    return !DAY.test(now.text) || now.at - is < 2 * DAY_MS
  }
  if ([before, now].every(({ text }) => /^[\w+/=-]+$/.test(text) && looksRandom(text))) {
    return !VALUED.test(words) && !BUILD.test(words)
  }
  const isProse = [before, now].every(({ text }) => /[ :]/.test(text))
  return isProse && withoutStamps(before.text, words) === withoutStamps(now.text, words)
}

/** A price in rupiah can look like a count of seconds since 1970. */
function timeOf({ text, at }: Reading, words: string): number | undefined {
  if (DATE.test(text)) return Date.parse(text) || undefined
  if (!EPOCH.test(text) || VALUED.test(words)) return undefined
  const time = Number(text) * (/^\d{13}$/.test(text) ? 1 : 1000)
  const isTime = TIME.test(words) || announcesDate(words) || Math.abs(time - at) < DAY_MS
  return isTime ? time : undefined
}

/** "viewCount" and "view_count" are both "view count". */
export function wordsOf(name: string): string {
  return name
    .replace(/(?<=\p{Ll})(?=\p{Lu})|[^\p{L}\d]+/gu, ' ')
    .trim()
    .toLowerCase()
}
