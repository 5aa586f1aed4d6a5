import { afterAll, afterEach, beforeEach, describe, expect, test } from 'vitest'
import { delegate } from '../support/channel-history.ts'
import { startFakeTavily } from '../support/fake-tavily.ts'
import {
  factsIn,
  followsUp,
  json,
  propose,
  record,
  research,
  researches,
  search,
  staySilent,
  write,
} from '../support/scripts.ts'
import { newFolder } from '../support/storage.ts'
import { cardsIn, useWatching } from '../support/watching.ts'

const PLAN = 'project Kestrel ships cocoa to Japan'
const DEAL = 'the board will buy Globex in March'
const ALERT = 'database host falcon lost its replica overnight'
const CONTROL = 'world coffee harvest'

const tavily = await startFakeTavily()
const [open, finance] = [`Exports: ${PLAN}.`, `Secretly, ${DEAL}.`].map((text, n) =>
  newFolder({ [`${n}.md`]: text }),
)
const riset = useWatching({ ...tavily.env, RISET_LIBRARY: `${open},${finance}=CFINANCE` })

const QUICK = 'quick: what is new with the exports'
/** Mondays at 09:00 WIB, from 4 January 2027. */
const monday = (week) => Date.UTC(2027, 0, 4 + 7 * week, 2)
const sent = () => tavily.requests.map(({ query }) => query)

const leadsTo = (slice) => (call) => (call.step === 0 ? research(slice) : write())
const play = (slice, overrides) =>
  riset.model.play({
    supervisor: leadsTo(slice),
    penulis: (call) => json({ answer: factsIn(call) }),
    ...overrides,
  })

/** Whether the back end gets a query that a researcher makes first thing, in the run that `act` starts. */
async function isSent(query, act) {
  tavily.requests.length = 0
  play('Outside', { periset: (call) => (call.step === 0 ? search(query, CONTROL) : record()) })
  await act()
  await riset.settled()
  const isThere = sent().includes(query)
  expect(sent().sort()).toEqual([CONTROL, ...(isThere ? [query] : [])].sort())
  expect(riset.model.callsBy('periset')[1].results[0].includes('kept from the web')).toBe(!isThere)
  return isThere
}

const asking = (channel, fields) => () => riset.say(channel, '<@UBOT> and elsewhere?', fields)

beforeEach(() => {
  riset.time = new Date('2027-01-01T00:00Z')
  riset.slack.liftRateLimits()
  tavily.requests.length = 0
  play('Exports\nexports')
})
afterEach(() => riset.sql('delete from schedules'))
afterAll(() => tavily.close())

test('a guess at a folder that the channel may not search is treated like any other query', async () => {
  expect(await isSent(DEAL, () => riset.ask(QUICK))).toBe(true)
  expect(JSON.stringify(riset.model.calls)).not.toContain('Secretly')
  const shared = riset.slack.addChannel({ isShared: true })
  expect(await isSent(PLAN, () => riset.ask(QUICK, shared))).toBe(true)
})

