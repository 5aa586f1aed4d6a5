import { afterAll, afterEach, beforeEach, describe, expect, test } from 'vitest'
import { startFakeTavily } from '../support/fake-tavily.ts'
import {
  diagnoses,
  hold,
  research,
  researches,
  rules,
  THREE_SLICES,
  tagged,
} from '../support/scripts.ts'
import { cardsIn, failing, repliesTo, shown, useWatching } from '../support/watching.ts'
import { TOPIC, until } from '../support/workspace.ts'

const tavily = await startFakeTavily()
const LISTED = [
  'CONE',
  'CTWO',
  'CTHREE',
  'CBUSY',
  'CQUIET',
  'CFEES',
  'CCI',
  'CADMIN',
  'CRUN',
  'CHOURLY',
  'CGOAL',
  'CHELD',
  'CDAILY',
  'CREVOKED',
]
const riset = useWatching({
  ...tavily.env,
  RISET_SEARCH: 'tavily',
  RISET_RUN_TOKENS: '10000',
  RISET_PERSON_TOKENS: '100000',
  RISET_CHANNEL_TOKENS: '200000',
  RISET_TIME_ZONE: 'Asia/Jakarta',
  RISET_ADMINS: 'UADMIN',
  RISET_CHANNELS: LISTED.join(),
  RISET_CONCURRENT_RUNS: '1',
})

const QUICK = `cepat: ${TOPIC}`
const channelNamed = (id) => riset.slack.addChannel({ id })
const asAdmin = async (channel, text) =>
  (await riset.command(channel, text, { user_id: 'UADMIN' })).text
const metrics = async () => (await fetch(`http://127.0.0.1:${riset.port}/metrics`)).text()
const waiting = async () =>
  (await riset.sql(`select from pgboss.job where name = 'runs' and state = 'created'`)).length
const nameIn = ({ prompt }) => tagged(prompt, 'request')[0].text.split(' ').at(-1)
const written = () => riset.model.callsBy('penulis').map(nameIn)
const spend = (channel, person, { tokens = 0, usd = 0, isUnasked = false }) =>
  riset.sql(
    `insert into spend values ('2027-01-01', $1, $2, $3, 'earlier', 1, $4, $5, false)`,
    `T1:${channel}`,
    person,
    isUnasked,
    tokens,
    usd,
  )

beforeEach(() => {
  riset.time = new Date('2027-01-01T16:00Z')
  riset.slack.liftRateLimits()
  riset.model.play()
})
afterEach(() => riset.sql('truncate spend, warnings'))
afterAll(tavily.close)

