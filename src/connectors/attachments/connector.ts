import { countMatches, rank } from '../../documents/ranking.ts'
import { inTurn } from '../../lib/text.ts'
import { asksForGist, linksIn, pointsAtAttachment } from '../../report/given.ts'
import type { Excerpt } from '../../report/source.ts'
import type { LoadedAttachments } from '../../research/attachments.ts'
import type { Connector } from '../../research/connector.ts'
import { PASSAGES_PER_QUERY } from '../../research/find.ts'

/** A thread's links and files. They are ranked by themselves, so that the web cannot crowd them out. */
export const attachmentsConnector: Connector = {
  id: 'given',
  isBuiltIn: true,
  // Everyone in the channel has seen them. A file's text is screened all the same.
  isPrivate: false,
  isLocal: true,
  area: 'thread',
  async search({ text, isCounted }, { attached, request }) {
    const { read, skipped } = await attached()
    const excerpts = passagesFor(text, read, request.topic)
    const isCut = isCounted && excerpts.length >= PASSAGES_PER_QUERY
    const indexes = read.map(({ index }) => index)
    return {
      excerpts,
      matched: isCut ? Math.max(countMatches(text, indexes), excerpts.length) : undefined,
      wholeDocuments: read.map(({ passages }) => passages),
      documents: read.map(({ document }) => document),
      places: read.length > 0 ? [{ name: 'given' }] : [],
      skipped,
    }
  },
  list: async (_query, { attached }) =>
    (await attached()).read.map(({ document }) => document.source),
  read: async (location, _query, { attached }) =>
    (await attached()).read.find(({ document }) => document.source.location === location)?.document,
}

function passagesFor(text: string, read: LoadedAttachments['read'], topic: string): Excerpt[] {
  const indexes = read.map(({ index }) => index)
  const hits = rank(text, indexes, PASSAGES_PER_QUERY)
  // "What does this say?" shares no word with what it points at.
  const wantsGist = asksForGist(topic) || (hits.length === 0 && pointsAtAttachment(topic))
  // Nor does "why did this fail?" with an error, which is what a look-up opens with.
  const lookedUp = read.filter(
    ({ url, document }) => document.source.isFromRepository && linksIn(topic).includes(url),
  )
  const sampled = wantsGist && lookedUp.length === 0 ? read : lookedUp
  if (sampled.length === 0) return hits
  const share = Math.ceil(PASSAGES_PER_QUERY / sampled.length)
  const samples = inTurn(
    sampled.map(({ document, passages }) =>
      document.source.isFromRepository ? passages.slice(0, share) : sampleOf(passages, share),
    ),
  )
  return inTurn([samples, hits.filter((hit) => !samples.some(({ text }) => text === hit.text))])
}

/** Its opening, and passages at even steps through the rest. */
function sampleOf(passages: Excerpt[], count: number): Excerpt[] {
  const step = Math.ceil(passages.length / count)
  return passages.filter((_, index) => index % step === 0)
}
