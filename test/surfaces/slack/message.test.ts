import { expect, test } from 'vitest'
import { textOf } from '../../../src/documents/document.ts'
import { passagesOf } from '../../../src/documents/passages.ts'
import { isPrivateText } from '../../../src/report/privacy.ts'
import { areSeveralVoices } from '../../../src/research/data/with-data.ts'
import { readMessage, slackMessage } from '../../../src/surfaces/slack/message.ts'
import { FORWARD_LINK, forwarded, pasted, richText } from '../../support/slack-messages.ts'

const api = { url: 'https://team.slack.example/', botId: 'B1', botUserId: 'UBOT' }
const workspace = { api, nameOf: async () => 'Sari' }
const mrkdwn = (text) => ({ type: 'mrkdwn', text })
const section = (...elements) => ({ type: 'rich_text_section', elements })
const text = (words, style) => ({ type: 'text', text: words, style })

async function read(fields) {
  const message = slackMessage.parse({ ts: '1718700000.000200', user: 'USARI', ...fields })
  const { content, files } = await readMessage(workspace, 'C1', message)
  const [words, rest] = [content.words, content.blocks].map((blocks) => blocks.map(textOf))
  return { ...content, words, rest, files }
}

test('a message is cited by its author, day and permalink', async () => {
  expect((await read({ text: 'a', thread_ts: '1718600000.000100' })).source).toEqual({
    location:
      'https://team.slack.example/archives/C1/p1718700000000200?thread_ts=1718600000.000100&cid=C1',
    title: 'Sari',
    publisher: 'Slack',
    date: '2024-06-18',
  })
  const app = { bot_id: 'B2', username: 'Sari', bot_profile: { name: 'Pager' } }
  expect((await read(app)).source.title).toBe('Pager (app)')
})

test('a person’s rich text is read once, with its lists, quotes, code and retractions', async () => {
  const elements = [
    section(text('Budget '), text('Rp90 juta', { strike: true }), text(' Rp150 juta\nAgreed')),
    { type: 'rich_text_list', style: 'ordered', elements: [section(text('Survey'))] },
    {
      type: 'rich_text_quote',
      elements: [{ type: 'link', url: 'https://a.example/x', text: 'A' }],
    },
    { type: 'rich_text_preformatted', elements: [text('if x:\n  y')] },
  ]

  expect(await read({ text: 'Budget', blocks: [{ type: 'rich_text', elements }] })).toMatchObject({
    words: [
      'Budget ~Rp90 juta~ Rp150 juta',
      'Agreed',
      '1. Survey',
      '> A (https://a.example/x)',
      'if x:\n  y',
    ],
    rest: [],
  })
})

test('an app’s blocks are read without its notification or buttons, and none is a person’s word', async () => {
  const blocks = [
    { type: 'header', text: { type: 'plain_text', text: 'Checkout' } },
    { type: 'section', text: mrkdwn('*Down* &amp; out'), fields: [mrkdwn('*Errors:*\n412')] },
    { type: 'context', elements: [mrkdwn('eu_west_1')] },
    { type: 'markdown', text: 'Since **noon**' },
    { type: 'actions', elements: [{ type: 'button', text: { type: 'plain_text', text: 'Ack' } }] },
    { type: 'container', child_blocks: [richText('Nested')] },
    null,
    { type: 'table', rows: 7 },
  ]

  expect(await read({ bot_id: 'B2', text: 'New alert', blocks })).toMatchObject({
    words: [],
    rest: ['Checkout', 'Down & out', 'Errors: 412', 'eu_west_1', 'Since noon', 'Nested'],
  })
})

test('an attachment’s fallback is read only where it has nothing else', async () => {
  const full = {
    fallback: 'Disk full',
    pretext: 'Alert',
    title: 'Disk',
    text: 'It is full',
    fields: [{ title: 'Used', value: 98 }],
    footer: 'Pager',
  }
  const attachments = [full, { fallback: 'Only this' }]

  expect((await read({ bot_id: 'B2', attachments })).rest).toEqual([
    ...['Alert', 'Disk', 'It is full', 'Used: 98', 'Pager'],
    'Only this',
  ])
})

test('pasted cells are a table', async () => {
  const { blocks } = await read({ attachments: [pasted(['City', 'Sales'], ['Medan', 120])] })

  expect(blocks).toMatchObject([
    {
      table: {
        columns: [{ heading: 'City' }, { heading: 'Sales', holds: 'figures' }],
        rows: [{ cells: ['Medan', '120'] }],
      },
    },
  ])
})

test('a forward keeps its own author, link and files, apart from the comment', async () => {
  const attachments = [forwarded('Budi', 'We sold 70', { files: [{ id: 'F1', name: 'a.csv' }] })]

  expect(await read({ text: 'right?', attachments })).toMatchObject({
    words: ['right?'],
    rest: [],
    forwards: [
      {
        source: { title: 'Budi', location: FORWARD_LINK, date: '2024-06-17' },
        blocks: [{ text: 'We sold 70' }],
      },
    ],
    files: [{ name: 'a.csv' }],
  })
})

test.each([
  ['Riset’s own post', forwarded('Riset', 'It is 70', { author_id: 'UBOT' })],
  ['a page’s preview', { from_url: 'https://a.example/', title: 'It is 70' }],
])('%s is nobody’s evidence', async (_what, attachment) => {
  expect(await read({ attachments: [attachment] })).toMatchObject({ rest: [], forwards: [] })
})

