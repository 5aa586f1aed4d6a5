import domainEndings from 'tlds' with { type: 'json' }
import { isUrl } from '../lib/urls.ts'

const REST = String.raw`[^\s<>|*[\]\\\x60]+`
const SCHEME = '(?:[a-z]{2,15}://|mailto:|www\\.)'
const NAME = String.raw`(?<![a-z\d-])(?:[a-z\d-]{1,63}\.){1,6}[a-z]{2,24}`
const DOTTED_WORDS = new RegExp(`${NAME}\\b`, 'gi')
const ENDINGS = new Set(domainEndings)

/** An address can carry data, as opposed to a site's bare name, such as Bisnis.com. */
export const ADDRESS = new RegExp(`${SCHEME}${REST}|${NAME}[/?]${REST}`, 'gi')

export function addressesIn(text: string): string[] {
  return [...text.matchAll(ADDRESS)].map(([found]) => found.replace(/[.,;:!?)'"”’]{1,5}$/, ''))
}

export function withoutAddresses(text: string): string {
  return text.replace(ADDRESS, '…')
}

/** In lower case and without `www.`, those within addresses included. */
export function siteNamesIn(text: string): string[] {
  const names = text.toLowerCase().match(DOTTED_WORDS) ?? []
  return names.filter(isSiteName).map((name) => name.replace(/^www\./, ''))
}

export function replaceSiteNames(text: string, replace: (name: string) => string): string {
  return text.replace(DOTTED_WORDS, (words) => (isSiteName(words) ? replace(words) : words))
}

function isSiteName(words: string): boolean {
  const [, ...endings] = words.toLowerCase().split('.')
  return endings.some((ending) => ENDINGS.has(ending))
}

export function isWebAddress(location: string): boolean {
  return /^https?:\/\/[^\s\p{Cc}]+$/iu.test(location) && isUrl(location)
}

/** Whether it is the permalink of a Slack message. Fetched, that gives only a login page. */
export function isMessageLink(location: string): boolean {
  return isWebAddress(location) && /^\/archives\/[A-Z\d]+\/p\d+$/.test(new URL(location).pathname)
}
