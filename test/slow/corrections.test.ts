import { renameSync } from 'node:fs'
import { afterAll, describe, expect, test } from 'vitest'
import { createFiring } from '../../src/features/schedules/firing.ts'
import { callCli } from '../support/cli.ts'
import { articlePage, startFakeSite } from '../support/fake-site.ts'
import { startFakeStatistics } from '../support/fake-statistics.ts'
import {
  DAY_MS,
  ferries,
  HOUR_MS,
  labelsIn,
  QUESTION,
  REPORTS_GROWTH,
  useKeeping,
} from '../support/keeping.ts'
import {
  factsIn,
  followsUp,
  hold,
  json,
  leads,
  passageWith,
  record,
  rewrite,
  search,
  tagged,
} from '../support/scripts.ts'
import { newEmbeddedStorage } from '../support/storage.ts'
import { shown } from '../support/watching.ts'

const site = await startFakeSite()
afterAll(site.close)
const statistics = await startFakeStatistics()
afterAll(statistics.close)
const riset = useKeeping({ isOnDisk: true, settings: statistics.env })

const revise = (figures) => riset.shelve('ferries.xlsx', ferries(figures))
const listed = async (channel) => JSON.stringify(await riset.command(channel, 'list'))
const rowCounts = async () =>
  riset.sql(`select (select count(*) from runs) as runs, (select count(*) from turns) as turns,
    (select count(*) from posts) as posts, (select count(*) from corrections) as corrections`)

