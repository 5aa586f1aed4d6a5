import { describe, expect, test } from 'vitest'
import { isRewritten } from '../../../src/features/replay/replay.ts'
import { savedReportOf } from '../../../src/features/replay/saved.ts'
import { becomes, passagesIn, replayOn, writing } from './replaying.ts'

const FERRY =
  'Ferry results\n(Dollars in millions)\n,2031,2030,2029\nNet sales,8412,7905,7400\nFuel,1260,1310,1260'
const SALES = 'Net sales were $8,412 million in 2031 and $7,905 million in 2030.'
const notHolding = async (json, files) =>
  (await replayOn(json, files)).filter(({ status }) => status !== 'holds')

describe('a chart', () => {
  test('has changed when a point that no sentence states is revised', async () => {
    const figures = [
      { figure: '$8,412 million', subject: 'Ferry', measure: 'net sales', wholeSeries: true },
    ]
    const findings = [{ text: 'Net sales were $8,412 million in 2031.', cites: ['p1'], figures }]
    const json = writing(await passagesIn({ 'ferry.csv': FERRY }), [SALES], { findings })

    expect(json.chartPoints).toHaveLength(3)
    expect(isRewritten(savedReportOf(json))).toBe(false)
    expect(await notHolding(json, { 'ferry.csv': FERRY.replace('1310', '1311') })).toEqual([])
    expect(await notHolding(json, { 'ferry.csv': FERRY.replace('7400', '7430') })).toMatchObject([
      {
        shownIn: 'chart',
        text: 'Ferry, net sales, 2029: 7,400,000,000 USD.',
        reason: 'Net sales, 2029: 7400 million is now 7430 million.',
      },
    ])
  })

  test('follows a point into its sentence', async () => {
    const texts = [
      'Ambon had 455 calls in 2031.',
      'Bitung had 317 calls in 2031.',
      'Aru had 62 calls in 2031.',
    ]
    const findings = texts.map((text) => ({
      text,
      cites: ['p1'],
      figures: [{ figure: text.match(/\d+/)[0], subject: text.split(' ')[0], measure: 'calls' }],
    }))
    const note = texts.join(' ')
    const json = writing(await passagesIn({ 'note.md': note }), texts.slice(0, 2), { findings })

    expect(await notHolding(json, { 'note.md': note })).toEqual([])
    expect(await notHolding(json, { 'note.md': note.replace('62', '68') })).toMatchObject([
      { shownIn: 'chart', status: 'changed', text: expect.stringContaining('Aru') },
    ])
  })
})

test('a heading has changed when a figure that only it states is revised', async () => {
  const body = [{ text: SALES, cites: ['p1'] }]
  const sections = [
    { heading: 'Chapter 3: fuel was $1,310 million in 2030', body },
    { heading: 'Sales in 2031', body },
  ]
  const json = writing(await passagesIn({ 'ferry.csv': FERRY }), [SALES], { sections })

  expect(await notHolding(json, { 'ferry.csv': FERRY })).toEqual([])
  expect(await notHolding(json, { 'ferry.csv': FERRY.replace('1310', '1350') })).toMatchObject([
    { shownIn: 'heading', now: 'Chapter 3: fuel was $1,350 million in 2030' },
  ])
})

describe('a rank in a plain table', () => {
  const PORTS = 'Port,Calls\nAmbon,455\nBitung,317\nAru,12\nTotal,784'
  const BUSIEST = 'Ambon is the busiest port, with 455 calls.'

  test.each([
    ['a quoted row overtakes it', PORTS.replace('317', '517'), '2 of 3, after Bitung'],
    ['a new row does', PORTS.replace('Aru', 'Kei,900\nAru'), '2 of 4, after Kei'],
  ])('is unclear once %s', async (_, now, to) => {
    expect(await becomes('ports.csv', PORTS, BUSIEST, now)).toMatchObject({
      obstacle: 'unclear',
      unjudged: [{ from: '1 of 3', to }],
    })
  })

  test.each([
    [BUSIEST, PORTS.replace('317', '417')],
    ['Ambon handled 455 calls.', PORTS.replace('317', '517')],
  ])('leaves “%s” holding if it has not moved, or is not claimed', async (claim, now) => {
    expect(await becomes('ports.csv', PORTS, claim, now)).toMatchObject({ status: 'holds' })
  })

  test('is unclear too where the claim gives no figure', async () => {
    const now = PORTS.replace('317', '517')
    expect(await becomes('ports.csv', PORTS, 'Ambon had the most calls.', now)).toMatchObject({
      obstacle: 'unclear',
    })
  })

  test('names a higher row that the report never quoted', async () => {
    const others = Array.from({ length: 60 }, (_, n) => `Pier ${'x'.repeat(n + 1)},20`)
    const long = ['Port,Calls\nAmbon,455', ...others, 'Kei,90'].join('\n')
    const claim = { text: BUSIEST, from: 'Ambon' }

    expect((await becomes('ports.csv', long, claim, `${long}0`)).reason).toContain(
      'Kei is not one of them, and has 900.',
    )
  })
})
