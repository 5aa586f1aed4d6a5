import { linkWithout, secretsIn, textWithout } from '../../documents/snapshots/address.ts'
import { keyOf } from '../../documents/snapshots/snapshot.ts'
import { clip, firstThatFit } from '../../lib/text.ts'
import { allowsAddress, type Scope } from '../../report/scope.ts'
import { cleanBody, cleanName } from '../clean.ts'
import type { NewsEntry, NewsEvent } from './payloads.ts'

const MAX_ENTRIES = 30
/** Shared among a feed's items. A page's passages are short already, and are never cut. */
const MAX_ITEM_CHARACTERS = 7500
/** All of it goes into one prompt. */
const MAX_CHARACTERS = 14_000
/** Indonesian and English words differ mostly in their affixes, so their starts are compared. */
const WORD_START = /(?<!\p{L})\p{L}{3,5}/gu

interface Comparison {
  entries: NewsEntry[]
  change: NewsEvent['change']
  /** When the memory that they were compared with was made. It keys the event, so a repeated poll stores no second one. */
  after: number
  address: string
  scope: Scope
  instruction?: string
}

/** All that one poll found, as one event of bounded size. None if it found nothing. */
export function newsOf({ change, after, address, scope, ...found }: Comparison): NewsEvent[] {
  const allowed = found.entries.filter(({ url }) => !url || allowsAddress(scope, url))
  const secrets = secretsIn(new URL(address))
  const share = Math.floor(MAX_ITEM_CHARACTERS / Math.min(allowed.length, MAX_ENTRIES))
  const shortened = likeliestFirst(allowed, found.instruction)
    .slice(0, MAX_ENTRIES)
    .map((entry) => cleaned(entry, secrets))
    .map((entry) => (change === 'changed' ? entry : { ...entry, text: clip(entry.text, share) }))
  const entries = fitting(shortened)
  const [first] = entries
  if (!first) return []
  const { title, text, before } = first
  return [
    {
      type: 'news',
      change,
      key: keyOf(String(after), JSON.stringify(entries)),
      subject: 'news',
      at: new Date().toISOString(),
      title: change === 'published' ? title : cleanName(text || before || title),
      url: first.url,
      entries,
      count: allowed.length,
    },
  ]
}

/** Where some may be left out, those that share words with the instruction are kept. */
function likeliestFirst(entries: NewsEntry[], instruction = ''): NewsEntry[] {
  const asked = instruction.toLowerCase().match(WORD_START) ?? []
  const scored = entries.map((entry) => {
    const said = `${entry.title} ${entry.text} ${entry.before ?? ''}`.toLowerCase()
    return { entry, score: asked.filter((word) => said.includes(word)).length }
  })
  return scored.sort((a, b) => b.score - a.score).map(({ entry }) => entry)
}

function cleaned(
  { title, text, before, url, date, isEdit }: NewsEntry,
  secrets: string[],
): NewsEntry {
  return {
    title: cleanName(textWithout(secrets, title)),
    text: cleanBody(textWithout(secrets, text)),
    before: before && cleanBody(textWithout(secrets, before)),
    url: url && linkWithout(secrets, url),
    date,
    isEdit,
  }
}

function fitting(entries: NewsEntry[]): NewsEntry[] {
  return firstThatFit(
    entries,
    MAX_CHARACTERS,
    ({ title, text, before = '' }) => title.length + text.length + before.length,
  )
}