describe('a cited workbook', () => {
  test('one revised cell gets exactly one correction across restarts, and an uncited cell gets none', async () => {
    const { channel, report } = await riset.kept()
    expect(shown(report)).toContain('rose 25% in 2026')
    const [calls, rows] = [riset.model.calls.length, await rowCounts()]

    await revise({ island: 999 })
    expect(await riset.nextHour(channel)).toEqual([])
    expect(await rowCounts()).toEqual(rows)

    await riset.stop()
    await revise({ island: 999, strait: 4400 })
    await riset.start()
    const [correction, ...others] = await riset.after(channel, HOUR_MS)
    expect(others).toEqual([])
    expect(correction.thread_ts).toBe(channel.messages[0].ts)
    const [, said, source, follows] = shown(correction).split(/I said:|now says:|Calculated again:/)
    expect(said).toMatch(/had 5,?000 ferry passengers.*rose 25% in 2026/s)
    expect(source).toMatch(
      /ferries.+xlsx, sheet “Routes”\n• Strait route.*2026: 5,?000 → 4,?400\n$/,
    )
    expect(follows).toMatch(/25% → 10%.*had 4,?400 ferry passengers.*rose 10% in 2026/s)
    expect(follows).toContain('lost their basis:\n• The route needs a second boat.')
    expect(labelsIn(correction)).toEqual(['Update report'])
    expect(shown(channel.messages[0])).toContain('Corrected since it was written')

    await riset.start()
    expect(await riset.nextHour(channel)).toEqual([])
    expect(await riset.after(channel, DAY_MS)).toEqual([])
    expect(riset.model.calls).toHaveLength(calls)
  })

  test('a second revision is measured from the first, and a revert is told too', async () => {
    const { channel } = await riset.kept()
    const exported = async () => {
      await riset.followUp(channel, 'export md')
      return String(channel.messages.at(-1).files[0].bytes)
    }
    await revise({ strait: 4400 })
    await riset.nextHour(channel)
    await riset.followUp(channel, 'delete schedule')
    await riset.followUp(channel, 'keep current')
    expect(await riset.nextHour(channel)).toEqual([])

    await revise({ strait: 3800 })
    const [second] = await riset.nextHour(channel)
    expect(second).toMatch(/I said:.*had 5,?000.*4,?400 → 3,?800.*10% → .*5%.*fell 5%/s)
    expect(second).not.toMatch(/5,?000 →|had 4,?400|second boat/)
    expect(await exported()).toMatch(
      /^# .*\n\n### Corrections\n\n.*affects 3 claims of this report\.\n\n- .*had 5,?000.*had 3,?800/,
    )

    await revise()
    const [revert] = await riset.nextHour(channel)
    expect(revert).toMatch(/been undone.*3,?800 → 5,?000.*→ 25%.*basis again:\n• The route/s)
    expect(revert).not.toContain('would now read')
    expect(await exported()).not.toContain('Correct')
    expect(shown(channel.messages[0])).not.toContain('Corrected')
    expect(await riset.nextHour(channel)).toEqual([])
  })

  test('a figure that comes back only nearly is never given as the original', async () => {
    const { channel } = await riset.kept()
    await revise({ strait: 4400 })
    await riset.nextHour(channel)
    await revise({ strait: 5004 })

    const [correction] = await riset.nextHour(channel)
    expect(correction).toContain('“Routes”\n• Strait route, 2026: 4400 → 5004\nCalculated again')
    expect(correction).toContain('10% → ≈ 25%')
  })

  test('a figure that is put back is given exactly, whatever else is remarked of its claim', async () => {
    const text = 'The Strait route had 5000 ferry passengers in 2026, and your plan has 37 boats.'
    riset.model.play({
      ...REPORTS_GROWTH,
      penulis: (call) => json({ answer: [{ text, cites: factsIn(call)[0].cites }] }),
    })
    const { channel, report } = await riset.kept(`${QUESTION}, as our plan has 37 boats`)
    expect(shown(report)).toContain('your plan has 37 boats')
    await revise({ strait: 4400 })
    await riset.nextHour(channel)
    await revise()

    expect(await riset.nextHour(channel)).toEqual([expect.stringContaining('4400 → 5000')])
  })

  test('the update of a rewrite has the first request, its limits and the rewrite’s words', async () => {
    const { channel } = await riset.ask(`${QUESTION} in:library`)
    riset.model.play({ ...REPORTS_GROWTH, supervisor: followsUp(rewrite()) })
    await riset.followUp(channel, 'make it shorter')
    await riset.followUp(channel, 'keep current')
    await revise({ strait: 4400 })
    await riset.nextHour(channel)

    riset.model.play(REPORTS_GROWTH)
    const { text, calls } = await riset.followUp(channel, 'update report')
    const { prompt } = calls.find(({ agent }) => agent === 'penulis')
    expect(tagged(prompt, 'request')[0].text).toContain('Strait route grow in:library')
    expect(tagged(prompt, 'they-added')).toEqual([{ text: 'make it shorter' }])
    expect(text).toContain('rose 10%')
    await revise({ strait: 4800 })
    expect(await riset.nextHour(channel)).toEqual([expect.stringContaining('10% → 20%')])
  })

  test('a follow-up and the updated report have the new figure, and checks then follow the update', async () => {
    const { channel } = await riset.kept()
    await revise({ strait: 4400 })
    const [correction] = await riset.after(channel, HOUR_MS)

    const stale = { text: 'The Strait route had 5000 ferry passengers in 2026.', cites: ['p1'] }
    riset.model.play({ penulis: () => json({ answer: [stale] }) })
    const followUp = await riset.followUp(channel, 'how many passengers did the Strait route have?')
    const [supervisor] = followUp.calls
    expect(supervisor.system).toContain('The stored findings:\nNothing was found.')
    expect(supervisor.everything).toMatch(/5,?000 → 4,?400/)
    expect(followUp.text).toMatch(/4,?400/)
    expect(followUp.text).not.toMatch(/5,?000/)

    riset.model.play(REPORTS_GROWTH)
    const updated = await riset.during(channel, () => riset.click(correction, 'Update report'))
    expect(shown(updated.at(-1))).toMatch(/had 4,?400.*rose 10%/s)
    expect(shown(channel.messages[0])).not.toMatch(/Corrected|5,?000/)
    expect(await riset.nextHour(channel)).toEqual([])
    const [again] = await riset.during(channel, () => riset.click(updated.at(-1), 'Keep current'))
    expect(shown(again)).toContain('doing that already')

    await revise()
    const [next, ...others] = await riset.nextHour(channel)
    expect(next).toMatch(/has been revised.*4,?400 → 5,?000.*10% → 25%.*lost their basis/s)
    expect(others).toEqual([])
  })

  test('a damaged, missing or unmounted file is no correction, and the list, one notice and the last line say so', async () => {
    const { channel } = await riset.kept()

    await riset.shelve('ferries.xlsx', ferries({ strait: 1 }).slice(0, 900), { isReadable: false })
    expect(await riset.nextHour(channel)).toEqual([])
    expect(await listed(channel)).toContain(
      '3 claims could not be checked since Fri 1 Jan 2027, 08:20',
    )
    await revise()
    expect(await riset.nextHour(channel)).toEqual([])
    expect(await listed(channel)).not.toContain('could not be checked')

    renameSync(riset.library, `${riset.library}-away`)
    expect(await riset.nextHour(channel)).toEqual([])
    renameSync(`${riset.library}-away`, riset.library)
    await riset.shelve('ferries.xlsx', undefined)
    expect((await riset.after(channel, DAY_MS)).map(shown)).toEqual([
      expect.stringMatching(/unable to check 3 claims.*is not there any more/s),
    ])
    expect(await riset.after(channel, DAY_MS)).toEqual([])
    expect((await riset.after(channel, 90 * DAY_MS)).map(shown)).toEqual([
      expect.stringMatching(
        /time is up. 3 claims could not be checked since Fri 1 Jan 2027, 10:20/,
      ),
    ])
  })

  test('a correction waits for the allowance and for a run, and outlasts its source and its end', async () => {
    const { channel } = await riset.kept()
    for (const strait of [4100, 4200, 4300]) {
      await revise({ strait })
      expect(await riset.nextHour(channel)).toHaveLength(1)
    }
    await revise({ strait: 4400 })
    expect(await riset.nextHour(channel)).toEqual([])
    await riset.restoreAllowance()

    const gate = hold(() => ({ text: 'You are welcome.' }))
    riset.model.play({ supervisor: gate.behaviour })
    await riset.say(channel, 'is that all that you can do?')
    await gate.reached
    await riset.shelve('ferries.xlsx', undefined)
    riset.time = new Date(riset.time.getTime() + 100 * DAY_MS)
    await createFiring(riset.server.available)()
    const open = `select from pgboss.job where name = 'checks' and state < 'completed'`
    await riset.until(async () => (await riset.sql(open)).length === 0)
    gate.release()
    await riset.settled()

    expect(await riset.nextHour(channel)).toEqual([
      expect.stringMatching(/4,?300 → 4,?400/),
      expect.stringContaining('its time is up'),
    ])
  })

  test('a channel that has been shared is told nothing of the file, and the checks still end', async () => {
    const { channel } = await riset.kept()
    channel.isShared = true
    await revise({ strait: 4400 })

    const said = [
      ...(await riset.nextHour(channel)),
      ...(await riset.after(channel, 90 * DAY_MS)).map(shown),
    ]
    expect(said).toEqual([
      expect.stringContaining('Paused, because its thread drew on something private'),
      expect.stringContaining('The checks were paused'),
    ])
    expect(said.join()).not.toMatch(/4,?400|xlsx/)
    expect(await riset.sql('select from schedules')).toEqual([])
  })

  test('many changed claims make one message that counts the rest', async () => {
    const names = Array.from(
      { length: 7 },
      (_, n) => `Harbour ${'ABCDEFG'[n]}${'x'.repeat(n)} route`,
    )
    const rows = (more) => names.map((name, n) => [name, 100 + n, 300 + 7 * n + more])
    await revise({ rows: rows(0) })
    riset.model.play({
      ...REPORTS_GROWTH,
      penulis: (call) =>
        json({
          answer: rows(0).map(([name, , now]) => ({
            text: `The ${name} had ${now} ferry passengers in 2026.`,
            cites: factsIn(call)[0].cites,
          })),
        }),
    })
    const { channel } = await riset.kept()
    await revise({ rows: rows(200) })

    const [correction, ...others] = await riset.nextHour(channel)
    expect(others).toEqual([])
    expect(correction).toMatch(/affects 7 claims.*and 2 more.*and 3 more.*and 2 more/s)
  })

  test.runIf(process.env.TEST_DATABASE_URL)('two replicas post one correction', async () => {
    const { channel } = await riset.kept()
    const replica = await riset.startReplica()
    await revise({ strait: 4400 })
    await riset.until(() => replica.sources.library.versionOf('ferries.xlsx'))

    const said = await riset.during(channel, async () => {
      for (const hours of [1, 2, 8]) {
        riset.time = new Date(riset.time.getTime() + hours * HOUR_MS)
        await Promise.all([riset.server, replica].map((one) => createFiring(one.available)()))
        await riset.settled()
      }
    })
    await replica.close()
    expect(said.map(shown)).toEqual([expect.stringMatching(/5,?000 → 4,?400/)])
  })
})

