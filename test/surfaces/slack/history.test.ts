import { afterAll, beforeAll, beforeEach, expect, test, vi } from 'vitest'
import { textIn } from '../../../src/documents/message.ts'
import { messages } from '../../../src/i18n/messages.ts'
import { createLog } from '../../../src/lib/log.ts'
import { historyText } from '../../../src/report/channel-history.ts'
import { periodOf } from '../../../src/research/channel-history/period.ts'
import { connectOnce } from '../../../src/surfaces/slack/api.ts'
import { createChannelReader } from '../../../src/surfaces/slack/history.ts'
import { namesWithin } from '../../../src/surfaces/slack/people.ts'
import { BOT_TOKEN, startFakeSlack } from '../../support/fake-slack.ts'

const ZONE = 'Asia/Jakarta'
const NOW = new Date('2026-03-16T03:00:00Z')
const WEEK = { from: '2026-03-09', to: '2026-03-15' }

let slack = null
let reader = null
let nameOf = null

beforeAll(async () => {
  slack = await startFakeSlack()
  const log = createLog('silent')
  const api = await connectOnce({ botToken: BOT_TOKEN, apiUrl: `${slack.url}/api/` }, log)
  reader = createChannelReader({ api, nameOf: (user) => nameOf(user) }, ZONE, log)
})
beforeEach(() => {
  slack.reset()
  nameOf = vi.fn(async (user) => user)
})
afterAll(() => slack.close())

const tsOf = (time, seconds = 0) => `${Date.parse(`2026-${time}+07:00`) / 1000 + seconds}.000000`
const said = (ts, text, fields) => ({ ts, text, user: 'UANA', ...fields })
const many = (length, each) => Array.from({ length }, (_, n) => each(n)).flat()
const isCall = (method) => (call) => call.method === `conversations.${method}`

async function read(all, details, { signal } = new AbortController()) {
  const { id } = slack.addChannel({ messages: all, ...details })
  const wanted = { ...periodOf(WEEK, ZONE, NOW), channel: `T1:${id}`, asking: [], signal }
  const { threads, unread } = await reader.read(wanted)
  const told = historyText(
    { ...WEEK, zone: ZONE, messages: threads.flat().length, unread },
    messages.en,
  )
  return { told, texts: threads.map((one) => one.map(({ documents }) => textIn(documents))) }
}

test('a period is whole days of the time zone, up to today and at most 31', () => {
  expect(periodOf({ from: '2026-03-08', to: '2026-03-08' }, 'America/New_York', NOW)).toMatchObject(
    {
      startMs: Date.parse('2026-03-08T05:00:00Z'),
      endMs: Date.parse('2026-03-09T04:00:00Z'),
      isCut: false,
    },
  )
  expect(periodOf({ from: '2025-01-01', to: '2030-01-01' }, ZONE, NOW)).toMatchObject({
    from: '2026-02-14',
    to: '2026-03-16',
    isCut: true,
  })
  const bad = [
    'last week',
    { from: '2026-02-30' },
    { from: '2026-03-17' },
    { ...WEEK, to: '2026-03-08' },
  ]
  expect(bad.filter((one) => periodOf(one, ZONE, NOW))).toEqual([])
})

test('only channels of the workspace can be read', () => {
  expect(['T1:C1', 'T1:G1', 'T1:D1', 'T2:C1', 'terminal'].filter(reader.canRead)).toEqual([
    'T1:C1',
    'T1:G1',
  ])
})

