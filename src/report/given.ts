import { oneLine } from '../lib/text.ts'
import { ADDRESS, isMessageLink, isWebAddress, siteNamesIn } from './links.ts'
import { withoutOperators } from './operators.ts'
import { phrasesIn, withoutLimits } from './phrases.ts'

// The links and files that people give, and what is left of their words to search for.

/** A file as a surface names it. */
export interface AttachedFile {
  name: string
  /** Where the surface keeps it. */
  url: string
  size: number
}

const MAX_LINK_CHARACTERS = 2000
const SUMMARY =
  /\b(?:summar|tl;?dr|key (?:points|takeaways)|(?:me)?(?:ringkas|rangkum)|poin (?:utama|penting))/i

/** Whether it asks for the gist of what it gives, for which no query would find the passages. */
export function asksForGist(text: string): boolean {
  if (phrasesIn(text).some(({ meaning }) => meaning === 'gist')) return true
  const { length } = searchWordsOf(text).match(/\p{L}+/gu) ?? []
  return SUMMARY.test(text)
    ? pointsAtAttachment(text) || length <= 3
    : pointsAtAttachment(text) && length === 0
}

export function pointsAtAttachment(text: string): boolean {
  return linksIn(text).length > 0 || phrasesIn(text).some(({ namesFile }) => namesFile)
}

/** The links to read. Those to Slack itself are left out, since they give its login page. */
export function linksIn(text: string): string[] {
  const links = (withoutOperators(text).match(ADDRESS) ?? []).flatMap(
    (found) => linkOf(found) ?? [],
  )
  return links.filter(
    (link) => !isMessageLink(link) && !/\.slack\.com$/.test(new URL(link).hostname),
  )
}

/** What is left to search for. */
export function searchWordsOf(text: string): string {
  const words = withoutOperators(withoutLimits(text))
  return oneLine(words.replace(ADDRESS, (found) => (linkOf(found) ? ' ' : found)))
}

/** Slack shows a pasted link without its scheme, but in lower case, unlike "Booking.com/Agoda". */
function linkOf(found: string): string | undefined {
  if (found.length > MAX_LINK_CHARACTERS) return undefined
  const address = withoutTrailingMarks(found)
  const [host = ''] = address.split(/[/?]/)
  const isBare = /^[a-z\d.-]+$/.test(host) && siteNamesIn(host).length > 0
  return [address, isBare ? `https://${address}` : ''].find(isWebAddress)
}

/** A closing bracket belongs to the address only if the address opened it. */
function withoutTrailingMarks(found: string): string {
  const [marks = ''] = /[.,;:!?'"”’)]{1,10}$/.exec(found) ?? []
  const address = found.slice(0, found.length - marks.length)
  const open = address.split('(').length - address.split(')').length
  return address + (open > 0 && marks.includes(')') ? ')' : '')
}