describe('spending', () => {
  test('is counted with search fees, shown by “usage”, and outlasts its thread', async () => {
    const { channel } = await riset.ask(QUICK, channelNamed('CFEES'))
    await riset.sql('delete from threads')
    const { text } = await riset.command(channel, 'usage')

    expect(text).toContain('You: $0.008, 6,600 tokens, of $10.00, 100,000 tokens')
    expect(text).toMatch(
      /team\/UASKER\|UASKER>: \$0\.008.*Tavily: \$0\.008.*fake\/main \(price unknown.*6,600 tokens/s,
    )
    expect(await metrics()).toMatch(
      /riset_queue_depth\{queue="runs"\} 0.*riset_run_seconds_count\{kind="report",outcome="report"\} 1.*riset_tokens_total\{direction="input"\} 6000/s,
    )
  })

  test('of one run stops its research early enough to write up what was found', async () => {
    // One slice a step: a call under way counts as its estimate, so the order of several would matter.
    riset.model.play({ supervisor: ({ step }) => research(THREE_SLICES[step]) })
    const { text, outcome } = await riset.ask(TOPIC, channelNamed('CRUN'))
    expect(outcome.report.mode).toBe('written')
    expect(outcome.usage.calls).toEqual({ supervisor: 3, periset: 4, penulis: 1, penyunting: 1 })
    expect(text).toContain('Satu riset boleh memakai 10.000 token')
  })

  test.each([
    [
      'a person',
      ['CTWO', 'UASKER', { tokens: 100_000 }],
      'Batas harian Anda sebesar 100.000 token',
    ],
    ['a channel', ['CONE', 'UOTHER', { usd: 20 }], 'Batas harian kanal ini sebesar $20,00'],
    ['the workspace', ['CTWO', 'UOTHER', { usd: 50 }], 'Batas harian ruang kerja sebesar $50,00'],
  ])(
    'of %s ends at its limit, which is said once, with when it resets',
    async (_whose, spent, said) => {
      await spend(...spent)
      tavily.requests.length = 0
      const first = await riset.ask(QUICK, channelNamed('CONE'))
      const second = await riset.ask(QUICK, channelNamed('CONE'))

      expect(first.text).toContain(said)
      expect(first.text).toContain('tengah malam (Asia/Jakarta)')
      expect(second.text).toContain('Hanya kutipan, karena batas pemakaian')
      expect(second.text).not.toContain('tengah malam')
      expect([riset.model.calls, tavily.requests]).toEqual([[], []])
      expect((await riset.command(first.channel, 'usage today')).text).toContain('(reached)')
      expect(await metrics()).toContain('riset_setbacks_total{cause="spend-limit"}')
    },
  )

  test('of events ends at half, past which a failure posts its excerpt, until midnight', async () => {
    const repo = riset.github.addRepository({ name: 'acme/costly' })
    const channel = channelNamed('CCI')
    await riset.command(channel, 'watch acme/costly')
    await spend('CCI', '', { tokens: 100_000, isUnasked: true })
    await riset.happen(repo.run({ jobs: failing() }))

    expect(repliesTo(channel, cardsIn(channel)[0])).toMatch(
      /No diagnosis.*AssertionError.*used their half/s,
    )
    expect(riset.model.calls).toEqual([])
    expect((await riset.ask(QUICK, channel)).outcome.report.mode).toBe('written')
    expect((await riset.command(channel, 'usage')).text).toMatch(
      /Events and schedules: .* 100,000 tokens \(reached\)/,
    )

    riset.time = new Date('2027-01-01T17:00Z')
    riset.model.play({ penulis: diagnoses('AssertionError') })
    await riset.happen(
      repo.run({ jobs: failing(), workflow: 'Other' }, { name: 'Other', workflow_id: 77 }),
    )
    expect(riset.model.callsBy('penulis')).toHaveLength(1)
  })

  test('that holds a schedule is said once, and the schedule goes on the next day', async () => {
    const channel = channelNamed('CHOURLY')
    riset.time = new Date('2027-01-01T10:30Z')
    await riset.command(channel, `every hour: quick: ${TOPIC}`)
    await spend('CHOURLY', '', { tokens: 100_000, isUnasked: true })
    await riset.at('2027-01-01T11:00Z')
    const told = channel.messages.length
    for (const hour of [12, 13, 14]) await riset.at(`2027-01-01T${hour}:00Z`)
    expect(channel.messages.map(shown).join()).toContain('tengah malam')
    expect([channel.messages.length, riset.model.calls]).toEqual([told, []])
    await riset.command(channel, 'run schedule')
    await riset.settled()
    expect(riset.model.callsBy('penulis')).toHaveLength(1)

    riset.model.play()
    await riset.at('2027-01-01T17:00Z')
    expect(riset.model.callsBy('periset')).not.toEqual([])
    await riset.sql('delete from schedules')
  })

  test('that holds a scheduled goal is said once, and the goal still waits for an answer', async () => {
    riset.time = new Date('2027-01-01T10:30Z')
    riset.model.play({ penilai: rules(() => ['waiting', 'Yang mana?']) })
    const { channel } = await riset.ask(`tujuan: ${TOPIC}`, channelNamed('CDAILY'))
    await riset.followUp(channel, 'every hour')
    await spend('CDAILY', '', { tokens: 100_000, isUnasked: true })
    const before = channel.messages.length
    for (const hour of [11, 12, 13, 14]) await riset.at(`2027-01-01T${hour}:00Z`)
    expect(channel.messages.slice(before).map(shown)).toEqual([
      expect.stringContaining('tengah malam'),
    ])

    expect((await riset.followUp(channel, 'yang pertama')).text).toContain('putaran 2')

    riset.model.play()
    const other = await riset.ask(QUICK, channelNamed('CONE'))
    await riset.sql(`update schedules set channel = 'T1:CONE'`)
    expect((await riset.followUp(other.channel, 'pause')).text).toContain('“stop”')
    expect(await riset.sql('select pause from schedules')).toEqual([{ pause: null }])
    expect((await riset.followUp(other.channel, 'pemakaian bulan ini?')).calls).not.toEqual([])
    await riset.sql('delete from schedules')
  })

  test('on a goal is charged to whoever woke it', async () => {
    riset.model.play({ penilai: rules(() => ['waiting', 'Yang mana?']) })
    const { channel } = await riset.ask(`tujuan: ${TOPIC}`, channelNamed('CGOAL'))
    const [{ id }] = await riset.sql(`select id from threads where channel = 'T1:CGOAL'`)
    const payers = () => riset.sql('select distinct person, is_unasked from spend')

    await riset.sql('truncate spend')
    riset.mayPing('UOTHER')
    await riset.followUp(channel, 'yang pertama', { user: 'UOTHER' })
    expect(await payers()).toEqual([{ person: 'UOTHER', is_unasked: false }])

    await riset.sql('truncate spend')
    await riset.server.answer(JSON.stringify({ thread: id, text: 'New data is out' }))
    await riset.settled()
    expect(await payers()).toEqual([{ person: 'UASKER', is_unasked: true }])
  })
})

test('a busy channel’s requests show their place, and another channel’s goes before them', async () => {
  const [busy, quiet] = ['CBUSY', 'CQUIET'].map(channelNamed)
  const first = hold(researches)
  riset.model.play({ periset: first.behaviour })
  await riset.command(busy, 'cepat: mobil listrik satu')
  await first.reached
  for (const [n, [channel, topic]] of [
    [busy, 'dua'],
    [busy, 'tiga'],
    [quiet, 'empat'],
  ].entries()) {
    await riset.command(channel, `cepat: mobil listrik ${topic}`)
    await until(async () => (await waiting()) === n + 1)
  }
  expect([cardsIn(busy)[2], cardsIn(quiet)[0]].map(shown)).toEqual(
    Array(2).fill(expect.stringContaining('di urutan 2')),
  )
  first.release()
  await riset.settled()

  expect(written()).toEqual(['satu', 'dua', 'empat', 'tiga'])
})

describe('an admin', () => {
  test('alone sees every channel’s watches, schedules and changes, with who made them', async () => {
    const [channel, unlisted] = ['CADMIN', 'CUNLISTED'].map(channelNamed)
    riset.github.addRepository({ name: 'acme/seen' })
    for (const text of [
      'watch acme/seen',
      'every monday 09:00 rice prices',
      'remember: be brief',
      'forget: 1',
    ]) {
      await riset.command(channel, text, { user_id: 'UMAKER' })
    }

    expect((await riset.command(channel, 'admin')).text).toContain('That is for the admins')
    expect(await asAdmin(unlisted, 'admin')).toContain('1 watch and 1 schedule')
    expect(await asAdmin(unlisted, 'admin watches')).toMatch(/<#CADMIN> · \S+UMAKER> · acme\/seen/)
    expect(await asAdmin(unlisted, 'admin schedules')).toMatch(
      /<#CADMIN> · \S+UMAKER> · “rice prices”/,
    )
    await riset.command(channel, 'delete schedule', { user_id: 'UREMOVER' })
    expect((await riset.command(channel, 'list changes')).text).toMatch(
      /UREMOVER> · delete “rice.*UMAKER> · forget: ….*remember: ….*schedule “rice.*watch acme\/seen/s,
    )
    await riset.sql(`update origins set details = details || '{"isPrivate": true}'`)
    channel.isShared = true
    expect((await riset.command(channel, 'list changes')).text).not.toMatch(/acme\/seen|be brief/)
  })

  test('pauses Riset, and what was asked meanwhile is done afterwards', async () => {
    const channel = channelNamed('CTHREE')
    await asAdmin(channel, 'ADMIN  Pause now.')
    await until(riset.server.isPaused)
    await riset.command(channel, QUICK)
    await until(waiting)
    expect(shown(channel.messages[0])).toContain('admin menjeda Riset')
    expect(riset.model.calls).toEqual([])
    expect(await metrics()).toContain('riset_paused 1')
    const stopped = channelNamed('CTWO')
    await riset.command(stopped, QUICK)
    await until(async () => (await waiting()) === 2)
    await riset.say(stopped, 'stop')
    await riset.say(channel, 'yang 2023 saja')
    await riset.say(channel, 'dan 2022')

    expect(await asAdmin(channel, 'admin lanjut')).toContain('Riset berjalan lagi')
    await riset.settled()
    expect(riset.threadIn(channel).text).toContain('klaim diperiksa')
    expect(riset.threadIn(channel).text.match(/admin menjeda Riset/g)).toHaveLength(1)
    expect(riset.threadIn(stopped).text).toMatch(/masih menunggu.*Dihentikan/s)
  })

  test('who pauses Riset during a goal’s round has the goal go on afterwards', async () => {
    const channel = channelNamed('CHELD')
    const first = hold(researches)
    riset.model.play({ periset: first.behaviour, penilai: rules(() => ['done', 'Cukup.']) })
    await riset.command(channel, `tujuan: ${TOPIC}`)
    await first.reached
    await asAdmin(channel, 'admin pause')
    await until(riset.server.isPaused)
    first.release()
    await until(waiting)

    await asAdmin(channel, 'admin resume')
    await riset.settled()
    expect(riset.threadIn(channel).text).toContain('Tujuan tercapai')
  })
})

test('a channel that the operator has not listed gets a refusal, and nothing else', async () => {
  const channel = channelNamed('COTHER')
  expect((await riset.command(channel, QUICK)).text).toContain('membatasi saya ke kanal lain')
  const ts = riset.slack.nextTs()
  await riset.say(channel, `<@UBOT> ${TOPIC}`, { ts, thread_ts: undefined })
  await riset.settled()
  expect([channel.messages.map(shown), riset.model.calls]).toEqual([
    [expect.stringContaining('RISET_CHANNELS')],
    [],
  ])
})

test('a watch in a channel that is no longer listed is silent, and can be ended there', async () => {
  const repo = riset.github.addRepository({ name: 'acme/revoked' })
  const channel = channelNamed('CUNLISTED')
  await riset.command(channelNamed('CREVOKED'), 'watch acme/revoked')
  await riset.sql(`update watches set channel = 'T1:CUNLISTED' where channel = 'T1:CREVOKED'`)
  await riset.happen(repo.run({ jobs: failing() }))
  expect(channel.messages).toEqual([])

  await riset.command(channel, 'unwatch all')
  expect(await riset.sql(`select from watches where channel = 'T1:CUNLISTED'`)).toEqual([])
})

test('Slack’s errors are counted', async () => {
  riset.slack.suffer('internal_error', ({ method }) => method === 'users.info')
  await riset.command(channelNamed('CONE'), 'help', { user_id: 'UNEW' })
  expect(await metrics()).toContain('riset_slack_errors_total{code="internal_error"} 1')
})
