import { afterAll, afterEach, beforeEach, describe, expect, test } from 'vitest'
import { startFakeTavily } from '../support/fake-tavily.ts'
import { diagnoses, hold, researches, tagged } from '../support/scripts.ts'
import { cardsIn, failing, repliesTo, shown, useWatching } from '../support/watching.ts'
import { TOPIC, until } from '../support/workspace.ts'

const tavily = await startFakeTavily()
const LISTED = ['CONE', 'CTWO', 'CTHREE', 'CBUSY', 'CQUIET', 'CFEES', 'CCI', 'CADMIN', 'CRUN']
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
    const metrics = await (await fetch(`http://127.0.0.1:${riset.port}/metrics`)).text()
    expect(metrics).toMatch(
      /riset_queue_depth\{queue="runs"\} 0.*riset_run_seconds_count\{kind="report",outcome="report"\} 1.*riset_tokens_total\{direction="input"\} 6000/s,
    )
  })

  test('of one run stops its research early enough to write up what was found', async () => {
    const { text, outcome } = await riset.ask(TOPIC, channelNamed('CRUN'))
    expect(outcome.report.mode).toBe('written')
    expect(outcome.usage.calls).toEqual({ supervisor: 1, periset: 6, penulis: 1, penyunting: 1 })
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

    riset.time = new Date('2027-01-01T17:00Z')
    riset.model.play({ penulis: diagnoses('AssertionError') })
    await riset.happen(
      repo.run({ jobs: failing(), workflow: 'Other' }, { name: 'Other', workflow_id: 77 }),
    )
    expect(riset.model.callsBy('penulis')).toHaveLength(1)
  })
})

test('a busy channel’s requests show their place, and another channel’s goes before them', async () => {
  const [busy, quiet] = ['CBUSY', 'CQUIET'].map(channelNamed)
  const first = hold(researches)
  riset.model.play({ periset: first.behaviour })
  const waiting = async () =>
    (await riset.sql(`select from pgboss.job where name = 'runs' and state = 'created'`)).length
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

  const order = riset.model
    .callsBy('penulis')
    .map(({ prompt }) => tagged(prompt, 'request')[0].text.split(' ').at(-1))
  expect(order).toEqual(['satu', 'dua', 'empat', 'tiga'])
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
      /UREMOVER> · delete “rice.*UMAKER> · forget: be brief.*remember: be brief.*schedule “rice.*watch acme\/seen/s,
    )
  })

  test('pauses Riset, and what was asked meanwhile is done afterwards', async () => {
    const channel = channelNamed('CTHREE')
    await asAdmin(channel, 'admin pause')
    await until(riset.server.isPaused)
    await riset.command(channel, QUICK)
    await until(
      async () =>
        (await riset.sql(`select from pgboss.job where name = 'runs' and state = 'created'`))
          .length,
    )
    expect(shown(channel.messages[0])).toContain('admin menjeda Riset')
    expect(riset.model.calls).toEqual([])

    await asAdmin(channel, 'admin resume')
    await riset.settled()
    expect(riset.threadIn(channel).text).toContain('klaim diperiksa')
  })
})

test('a channel that the operator has not listed gets a refusal, and nothing else', async () => {
  const channel = channelNamed('COTHER')
  expect((await riset.command(channel, QUICK)).text).toContain('limited me to other channels')
  const ts = riset.slack.nextTs()
  await riset.say(channel, `<@UBOT> ${TOPIC}`, { ts, thread_ts: undefined })
  await riset.settled()
  expect([channel.messages.map(shown), riset.model.calls]).toEqual([
    [expect.stringContaining('RISET_CHANNELS')],
    [],
  ])
})

test('Slack’s errors are counted', async () => {
  riset.slack.suffer('internal_error', ({ method }) => method === 'users.info')
  await riset.command(channelNamed('CONE'), 'help', { user_id: 'UNEW' })
  const metrics = await (await fetch(`http://127.0.0.1:${riset.port}/metrics`)).text()
  expect(metrics).toContain('riset_slack_errors_total{code="internal_error"} 1')
})
