import { messages } from '../../i18n/messages.ts'
import { unique } from '../../lib/text.ts'
import { ambiguityText } from '../../report/omissions.ts'
import { coverageLines } from '../../report/query.ts'
import {
  isOfficial,
  type Passage,
  positionOf,
  type Source,
  sourcesOf,
} from '../../report/source.ts'

type Attributes = Record<string, string | number | undefined>

/** Keeps text from opening or closing a tag. Mastra does not, even in messages and signals. */
export function inert(text: string): string {
  return text.replace(/<(?=\s*[/\p{L}!?])/gu, '&lt;')
}

/** Sets outside text apart from instructions. */
export function tag(name: string, text: string, attributes: Attributes = {}): string {
  const written = Object.entries(attributes)
    .filter(([, value]) => value !== undefined)
    .map(([key, value]) => ` ${key}="${inert(String(value)).replaceAll('"', "'")}"`)
  return `<${name}${written.join('')}>${inert(text)}</${name}>`
}

/** Passages under their sources. Models get no addresses, so they have none to mistype. */
export function showPassages(
  passages: Passage[],
  idOf?: (source: Source) => string | undefined,
): string {
  const named = new Set<string>()
  const shown = passages.map((passage) => {
    const { publisher, date, isFileDate, isSnippet, asked } = passage.source
    const title = unique(sourcesOf(passage).map((one) => one.title)).join('; ')
    const only = isSnippet ? 'a snippet' : undefined
    const official = isOfficial(passage) ? 'statistics' : undefined
    const details = {
      source: title,
      asked,
      publisher,
      official,
      [isFileDate ? 'saved' : 'date']: date,
      only,
    }
    const doubt = passage.table && ambiguityText([passage.table], messages.en)
    const { isOcr, ...place } = positionOf(passage)
    const ocr = isOcr && 'figures may be misread'
    const { query } = passage
    const text = query
      ? paragraphs(
          `SQL: ${query.sql}`,
          coverageLines(query, messages.en).join('\n'),
          `Result:\n${passage.text}`,
        )
      : passage.text
    // Where documents have ids, each is described once.
    const document = idOf?.(passage.source)
    const key = JSON.stringify([document, details])
    const isNamed = document !== undefined && !passage.source.partOf && named.has(key)
    named.add(key)
    return tag('passage', text, {
      id: passage.id,
      document,
      ...(!isNamed && details),
      ...place,
      is: passage.source.isReply && 'a reply',
      version: passage.source.isEarlier && 'earlier',
      ocr,
      doubt,
    })
  })
  return shown.join('\n')
}

export function paragraphs(...parts: (string | null | undefined | false)[]): string {
  return parts.filter(Boolean).join('\n\n')
}