describe('a query is held back that quotes', () => {
  test('a message of the channel’s history', async () => {
    const messages = [{ ts: '1773100000.000100', user: 'UANA', text: ALERT }]
    play('History', {
      supervisor: ({ step }) => (step ? write() : delegate('History')),
      periset: ({ step }) => [search('falcon'), search(ALERT, CONTROL), record()][step],
    })
    await riset.ask(QUICK, riset.slack.addChannel({ messages }))
    expect(riset.model.callsBy('periset')[1].results[0]).toContain(ALERT)
    expect(sent()).toContain(CONTROL)
    expect(sent()).not.toContain(ALERT)
  })

  test('a passage from an earlier run, until a person types those words', async () => {
    const { channel } = await riset.ask(QUICK)
    const forward = { attachments: [{ is_share: true, is_msg_unfurl: true, text: PLAN }] }

    expect(await isSent(PLAN, asking(channel))).toBe(false)
    expect(await isSent(PLAN, asking(channel, forward))).toBe(false)
    expect(await isSent(PLAN, () => riset.say(channel, `is it known that ${PLAN}?`))).toBe(true)
  })

  test('a channel’s note, or what the observer noted of a thread', async () => {
    const channel = riset.slack.addChannel()
    await riset.command(channel, `remember: ${DEAL}`)
    expect(await isSent(DEAL, () => riset.ask(QUICK, channel))).toBe(false)

    const observer = () => ({ text: `<observations>\n* 🔴 ${ALERT}\n</observations>` })
    riset.model.play({ observer, supervisor: followsUp(staySilent()) })
    const filler = 'We should go over the suppliers and the delivery dates next week. '.repeat(55)
    for (let n = 0; n < 14; n += 1) await riset.say(channel, `<@UOTHER> ${n} ${filler}`)
    await riset.followUp(channel, 'just so that you know')
    expect(await isSent(ALERT, asking(channel))).toBe(false)
    expect(riset.model.callsBy('supervisor')[0].everything).toContain(ALERT)
  })

  test('an app’s alert, or what people said to each other, above a mention', async () => {
    const channel = riset.slack.addChannel()
    const ts = riset.slack.nextTs()
    channel.messages.push(
      { ts, bot_id: 'BPAGER', text: ALERT },
      { ts: riset.slack.nextTs(), thread_ts: ts, user: 'USARI', text: DEAL },
    )

    expect(await isSent(ALERT, asking(channel))).toBe(false)
    expect(await isSent(DEAL, asking(channel))).toBe(false)
  })

  test('a watched repository’s event', async () => {
    const { repo, channel } = await riset.watching('releases')
    riset.model.play({ penulis: () => ({ status: 402 }) })
    await riset.happen(repo.release({ body: `In this release ${ALERT}.` }))

    expect(await isSent(ALERT, asking(channel, { thread_ts: cardsIn(channel)[0].ts }))).toBe(false)
  })

  test('a draft, also after its check, though its author typed it', async () => {
    const quote = `We hear that ${DEAL}.`
    riset.model.play({
      pemilah: () => json({ claims: [{ quote, subject: 'Globex' }] }),
      periset: (call) => (call.step === 0 ? search(DEAL) : record()),
    })
    const { channel } = await riset.ask(`check: ${quote}`)

    expect(sent()).toEqual([])
    expect(await isSent(DEAL, asking(channel))).toBe(false)
  })

  test('a recurring report’s baseline, in a thread that has read nothing yet', async () => {
    await riset.command(riset.slack.addChannel(), 'every monday 09:00 what is new with the exports')
    await riset.at(monday(0))

    expect(await isSent(PLAN, () => riset.at(monday(1)))).toBe(false)
    expect(riset.model.callsBy('periset')[0].prompt).toContain(PLAN)
  })

  test('a baseline’s slice that quotes a note which is since forgotten', async () => {
    const channel = riset.slack.addChannel()
    await riset.command(channel, `remember: ${DEAL}`)
    await riset.command(channel, 'every monday 09:00 what is new with the exports')
    play(`Whether ${DEAL}\nexports`, { periset: researches })
    await riset.at(monday(0))
    await riset.command(channel, 'forget: 1')

    expect(await isSent(DEAL, () => riset.at(monday(1)))).toBe(false)
    expect(riset.model.callsBy('supervisor')[0].everything).toContain(DEAL)
  })
})

test('a claim is not called unfound when its only query was held back, whatever that quoted', async () => {
  const channel = riset.slack.addChannel()
  await riset.command(channel, `remember: ${DEAL}`)
  const claims = ['Globex has a buyer.', 'The harvest has failed.']
  riset.model.play({
    pemilah: () => json({ claims: claims.map((quote) => ({ quote, subject: 'it' })) }),
    periset: ({ step, prompt }) =>
      step ? record() : search(prompt.includes('a buyer') ? DEAL : CONTROL),
  })
  const { text } = await riset.ask(`check: ${claims.join(' ')}`, channel)

  expect(text).toMatch(/Globex has a buyer[^\n]*the web was not searched/)
  expect(text).toContain('1 claim not found')
})

test('a model cannot have private words made a person’s own by proposing them', async () => {
  const { channel } = await riset.ask(QUICK)
  riset.model.play({
    supervisor: followsUp(propose(`deep: ${PLAN}`), propose('deep: cocoa trade'), {
      text: 'Proposed.',
    }),
  })
  const { text } = await riset.followUp(channel, 'what should we look into?')

  expect(text).toContain('deep: cocoa trade')
  expect(text).not.toContain('Kestrel')
})

test('with no model, a person’s own words are sent, though the library has them too', async () => {
  await riset.start({ RISET_MODEL: '', RISET_MODEL_URL: '', RISET_MODEL_KEY: '' })
  tavily.requests.length = 0
  const { text } = await riset.ask(`quick: ${PLAN}`)

  expect([sent(), text]).toEqual([[PLAN], expect.stringContaining('Exports:')])
})
