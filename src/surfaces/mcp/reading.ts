import { z } from 'zod'
import { type Document, omissionsOf } from '../../documents/document.ts'
import { positionText } from '../../documents/outline.ts'
import { messages } from '../../i18n/messages.ts'
import { UsageError } from '../../lib/errors.ts'
import { grouped, oneLine, unique } from '../../lib/text.ts'
import { ambiguitiesIn, notRead, omissionsBehind } from '../../report/omissions.ts'
import { operatorRefusal, withOperators, withoutOperators } from '../../report/operators.ts'
import { ANYWHERE } from '../../report/scope.ts'
import type { Excerpt, Source } from '../../report/source.ts'
import { addressOf, type Documents, idOf, urlOf } from './documents.ts'
import { documentParts, partNumbersOf } from './parts.ts'
import { fitting } from './size.ts'
import { READ_ONLY, type Result, type Tool, tool } from './tool.ts'

// ChatGPT's research wants these two tools, each with one string, and the fields of their results.

const PASSAGES = 10
const MAX_QUERY_CHARACTERS = 1000

export const documentId = z.string().min(1).max(2000)

export function searchTool(documents: Documents): Tool {
  return tool({
    name: 'search',
    description:
      'Searches the team’s library by keywords, in Indonesian or English. Gives documents, or the parts of long ones, best first, each with its id and the passages that match.',
    input: z.object({ query: z.string().trim().min(1).max(MAX_QUERY_CHARACTERS) }),
    annotations: READ_ONLY,
    async call({ query }, signal) {
      const refusal = operatorRefusal(query, 'en')
      if (refusal) throw new UsageError(refusal)
      const text = withoutOperators(query)
      // The detector's tables take a while to load.
      const language = (await import('../../i18n/detect.ts')).detectLanguage(text)
      const scope = withOperators(ANYWHERE, query, new Date())
      const found = await documents.search({ text, language, scope, limit: PASSAGES, signal })
      const { excerpts, places, skipped } = found
      if (places.length === 0)
        throw new UsageError('The query rules out the library, and search looks nowhere else.')
      const notes = [
        ...notRead(
          [
            ...omissionsBehind(excerpts),
            ...skipped.filter(({ isUnrelated }) => !isUnrelated || excerpts.length === 0),
          ],
          messages.en,
        ),
        ...ambiguitiesIn(excerpts, messages.en),
      ]
      if (excerpts.length === 0 && places.some(({ outage }) => outage))
        throw new UsageError(`Part of the library could not be searched. ${notes.join(' ')}`)
      const results: Hit[] = []
      for (const passages of grouped(excerpts, ({ source }) => source.location))
        results.push(...(await hitsOf(passages, documents, signal)))
      const shown = fitting(results)
      const bare = results.slice(shown.length).map(({ text: _text, ...result }) => result)
      if (bare.length > 0) notes.push('The passages of the last results did not fit. Fetch them.')
      return { results: [...shown, ...bare], ...(notes.length > 0 && { notes }) }
    },
  })
}

type Hit = Result & { text: string }

/** One for each part of the document that has any of these passages. */
async function hitsOf(
  passages: Excerpt[],
  documents: Documents,
  signal: AbortSignal,
): Promise<Hit[]> {
  const id = idOf(passages[0]?.source.location ?? '')
  const document = await documents.open(id, signal).catch((error: unknown) => {
    // It has changed since it was indexed, and fetch will say how.
    if (!(error instanceof UsageError)) throw error
  })
  const numbers = partNumbersOf(passages, document?.blocks ?? [])
  return unique(numbers).flatMap((part) =>
    hitOf(
      passages.filter((_, at) => numbers[at] === part),
      part,
    ),
  )
}

function hitOf(passages: Excerpt[], part: number): Hit[] {
  const texts = passages.map((one) => {
    const position = positionText(one)
    return position ? `[${position}]\n${one.text}` : one.text
  })
  return passages
    .slice(0, 1)
    .map(({ source }) => ({ ...headOf(source, part), date: source.date, text: texts.join('\n\n') }))
}

function headOf({ location, title }: Source, part: number): Result {
  return { id: idOf(location, part), title: oneLine(title), url: urlOf(location, part) }
}

export function fetchTool(documents: Documents): Tool {
  return tool({
    name: 'fetch',
    description:
      'Gives a document that search found, as Markdown. A long one comes in parts: metadata.next is the id of the next, and ID#page=N gives the part in which a page or slide begins.',
    input: z.object({ id: documentId }),
    annotations: READ_ONLY,
    async call({ id }, signal) {
      const document = await documents.open(id, signal)
      const { source, pageCount } = document
      const { location, date, publisher } = source
      const parts = documentParts(document.blocks).map(({ text }) => text)
      const part = partNamed(id, parts, document)
      const next = part < parts.length ? idOf(location, part + 1) : undefined
      const omissions = omissionsOf(document).map((one) => ({ ...one, location }))
      const [omitted] = notRead(omissions, messages.en)
      // A client may show its model the text alone.
      const ending = next ? `Fetch the id ${JSON.stringify(next)} for the next.` : 'It is the last.'
      const remarks = [parts.length > 1 && `Part ${part} of ${parts.length}. ${ending}`, omitted]
      const text = [parts[part - 1], ...remarks.flatMap((one) => (one ? `[${one}]` : []))]
      return {
        ...headOf(source, part),
        text: text.join('\n\n'),
        metadata: { part, parts: parts.length, next, pages: pageCount, date, publisher, omitted },
      }
    },
  })
}

function partNamed(id: string, parts: string[], { pageCount }: Document): number {
  const { unit, number } = addressOf(id).at ?? { unit: 'part', number: 1 }
  const most = unit === 'part' ? parts.length : pageCount
  if (!most) throw new UsageError('This document has no pages. Leave #page out.')
  if (number < 1 || number > most)
    throw new UsageError(`#${unit} takes a number from 1 to ${most} for this document.`)
  if (unit === 'part') return number
  const mark = new RegExp(`^\\[(?:page|slide) ${number}[,\\]]`, 'm')
  const index = parts.findIndex((text) => mark.test(text))
  if (index < 0) throw new UsageError(`Page ${number} has no text that could be read.`)
  return index + 1
}
