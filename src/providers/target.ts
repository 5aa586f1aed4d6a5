import { isUrl } from '../lib/urls.ts'
import { siteNamesIn } from '../report/links.ts'
import { withoutOperators } from '../report/operators.ts'

// The ways in which a target can be written. Which of them names what is each provider's to say.

export const NAME =
  /^(?<name>[\w-]+\/[\w.-]+?)(?: ?#(?<number>\d{1,9}))?[,.]?(?: \(https?:\S+\))?(?= |$)/
/** A link with a label of its own reaches here as "label (address)". */
const LABELLED = /^(?:\S+|(?!\S*[./]\w)[^()]{1,100}) \((https?:\/\/\S+)\)[,.:]?(?= |$)/i
const SCHEME = /^[a-z]+:\/\//i
/** "owner/" alone, or a name with a wildcard in it. */
const MANY = /^(?=\S*\*|[\w-]+\/$)[\w*-]+\/[\w.*-]*$/
const PREFIXED = /^[a-z][\w-]*:\S/i

/** Whether a text starts as a target does, and so is no topic: a path, an address or `source:name`. */
export function startsWithTarget(given: string): boolean {
  const text = unwrap(given)
  const isRemote = /^(?:git@[\w.-]+[/:]|[\w-]+\.[\w.-]+:)[\w-]+\/[\w.-]/i.test(text)
  return isRemote || Boolean(NAME.exec(text) ?? addressIn(text) ?? unwatchableIn(text))
}

export function unlabelled(text: string): string {
  return text.replace(LABELLED, '$1')
}

/** A first word that is written as a target, and why it cannot be one if no provider knows it. */
export function unwatchableIn(
  given: string,
): { name: string; why: 'many' | 'unknown' } | undefined {
  const [word = ''] = unwrap(given).split(' ')
  const name = word.replace(/[,.]$/, '')
  if (MANY.test(name)) return { name, why: 'many' }
  return PREFIXED.test(name) && withoutOperators(name) ? { name, why: 'unknown' } : undefined
}

/** Without the marks and the word that people put around a target. */
export function unwrap(text: string): string {
  return text
    .replace(/^(?:repo(?:sitory|sitori)?|feed|rss|page|halaman|situs) /i, '')
    .replace(/^[`"“]([^`"”]+)[`"”]/, '$1')
    .replace(/^[<*_](?=\S*\w)(\S+)[>*_](?= |$)/, '$1')
    .replace(/^ci: /i, 'ci:')
}

export function addressIn(given: string): { url: URL; rest: string } | undefined {
  const text = unlabelled(given)
  const [word = ''] = text.split(' ')
  const typed = word.replace(/[,.;:!]{1,3}$/, '')
  const [host = ''] = typed.split(/[/?#]/)
  const isBareSite = /^[\w.-]+(?::\d+)?$/.test(host) && siteNamesIn(host).length > 0
  const address = isBareSite ? `https://${typed}` : typed
  if (!SCHEME.test(address) || !isUrl(address)) return undefined
  const url = new URL(address)
  url.hash = ''
  return { url, rest: text.slice(word.length).trim() }
}
