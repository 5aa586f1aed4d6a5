import { messages } from '../../../i18n/messages.ts'
import {
  headingOf,
  type Part,
  type ReportDocument,
  spansOf,
  withReference,
} from '../../../report/document/document.ts'
import { documentOf } from '../../../report/document/from-outcome.ts'
import { isWebAddress } from '../../../report/links.ts'
import type { Outcome } from '../../../report/report.ts'
import { encodeDestination } from '../../../report/text/markup.ts'
import { appendixParts } from './appendix.ts'
import { heading, type Layout, type PagePart, running } from './layout.ts'
import { tableParts } from './tables.ts'

/** Sets an outcome for A4: its charts are drawn, its tables fitted, and its addresses printed. */
export async function layOut(outcome: Outcome, withEvidence: boolean): Promise<Layout> {
  const document = documentOf(outcome)
  const { title, dateline, language } = document
  const words = messages[language]
  const parts: PagePart[] = []
  for (const section of document.sections) {
    const text = headingOf(section, words)
    if (text) parts.push(heading(text))
    for (const part of section.parts) parts.push(...(await pagePartsOf(part, document)))
  }
  if (outcome.type === 'report' && withEvidence) parts.push(...appendixParts(outcome.report, words))
  return { title, dateline, language, parts }
}

async function pagePartsOf(part: Part, { sources, language }: ReportDocument): Promise<PagePart[]> {
  switch (part.type) {
    case 'paragraph':
    case 'note':
      return [{ type: part.type, spans: running(spansOf(part.sentences.map(withReference))) }]
    case 'working': {
      const sql: PagePart[] = part.sql ? [{ type: 'code', text: part.sql.join('\n') }] : []
      return [{ type: 'working', spans: running(spansOf(part.sentences)) }, ...sql]
    }
    case 'quote':
      return [
        {
          type: 'quote',
          spans: [...part.sentence.spans.slice(0, 1), ...running(part.sentence.spans.slice(1))],
        },
      ]
    case 'list': {
      const { lead, items, isNumbered } = part
      return [
        ...(lead ? [{ type: 'caption', spans: lead } as const] : []),
        {
          type: 'list',
          isNumbered,
          items: items.map((item) => running(withReference(item).spans)),
        },
      ]
    }
    case 'code':
      return [{ type: 'code', text: part.lines.join('\n') }]
    case 'table':
      return tableParts(part, messages[language])
    case 'chart': {
      const { drawChart } = await import('../chart/draw.ts')
      return [{ type: 'picture', picture: await drawChart({ ...part, sources, language }) }]
    }
    // On paper a link is of no use, so the address is printed too.
    case 'sources':
      return part.items.map(({ source: { n, location }, spans }) => {
        const address = { text: `\n${location}`, url: encodeDestination(location), isAside: true }
        const printed = isWebAddress(location) ? [address] : []
        return { type: 'source', mark: `[${n}]`, spans: [...running(spans), ...printed] }
      })
  }
}
