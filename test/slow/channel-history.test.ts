import { expect, test } from 'vitest'
import { messages } from '../../src/i18n/messages.ts'
import {
  CITED,
  delegate,
  findingsIn,
  QUESTION,
  readsAll,
  UNCITED,
  useHistory,
} from '../support/channel-history.ts'
import { hold, record, search, write } from '../support/scripts.ts'

const { riset, channelWith, play, ask, lastIn, tablesWith, historyCalls } = useHistory()

test('a stopped run keeps none of it, and Continue reads it again', async () => {
  const channel = channelWith()
  const writer = hold(() => ({ status: 500 }))
  play({ penulis: writer.behaviour })
  await riset.command(channel, QUESTION)
  await writer.reached
  expect(await tablesWith(UNCITED)).toEqual(
    expect.arrayContaining(['public.runs', 'mastra.mastra_messages']),
  )
  await riset.command(channel, 'stop')
  await riset.settled()
  writer.release()
  const { outcome, posts } = await lastIn(channel)
  expect(outcome).toMatchObject({ type: 'stopped', findings: 0 })
  expect(await tablesWith(UNCITED)).toEqual([])

  play()
  riset.slack.reset()
  await riset.click(posts.at(-1), 'Continue')
  await riset.settled()
  expect(historyCalls()).not.toEqual([])
  expect((await lastIn(channel)).text).toContain(CITED)
})

test.each([
  ['goes on without fetching or reading again', 1, 'report'],
  ['and gives up keeps none of it', 5, 'no-report'],
])('a run that is interrupted %s', async (_, attempt, type) => {
  const channel = channelWith()
  const writer = hold(() => ({ status: 500 }))
  play({ penulis: writer.behaviour })
  await riset.command(channel, QUESTION)
  await writer.reached
  await riset.sql('update runs set attempt = $1 where finished_at is null', attempt)
  await riset.stop()
  play()
  riset.slack.reset()
  await riset.start()
  await riset.settled()
  expect((await lastIn(channel)).outcome.type).toBe(type)
  expect([...historyCalls(), ...riset.model.callsBy('periset')]).toEqual([])
  expect(await tablesWith(UNCITED)).toEqual([])
})

test.each([
  ['a researcher', ({ step }) => (step ? record() : search(`${UNCITED} tank`)), ({ step }) => step],
  ['the reader of a part', readsAll, ({ tools }) => !tools.includes('readAll')],
])(
  'a run that is stopped while %s has the history in view keeps none of it',
  async (_, periset, isHeld) => {
    const channel = channelWith()
    const researcher = hold(periset, isHeld)
    play({ periset: researcher.behaviour })
    await riset.command(channel, QUESTION)
    expect((await researcher.reached).everything).toContain('needs cleaning')
    await riset.command(channel, 'stop')
    await riset.settled()
    researcher.release()
    // Whatever was still being written has been by then.
    await riset.start()
    expect(await tablesWith(UNCITED)).toEqual([])
  },
)

test('the observer takes no note of it', async () => {
  const long = (finding, n) => ({
    ...finding,
    text: `${finding.text} ${'It is so. '.repeat(500 + n)}`,
  })
  play({
    supervisor: ({ step }) => (step ? write() : delegate('Last week')),
    periset: (call) =>
      call.tools.includes('readAll')
        ? readsAll(call)
        : record(
            ...findingsIn(call.prompt).map((one, n) => (one.text === CITED ? one : long(one, n))),
          ),
    observer: ({ everything }) => ({
      text: `<observations>${everything.includes(UNCITED) ? UNCITED : 'Nothing'}</observations>`,
    }),
  })
  const { text } = await ask(channelWith(10))
  expect(text).toContain(CITED)
  expect(riset.logged).toContain('the observer takes no notes in this run')
  expect(riset.logged.join()).not.toContain(messages.en.runError['out-of-budget'])
  expect(riset.model.callsBy('observer')).toEqual([])
  expect(await tablesWith(UNCITED)).toEqual([])
})

test('a refusal of Slack’s is the answer, and costs no research', async () => {
  play({ supervisor: ({ step }) => (step ? { text: 'Done.' } : delegate('Last week')) })
  riset.slack.suffer('not_in_channel', ({ input }) => input.latest)
  const { text, outcome } = await ask(channelWith())
  expect(text).toContain('Not read: the whole period (I am not in this channel')
  expect([outcome.canRetry, riset.model.callsBy('periset')]).toEqual([true, []])
})

test('a rate limit is waited out', async () => {
  play()
  const isReplies = ({ method, input }) => method === 'conversations.replies' && input.latest
  riset.slack.suffer({ retryAfter: 1 }, isReplies)
  const { text } = await ask(channelWith())
  expect(riset.slack.calls.filter(isReplies)).toHaveLength(2)
  expect(text).toContain(CITED)
  expect(text).not.toContain('Not read')
})