test('the period is read with its threads, an older thread’s too, without notices or Riset’s posts', async () => {
  const [old, root, card] = [tsOf('03-02T09:00'), tsOf('03-09T00:00'), tsOf('03-11T09:00')]
  const { texts, told } = await read([
    said(old, 'Old question'),
    said(tsOf('03-03T09:00'), 'Old answer', { thread_ts: old }),
    said(tsOf('03-09T00:00', -1), 'Too early'),
    said(root, 'First'),
    said(tsOf('03-09T10:00'), 'Reply', { thread_ts: root }),
    said(tsOf('03-09T11:00'), 'To all', { thread_ts: root, subtype: 'thread_broadcast' }),
    said(tsOf('03-10T09:00'), 'Late answer', { thread_ts: old }),
    said(tsOf('03-10T10:00'), 'has joined', { subtype: 'channel_join' }),
    { ts: card, text: 'A report', bot_id: 'B1' },
    said(tsOf('03-11T10:00'), 'I doubt it', { thread_ts: card }),
    { ts: tsOf('03-12T09:00'), bot_id: 'B2', attachments: [{ text: 'Disk full' }] },
    said(tsOf('03-16T00:00', -1), 'Last', { files: [slack.addFile('a.csv', 'a')] }),
    said(tsOf('03-16T00:00'), 'Too late'),
    said(tsOf('03-16T01:00'), 'Too late a reply', { thread_ts: root }),
  ])
  expect(texts).toEqual([
    ['Old question', 'Late answer'],
    ['First', 'Reply', 'To all'],
    ['I doubt it'],
    ['Disk full'],
    ['Last'],
  ])
  expect(told).toBe(
    'Fetched 8 messages of this channel for 2026-03-09 to 2026-03-15 (Asia/Jakarta). Not read: 1 attached file (attach one in this thread to have it read).',
  )
})

test('past the cap on messages, the oldest are named as not read', async () => {
  const all = many(1005, (n) => said(tsOf('03-10T08:00', n * 60), `Note ${n}`))
  const { texts, told } = await read(all, { pageSize: 999 })
  expect([texts.length, texts[0]]).toEqual([1000, ['Note 5']])
  expect(told).toContain(
    'Not read: what was posted before 2026-03-10 08:05:00 (one request reads at most 1,000 messages',
  )
})

test('past the cap on threads, the others are counted', async () => {
  slack.liftRateLimits()
  const all = many(103, (n) => {
    const ts = tsOf('03-10T08:00', n * 60)
    return [said(ts, 'Question'), said(tsOf('03-11T08:00', n), 'Answer', { thread_ts: ts })]
  })
  const { told } = await read(all, { pageSize: 999 })
  expect(slack.calls.filter(isCall('replies'))).toHaveLength(100)
  expect(told).toMatch(
    /^Fetched 203 .* replies in 3 threads \(one request reads at most 100 threads/,
  )
})

test('an app that gets 15 messages a page keeps them when the next page would take too long', async () => {
  slack.suffer({ retryAfter: 120 }, (call) => call.input.cursor)
  const all = many(20, (n) => said(tsOf('03-10T08:00', n * 60), `Note ${n}`))
  const { told } = await read(all, { pageSize: 15 })
  expect(told).toMatch(/^Fetched 15 .* before 2026-03-10 08:05:00 \(Slack’s rate limit/)
})

test('a refusal is named', async () => {
  expect((await read([], { isMember: false })).told).toContain(
    'the whole period (I am not in this channel',
  )
  slack.scopes.delete('groups:history')
  expect((await read([], { type: 'private' })).told).toContain('lacks the scope groups:history')
  slack.suffer('access_denied', isCall('history'))
  expect((await read([])).told).toContain('Slack refused: access_denied')
})

test('a name is looked up once, and a stop ends the wait for it', async () => {
  const all = many(3, (n) => said(tsOf('03-10T08:00', n), `Note ${n}`))
  await read(all)
  expect(nameOf).toHaveBeenCalledOnce()

  const stop = new AbortController()
  nameOf = () => new Promise(() => stop.abort(new Error('stopped')))
  await expect(read(all, {}, stop)).rejects.toThrow('stopped')
})

test('once the time for names is spent, people go by their ids', async () => {
  const silent = vi.fn(() => new Promise(() => undefined))
  const limited = namesWithin(1, new AbortController().signal, silent)
  expect([await limited('UANA'), await limited('UBUDI')]).toEqual(['UANA', 'UBUDI'])
  expect(silent).toHaveBeenCalledOnce()
})