describe('a cited page', () => {
  const BOATS =
    'The harbour authority licenses every boat, and inspects each hull in the dry season.'
  const fare = (amount) => `The ferry fare to the island is $${amount} for an adult.`
  const page = (...paragraphs) =>
    articlePage({ title: 'Fares <!channel>', text: paragraphs.join('\n\n') })
  const SIX_HOURS = 6 * HOUR_MS
  const later = async (channel) => (await riset.after(channel, SIX_HOURS)).map(shown)

  async function keptPage(path) {
    const url = site.serve(path, page(fare(12), BOATS))
    riset.model.play({
      supervisor: REPORTS_GROWTH.supervisor,
      periset(call) {
        if (call.step === 0) return search('ferry fare adult')
        const { id, text } = tagged(call.results[0], 'passage').find((one) =>
          one.text.includes('fare to'),
        )
        return record({ text: /The ferry fare.*adult\./.exec(text)[0], cites: [id] })
      },
      penulis: (call) => json({ answer: factsIn(call) }),
    })
    return { url, ...(await riset.kept(`quick: what is the ferry fare on ${url}`)) }
  }

  test('it is asked every six hours with its validators, and its update does not come from a copy', async () => {
    const { channel, url, answer } = await keptPage('/fares')
    expect(shown(answer)).toContain('Checked every 6 hours: Fares')
    site.journal.length = 0
    await riset.nextHour(channel)
    expect(site.visited()).toEqual([])
    expect(await later(channel)).toEqual([])
    expect(site.journal.at(-1)).toMatchObject({ path: '/fares', status: 304 })

    site.serve('/fares', page(fare(15), BOATS))
    const [correction] = await riset.after(channel, SIX_HOURS)
    expect(shown(correction)).toContain(`<${url}|Fares`)
    expect(shown(correction)).toMatch(/\$12.* → .*\$15/)
    const updated = await riset.during(channel, () => riset.click(correction, 'Update report'))
    expect(shown(updated.at(-1))).toContain('$15 for an adult')
  })

  test('other words in a cited sentence are told once, for people to judge', async () => {
    const verdict = (word) => `The merger of the two ferry lines was ${word} by the regulator.`
    const url = site.serve('/merger', page(verdict('approved'), BOATS))
    riset.model.play({
      supervisor: leads('Merger'),
      periset: (call) =>
        call.step === 0
          ? search('ferry merger')
          : record({ text: verdict('approved'), cites: [passageWith(call, 'The merger of')] }),
      penulis: (call) =>
        json({
          answer: [
            ...factsIn(call),
            { kind: 'judgement', text: 'Expect fewer boats.', basis: ['f1'] },
          ],
        }),
    })
    const { channel } = await riset.kept(`quick: what became of the ferry merger on ${url}`)

    site.serve('/merger', page(verdict('rejected'), BOATS))
    const [correction, ...others] = [...(await later(channel)), ...(await later(channel))]
    expect(others).toEqual([])
    expect(correction).toMatch(
      /was approved.*was rejected.*cannot tell.*may have lost their basis/s,
    )
    site.serve('/merger', page(verdict('approved'), BOATS))
    expect(await later(channel)).toEqual([
      expect.stringMatching(/undone.*was rejected.* → .*was approved/s),
    ])
  })

  test('an outage, a login wall and a ban are no correction, and a sentence that stays away is one', async () => {
    const { channel } = await keptPage('/tariff')
    const wall = articlePage({
      title: 'Sign in',
      text: 'Subscribe for $5 a month to go on reading.',
    })
    const said = []
    for (const resource of [{ status: 500 }, { status: 404 }, wall]) {
      site.serve('/tariff', resource)
      said.push(...(await later(channel)), ...(await later(channel)))
      expect(await listed(channel)).toContain('1 claim could not be checked')
    }
    expect(said).toEqual([expect.stringMatching(/^For a day or more.*login page/s)])

    site.serve('/tariff', page(BOATS))
    await riset.command(channel, 'remember: -site:127.0.0.1')
    site.journal.length = 0
    expect(await later(channel)).toEqual([])
    expect(site.visited()).toEqual([])
    await riset.command(channel, 'forget: 1')

    expect(await later(channel)).toEqual([])
    const [correction] = await riset.nextHour(channel)
    expect(correction).toMatch(/\$12.* → \(not in the source\)/)
  })
})

