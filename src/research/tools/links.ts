import { extname } from 'node:path'
import type { Document, Link } from '../../documents/document.ts'
import { termsOf } from '../../i18n/terms.ts'
import { clip, uniqueBy } from '../../lib/text.ts'
import { allowsAddress } from '../../report/scope.ts'
import { tag } from '../agents/prompt.ts'
import type { SourcePolicy } from '../source-policy.ts'

/** The links that one researcher may follow. It names them by id, so it can make up no address. */
export interface Links {
  offer(links: Link[]): string
  urlOf(id: string): string | undefined
  /** Those offered since the last call, to be stored. */
  unsaved(): Record<string, string> | undefined
}

const MAX_OFFERED = 6
const MAX_TEXT_CHARACTERS = 150
const MAX_LEADS = 4
/** A page often only announces a report, whose figures are in the file. */
const DOWNLOAD = /\.(?:pdf|xlsx|csv|docx|pptx)(?:$|[?#])/i

/** The few links of these pages that promise most for a query. */
export function leadsOf(query: string, pages: Document[]): Link[] {
  const wanted = new Set(termsOf(query))
  const read = new Set(pages.map(({ source }) => source.location))
  const links = new Map(pages.flatMap(({ links = [] }) => links).map((link) => [link.url, link]))
  const scoreOf = ({ text, url }: Link): number => {
    const terms = new Set(termsOf(`${text} ${new URL(url).pathname}`))
    const share = [...terms].filter((term) => wanted.has(term)).length / wanted.size
    return share + (DOWNLOAD.test(url) ? 0.5 : 0)
  }
  return [...links.values()]
    .map((link) => ({ link, score: read.has(link.url) ? 0 : scoreOf(link) }))
    .filter(({ score }) => score >= 0.5)
    .sort((a, b) => b.score - a.score)
    .slice(0, MAX_LEADS)
    .map(({ link }) => link)
}

export function openLinks(sourcePolicy: SourcePolicy, earlier: Record<string, string>): Links {
  const urls = new Map(Object.entries(earlier))
  let saved = urls.size
  return {
    unsaved() {
      const added = [...urls].slice(saved)
      saved = urls.size
      return added.length > 0 ? Object.fromEntries(added) : undefined
    },
    urlOf: (id) => urls.get(id.trim().toLowerCase()),
    offer(links) {
      const scope = sourcePolicy.scope()
      const allowed = links.filter(
        ({ url }) => sourcePolicy.mayFollowLinks() && allowsAddress(scope, url),
      )
      const distinct = uniqueBy(allowed, ({ url }) => url)
      const shown = distinct.slice(0, MAX_OFFERED).map(({ text, url }) => {
        const id = `l${urls.size + 1}`
        urls.set(id, url)
        const { hostname: site, pathname } = new URL(url)
        const format = extname(pathname).slice(1, 6) || undefined
        return tag('link', clip(text, MAX_TEXT_CHARACTERS), { id, site, format })
      })
      return shown.join('\n')
    },
  }
}
