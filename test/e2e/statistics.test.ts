import { afterAll, beforeEach, expect, test } from 'vitest'
import { z } from 'zod'
import { BPS_KEY, startFakeStatistics } from '../support/fake-statistics.ts'
import { json, leads, passageWith, record, tagged } from '../support/scripts.ts'
import { useWorkspace } from '../support/workspace.ts'

const QUICK = 'quick: how many people live in Indonesia'
const PRESS = 'Indonesia had 290 million people in 2024, a newspaper says.'
const OFFICIAL = 'Indonesia had 281 million people in 2024.'
const SECRET = 'Project Kestrel ships cocoa to Japan'

const fake = await startFakeStatistics()
afterAll(fake.close)

const says = (id, text, fields) => ({
  id,
  description: 'Says something.',
  input: z.object({}),
  execute: async () => [{ source: { location: `https://${id}.example/1`, title: id }, text }],
  ...fields,
})
const riset = useWorkspace({
  settings: { ...fake.env, RISET_OFFLINE_CHANNELS: 'COFFLINE' },
  plugins: {
    tools: [says('press', PRESS, { isPrivate: false }), says('plans', SECRET, { isLocal: true })],
  },
})
beforeEach(fake.reset)

const calls = (...toolCalls) => ({ toolCalls })
const FIND = ['statistics', { find: 'penduduk' }]
const GET = ['statistics', { series: 'bps:1975' }]
const named = (figure) => [{ figure, subject: 'Indonesia', measure: 'people', wholeSeries: true }]
const takes =
  (...steps) =>
  (call) =>
    steps[call.step] ?? record()
const lastResults = () => riset.model.callsBy('periset').at(-1).results

test('a shared channel gets the official figure before the press’s, and a chart', async () => {
  riset.model.play({
    supervisor: leads('People'),
    periset: (call) =>
      [calls(FIND, ['press', {}]), calls(GET)][call.step] ??
      record(
        { text: PRESS, cites: [passageWith(call, '290')], figures: named('290 million') },
        { text: OFFICIAL, cites: [passageWith(call, 'ACEH')], figures: named('281 million') },
      ),
    penulis(call) {
      const [press, official] = ['290', 'ACEH'].map((words) => [passageWith(call, words)])
      return json({
        title: 'People',
        answer: [OFFICIAL, 'Indonesia had 280 million people in 2023.'].map((text) => ({
          text,
          cites: official,
        })),
        disagreements: [{ text: PRESS, cites: press }],
      })
    },
  })
  const { text, outcome } = await riset.ask(QUICK, riset.slack.addChannel({ isShared: true }))
  const { report } = outcome

  expect(lastResults()[0]).toContain('bps:1975 Jumlah Penduduk')
  expect(
    tagged(riset.model.callsBy('penulis')[0].prompt, 'passage')
      .map((one) => one.official)
      .sort(),
  ).toEqual(['statistics', undefined])
  expect(report.disagreements.map((line) => line.text)).toEqual([OFFICIAL, PRESS])
  expect(text).toContain(`*Official figure:* ${OFFICIAL} [\\[1\\]](https://www.bps.go.id/id/`)
  expect(text).toMatch(/BPS · official statistics · .*2025/)
  expect(report.answer[0].citations[0].cells).toMatchObject([{ text: '281,000.25' }])
  expect(report.charts[0].points.map(({ value }) => value)).toEqual(
    [278, 279, 280, 281].map((millions) => millions * 1e6 + 250),
  )

  const stored = await Promise.all(
    ['passages', 'searches', 'slices', 'runs'].map((table) => riset.sql(`select * from ${table}`)),
  )
  const all = [stored, riset.slack.calls, riset.model.calls, riset.logged]
  expect(JSON.stringify(all)).not.toContain(BPS_KEY)
})

test('private text is not sent, and calls count among a researcher’s queries', async () => {
  const searches = [...'abcd'].map((n) => ['search', { queries: [...'xyz'].map((m) => n + m) }])
  riset.model.play({
    supervisor: leads('People'),
    periset: takes(
      calls(['plans', {}]),
      calls(['statistics', { find: SECRET }]),
      calls(...searches),
      calls(GET),
    ),
  })
  await riset.ask('how many people live in Indonesia')

  expect(lastResults()[1]).toContain('A query was kept from the web')
  expect(lastResults()[6]).toContain('You may now search only within a document.')
  expect(fake.requests).toEqual([])
})

test.each([
  ['site:kompas.com', {}],
  ['in:library', {}],
  ['', { id: 'COFFLINE' }],
])('the tool is not offered with “%s” in %j', async (limit, fields) => {
  riset.model.play({ supervisor: leads('People'), periset: takes(calls(['plans', {}])) })
  await riset.ask(`${QUICK} ${limit}`, riset.slack.addChannel(fields))

  expect(riset.model.callsBy('periset')[0].tools).not.toContain('statistics')
})
