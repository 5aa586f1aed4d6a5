import { expect, test } from 'vitest'
import { textOf } from '../../../src/documents/document.ts'
import { readMessage, slackMessage } from '../../../src/surfaces/slack/message.ts'
import { outcomeMessages } from '../../../src/surfaces/slack/views.ts'
import { fact, outcomeOf, reportOf } from '../../support/outcomes.ts'
import { faultInMessage, textsOf, votesIn } from '../../support/slack-rules.ts'

const LOCATION = 'https://a.example/2024/(data)?x=1&y=2'
const heading = (text, more = {}) => ({ kind: 'heading', text, citations: [], ...more })
const upTo = (length, make) => Array.from({ length }, (_, n) => make(n))

function tableOf(headings, rows) {
  const cellOf = (text) => ({
    lines: [fact(text, 1, { cell: { text, subject: '', measure: '' } })],
  })
  const body = rows.map(([label, ...cells]) => ({
    label: heading(label, { cells: [label] }),
    cells: cells.map(cellOf),
  }))
  return { header: heading(headings.join(), { cells: headings }), body }
}

function messagesOf(...tables) {
  const sections = tables.map((table, n) => ({ heading: heading(`Bab ${n}`), body: [], table }))
  const sources = [{ n: 1, title: 'Data', location: LOCATION }]
  const report = reportOf({ answer: [fact('Naik.')], sections, sources })
  return outcomeMessages('thread', outcomeOf({ type: 'report', report }), 'U1')
}

const bestOf = (message) => ({ ...message, ...message.richer[0] })
const tablesIn = (messages) =>
  messages.flatMap((one) => bestOf(one).blocks).filter(({ type }) => type === 'table')

test('a table stands in its place, with links in its cells, figures flush right, and its text as it is', () => {
  const table = tableOf(['', 'Unit', 'Catatan'], [['<!here> *R&D* | a', '15.429', 'naik pesat']])
  const [{ blocks }] = messagesOf(table).map(bestOf)
  const { rows, column_settings } = blocks[2]

  expect(blocks.map(({ type }) => type).join(' ')).toBe(
    'section markdown table markdown context actions context_actions',
  )
  expect(faultInMessage({ blocks })).toBeUndefined()
  expect(column_settings.map(({ align }) => align)).toEqual(['left', 'right', 'left'])
  expect(rows[1][0]).toEqual({ type: 'raw_text', text: '<!here> *R&D* | a' })
  expect(rows[1][1].elements[0].elements.at(-1)).toEqual({
    type: 'link',
    text: '[1]',
    url: expect.stringContaining('https://a.example/2024/%28data%29?x=1&y=2'),
  })
})

test.each([
  ['250 rows', [[250, 1]], true],
  ['20 columns', [[12, 19]], true],
  ['three tables', upTo(3, () => [2, 2]), true],
  ['21 columns', [[3, 20]], false],
  ['eleven tables', upTo(11, () => [1, 1]), false],
])(
  'every form of %s has each value once and in order, within Slack’s limits',
  (_, sizes, isBlock) => {
    let count = 0
    const tables = sizes.map(([rows, columns]) =>
      tableOf(
        upTo(columns + 1, (n) => `Kolom ${n}`),
        upTo(rows, (n) => [`Baris ${n}`, ...upTo(columns, () => `v${count++}`)]),
      ),
    )
    const messages = messagesOf(...tables)
    const plain = messages.flatMap((message) => message.plain.map((text) => ({ text })))

    for (const form of [messages.map(bestOf), messages, plain]) {
      const shown = form.flatMap(textsOf).join('\n')
      expect(form.map(faultInMessage).filter(Boolean)).toEqual([])
      expect(shown.match(/\bv\d+/g)).toEqual(upTo(count, (n) => `v${n}`))
    }
    expect(tablesIn(messages).length > 0).toBe(isBlock)
    for (const { rows } of tablesIn(messages)) expect(rows[0][0].text).toBe('Kolom 0')
    expect(messages.map(bestOf).flatMap(votesIn)).toHaveLength(2)
  },
)

test('a row that no message has room for arrives as text, between the pieces of its table', () => {
  const long = 'kata '.repeat(2500).trim()
  const rows = [
    ['a', '1'],
    [long, '2'],
    ['c', '3'],
  ]
  const messages = messagesOf(tableOf(['Nama', 'Unit'], rows))

  expect(messages.map(bestOf).map(faultInMessage).filter(Boolean)).toEqual([])
  expect(tablesIn(messages).map(({ rows }) => rows[1][0].text)).toEqual(['a', 'c'])
  expect(messages.map(bestOf).flatMap(textsOf).join().match(/kata/g)).toHaveLength(2500)
})

test('Riset reads its own table and feedback buttons back as it reads the Markdown', async () => {
  const api = { url: 'https://team.slack.example/', botId: 'B1', botUserId: 'UBOT' }
  const read = async ({ blocks }) => {
    const message = slackMessage.parse({ ts: '1718700000.000200', bot_id: 'B1', blocks })
    const { content } = await readMessage({ api, nameOf: async (id) => id }, 'C1', message)
    return content.blocks.map(textOf).join('\n')
  }
  const [message] = messagesOf(tableOf(['Merek', 'Unit'], [['BYD', '15.429']]))
  const text = await read(bestOf(message))

  expect(text).toMatch(/BYD.*15\.429/)
  expect(text).not.toMatch(/a\.example|Jawaban bagus|isGood/)
  expect(text).toBe(await read(message))
})
