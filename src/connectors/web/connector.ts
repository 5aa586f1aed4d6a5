import { createOriginals } from '../../documents/copies.ts'
import type { Parser } from '../../documents/parser.ts'
import { indexDocuments } from '../../documents/passage-index.ts'
import { rank } from '../../documents/ranking.ts'
import { termsOf } from '../../i18n/terms.ts'
import { unique } from '../../lib/text.ts'
import { isMessageLink } from '../../report/links.ts'
import type { Connector } from '../../research/connector.ts'
import { feeOf } from './back-ends/registry.ts'
import type { Outside } from './web.ts'

/** The search back ends, each a place of its own, and the pages that they and links lead to. */
export function webConnector({
  web,
  parser,
}: {
  web: Outside
  parser: Parser
}): Connector<unknown> {
  return {
    id: 'web',
    isBuiltIn: true,
    isPrivate: false,
    places: web.names(),
    feeOf,
    warmUp() {
      if (web.names().length > 0) parser.warmUp()
    },
    async search(query) {
      const { text, only, originals = createOriginals() } = query
      if (termsOf(text).length === 0) return { places: web.names(only).map((name) => ({ name })) }
      const { taken, places, undated } = await web.search(query, async (pages) => {
        const documents = unique(pages.map(originals))
        const indexes = [await indexDocuments(documents)]
        return rank(text, indexes, 1).length > 0 ? { documents, indexes } : undefined
      })
      if (undated.length === 0) return { ...taken, places }
      // The scope keeps these from the hits. They are ranked so that those which match can be named.
      const indexes = [...(taken?.indexes ?? []), await indexDocuments(undated)]
      return { ...taken, places, indexes }
    },
    read: async (url, { scope, signal, originals = createOriginals() }) =>
      isMessageLink(url) ? undefined : originals(await web.read(url, scope, signal)),
  }
}
