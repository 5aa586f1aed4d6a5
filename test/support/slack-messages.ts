import type { MessageAttachment, RichTextBlock, TableBlock } from '@slack/types'

// The parts of a message as Slack sends them to an app.

export const richText = (text: string): RichTextBlock => ({
  type: 'rich_text',
  elements: [{ type: 'rich_text_section', elements: [{ type: 'text', text }] }],
})

/** Cells pasted from a spreadsheet. They are in no `text`, and the fallback says nothing. */
export function pasted(...rows: (string | number)[][]): MessageAttachment {
  if (rows.length > 100 || rows.some(({ length }) => length > 20))
    throw new Error('Slack takes 100 rows of 20 cells')
  const table: TableBlock = {
    type: 'table',
    rows: rows.map((cells, row) =>
      cells.map((cell) => {
        if (typeof cell === 'number') return { type: 'raw_number', value: cell, text: `${cell}` }
        return row === 0 ? richText(cell) : { type: 'raw_text', text: cell }
      }),
    ),
  }
  return { fallback: '[no preview available]', blocks: [table] }
}

export const FORWARD_LINK = 'https://team.slack.example/archives/CSALES/p1718600000000100'

/** A forward has its words three times over. */
export const forwarded = (author: string, text: string, fields = {}) => ({
  is_share: true,
  is_msg_unfurl: true,
  from_url: FORWARD_LINK,
  ts: '1718600000.000100',
  author_id: 'UELSEWHERE',
  author_name: author,
  channel_id: 'CSALES',
  text,
  fallback: `[June 17th, 2024 4:53 AM] ${author}: ${text}`,
  message_blocks: [
    {
      team: 'T1',
      channel: 'CSALES',
      ts: '1718600000.000100',
      message: { blocks: [richText(text)] },
    },
  ],
  footer: 'Slack Conversation',
  ...fields,
})