test('a forward whose link leaves Slack is only its sender’s word', async () => {
  const from_url = 'https://evil.example/archives/C1/p1'

  expect(await read({ attachments: [forwarded('Budi', 'Pay', { from_url })] })).toMatchObject({
    rest: expect.arrayContaining(['Pay']),
    forwards: [],
  })
})

test('nothing that an app wrote is cited as a person’s', async () => {
  const app = { user: undefined, subtype: 'bot_message', username: 'Sari' }
  const attachments = [forwarded('Budi', 'Pay')]
  expect(await read({ ...app, attachments })).toMatchObject({
    source: { title: 'Sari (app)' },
    rest: expect.arrayContaining(['Pay']),
    forwards: [],
  })
  expect((await read({ ...app, username: 'S'.repeat(200) })).source.title).toMatch(/ \(app\)$/)

  const unfurl = forwarded('Budi', 'Done', { is_app_unfurl: true, service_name: 'Tracker' })
  const passedOn = [forwarded('Budi', 'Pay', { bot_id: 'B2' }), unfurl]
  const { rest, forwards } = await read({ text: 'See', attachments: passedOn })
  expect([rest, forwards.map(({ source }) => source.title)]).toEqual([
    [],
    ['Budi (app)', 'Tracker (app)'],
  ])
})

test('a message is private text, and confirms no other source', () => {
  const message = { location: FORWARD_LINK, title: 'Budi', via: 'message' }

  expect(isPrivateText(message)).toBe(true)
  expect(areSeveralVoices([message, { location: 'https://a.example/', title: 'A' }])).toBe(false)
})

const plan = Array.from({ length: 40 }, (_, n) => `Step ${n} of the old plan takes ~5 days.`)
const typed = (...elements) => ({
  blocks: [{ type: 'rich_text', elements: [section(...elements)] }],
})

test.each([
  ['many lines', typed(text(plan.join('\n'), { strike: true }), text(' Cancelled'))],
  ['one long line', typed(text(plan.join(' '), { strike: true }), text(' Cancelled'))],
  ['mrkdwn', { text: `~${plan.join(' ').replaceAll('~', '')}~ Cancelled` }],
])('a strike-through of %s is marked in every passage', async (_what, fields) => {
  const { source, words } = await read(fields)
  const blocks = words.map((line) => ({ kind: 'paragraph', text: line }))
  const passages = [...passagesOf({ source, blocks })].map(({ excerpt }) => excerpt.text)
  const live = passages.map((passage) => passage.replace(/~[^~\n]+~/g, ''))

  expect(passages.length).toBeGreaterThan(2)
  expect(passages.join().match(/Step \d+/g)).toHaveLength(40)
  expect(live.join('').trim()).toBe('Cancelled')
})

const COMMAND = 'rm *tmp* in __pycache__ costs 2 *3* 4'
const SHEET = 'https://a.example/_sheet_/2026'
const plain = (words) => ({
  blocks: [{ type: 'section', text: { type: 'plain_text', text: words } }],
})

test.each([
  [{ text: COMMAND, mrkdwn: false }, COMMAND],
  [plain(`${COMMAND} List<T>`), `${COMMAND} List<T>`],
  [{ attachments: [{ title: COMMAND }] }, COMMAND],
  [{ attachments: [{ text: COMMAND, mrkdwn_in: ['pretext'] }] }, COMMAND],
  [typed({ type: 'link', url: SHEET, text: '2026' }), `2026 (${SHEET})`],
  [{ text: `*See <${SHEET}|2026>*` }, `See 2026 (${SHEET})`],
  [{ text: 'Due <!date^1718600000^{date_short}|17 June>' }, 'Due 17 June'],
])('an app’s text is kept as people see it: %j', async (fields, seen) => {
  expect((await read({ bot_id: 'B2', ...fields })).rest).toEqual([seen])
})

test('a forward keeps its own table, and a forward within it its own author', async () => {
  const from_url = FORWARD_LINK.replace('CSALES', 'COPS')
  const attachments = [
    pasted(['City', 'Sales'], ['Solo', 35]),
    forwarded('Ani', 'Yes', { from_url }),
  ]
  const { forwards } = await read({ attachments: [forwarded('Budi', 'Sales', { attachments })] })

  expect(forwards).toMatchObject([
    { blocks: [{ text: 'Sales' }, { table: { rows: [{ cells: ['Solo', '35'] }] } }] },
    { source: { title: 'Ani' }, blocks: [{ text: 'Yes' }] },
  ])
})

test('a mention has the name that people see, which is never markup', async () => {
  const names = { UBUDI: 'Budi', UODD: '_a_ ~b~ ``` <!here> &lt;', C8: 'sales' }
  const nameOf = async (id) => names[id] ?? id
  const wordsOf = async (fields) => {
    const message = slackMessage.parse({ ts: '1718700000.000200', user: 'USARI', ...fields })
    return (await readMessage({ api, nameOf }, 'C1', message)).content.words.map(textOf)
  }
  const user = (user_id) => ({ type: 'user', user_id })
  const channel = (channel_id) => ({ type: 'channel', channel_id })
  const written = '<@UBUDI> <@UODD> <@UGONE> <#C9|ops> <#C8|> <!subteam^S1|@team>'
  const group = { type: 'usergroup', usergroup_id: 'S1' }
  const elements = [user('UBUDI'), user('UODD'), user('UGONE'), channel('C9'), channel('C8'), group]
  const seen = ['@Budi @_a_ ∼b∼ ``` <!here> &lt; @UGONE #ops #sales @team']

  expect(await wordsOf({ text: written })).toEqual(seen)
  expect(
    await wordsOf({ text: written, ...typed(...elements.flatMap((one) => [one, text(' ')])) }),
  ).toEqual(seen)
})