test('a revised official series is corrected in the report’s language, and its stored copy is put away', async () => {
  const series = { series: 'worldbank:NY.GDP.MKTP.KD.ZG', countries: ['IDN'], from: 2023, to: 2023 }
  const text = 'PDB Indonesia tumbuh 5,05% pada 2023.'
  riset.model.play({
    supervisor: leads('PDB'),
    periset: (call) =>
      call.step === 0
        ? { toolCalls: [['statistics', series]] }
        : record({ text, cites: [passageWith(call, '5.048')] }),
    penulis: (call) => json({ answer: factsIn(call) }),
  })
  const { channel } = await riset.ask('cepat: berapa pertumbuhan PDB Indonesia pada 2023')
  const { text: answer } = await riset.followUp(channel, 'jaga tetap terkini selama sebulan')
  expect(answer).toMatch(/sampai Min 31 Jan 2027.*Diperiksa setiap 6 jam: GDP growth/s)
  await riset.at(riset.time)

  const row = {
    indicator: { id: 'NY.GDP.MKTP.KD.ZG', value: 'GDP growth (annual %)' },
    country: { id: 'ID', value: 'Indonesia' },
    countryiso3code: 'IDN',
    date: '2023',
    value: 4.812,
  }
  const paging = { page: 1, pages: 1, per_page: 50, total: 1, lastupdated: '2026-07-01' }
  statistics.answerWith('worldbank', [200, [paging, [row]]])
  const [correction] = await riset.after(channel, 6 * HOUR_MS)
  expect(shown(correction)).toMatch(/^Koreksi: .*5\.048% → 4\.812%.*tumbuh 4,81% pada 2023/s)

  const opens = [
    ['list', {}],
    ['read', { document: 'd1' }],
  ]
  riset.model.play({
    supervisor: leads('PDB'),
    periset: (call) => (call.step === 0 ? { toolCalls: opens } : record()),
  })
  const { calls } = await riset.followUp(channel, 'bagaimana dengan tabelnya?')
  const { results } = calls.findLast(({ agent }) => agent === 'periset')
  expect(results).toHaveLength(2)
  expect(results.join()).not.toMatch(/5\.048|GDP growth/)
})

