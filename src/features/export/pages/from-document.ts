import type { Messages } from '../../../i18n/en.ts'
import { messages } from '../../../i18n/messages.ts'
import {
  type DocumentSection,
  type Part,
  type ReportDocument,
  spansOf,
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

function headingOf({ role, heading, parts }: DocumentSection, words: Messages): string | undefined {
  if (role === 'notes') return words.exported.notes
  const isSummary = role === 'answer' && parts[0]?.type === 'paragraph'
  return heading ?? (isSummary ? words.exported.summary : undefined)
}

async function pagePartsOf(part: Part, { sources, language }: ReportDocument): Promise<PagePart[]> {
  switch (part.type) {
    case 'paragraph':
    case 'note':
      return [{ type: 'paragraph', spans: running(spansOf(part.sentences)) }]
    case 'working':
      return [{ type: 'quote', spans: running(spansOf(part.sentences)) }]
    case 'quote':
      return [{ type: 'quote', spans: part.sentence.spans }]
    case 'list': {
      const { lead, items, isNumbered } = part
      return [
        ...(lead ? [{ type: 'paragraph', spans: lead } as const] : []),
        { type: 'list', isNumbered, items: items.map(({ spans }) => running(spans)) },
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
