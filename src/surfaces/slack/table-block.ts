import type { RichTextElement, TableBlock } from '@slack/types'
import { oneLine } from '../../lib/text.ts'
import {
  holdsFigures,
  type Span,
  spansOf,
  type TablePart,
  textOf,
} from '../../report/document/document.ts'
import { encodeDestination } from '../../report/text/markup.ts'

type Cell = TableBlock['rows'][number][number]

/** `rows` are those of the table that one message has room for. Slack shows a cell's text as it is. */
export function tableBlock(table: TablePart, rows: TablePart['rows']): TableBlock {
  const { headings } = table
  return {
    type: 'table',
    rows: [
      headings.map((text) => cellOf([{ text }])),
      ...rows.map((row) => headings.map((_, column) => cellOf(spansOf(row[column] ?? [], '; ')))),
    ],
    column_settings: headings.map((_, column) => ({
      align: holdsFigures(table, column) ? 'right' : 'left',
      is_wrapped: true,
    })),
  }
}

/** Slack refuses an empty text. */
function cellOf(spans: Span[]): Cell {
  if (!spans.some(({ url }) => url))
    return { type: 'raw_text', text: oneLine(textOf(spans)) || ' ' }
  const elements = spans.filter(({ text }) => text).map(elementOf)
  return { type: 'rich_text', elements: [{ type: 'rich_text_section', elements }] }
}

function elementOf({ text, url }: Span): RichTextElement {
  return url ? { type: 'link', text, url: encodeDestination(url) } : { type: 'text', text }
}