test('a sum that a query gave is corrected, but not while its file is cut short', async () => {
  const rows = ['port,tickets', 'Alpha,120', 'Bravo,340', 'Charlie,565']
  await riset.shelve('tickets.csv', `${rows.join('\n')}\n`)
  const sql = 'select sum(tickets) as tickets from tickets'
  riset.model.play({
    supervisor: leads('Tickets'),
    periset: (call) =>
      [search('port tickets'), { toolCalls: [['query', { documents: ['d1'], sql }]] }][call.step] ??
      record({ text: 'The ports sold 1,025 tickets in all.', cites: [passageWith(call, '1025')] }),
    penulis: (call) => json({ answer: factsIn(call) }),
  })
  const { channel } = await riset.kept('quick: how many tickets did the ports sell')

  await riset.shelve('tickets.csv', rows.join('\n').slice(0, -2))
  expect(await riset.nextHour(channel)).toEqual([])
  await riset.shelve('tickets.csv', `${rows.join('\n')}\nDelta,100\n`)
  const said = [...(await riset.nextHour(channel)), ...(await riset.nextHour(channel))]
  expect(said).toEqual([expect.stringMatching(/tickets.+csv.*1025 → 1125.*sold 1,125 tickets/s)])
})

test('riset chat keeps a report current while it is open', async () => {
  const settings = { ...newEmbeddedStorage(), RISET_LIBRARY: riset.library }
  const { stdout } = await callCli(['chat'], settings, { input: `${QUESTION}\n/1\n/riset list\n` })

  expect(stdout).toContain('[/1 Keep current]')
  expect(stdout).toMatch(/only while this chat is open.*kept current until/s)
})

test('with no model, quotes are kept current too', async () => {
  await riset.start({ RISET_MODEL: '', RISET_MODEL_URL: '', RISET_MODEL_KEY: '' })
  const { channel, outcome } = await riset.kept(QUESTION)
  expect(outcome.report.mode).toBe('quotes-only')
  await revise({ strait: 4400 })

  const [correction] = await riset.after(channel, HOUR_MS)
  expect(shown(correction)).toMatch(/5,?000.* → .*4,?400/)
  const updated = await riset.during(channel, () => riset.click(correction, 'Update report'))
  expect(shown(updated.at(-1))).toMatch(/4,?400/)
})
