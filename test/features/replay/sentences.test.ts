import { describe, expect, test } from 'vitest'
import { becomes, passagesIn, quoting, replayOn } from './replaying.ts'

const NOTE = `# Cloves

Clove exports reached 12,150 tonnes in 2031. The ministry approved the new harbour at Bitung. Prices were steady through the rainy season. Nutmeg exports rose from 400 tonnes in 2030 to 500 tonnes in 2031.`
const EXPORTS = 'Clove exports reached 12,150 tonnes in 2031.'
const HARBOUR = 'The harbour at Bitung has the ministry’s approval.'
const note = (claim, from, to, options) =>
  becomes('n.md', NOTE, claim, NOTE.replace(from, to), options)

describe('a claim with a figure', () => {
  test.each([
    ['another sentence is edited', 'were steady', 'were not steady', 'holds'],
    ['another figure is revised', '500', '650', 'holds'],
    ['its heading is renamed', '# Cloves', '# Spices', 'holds'],
    ['its paragraph is split', '2031. The', '2031.\n\nThe', 'holds'],
    ['it is reworded', EXPORTS, 'In 2031, exports of cloves came to 12,150 tonnes.', 'holds'],
    ['its figure is revised', '12,150', '12,900', 'Clove exports reached 12,900 tonnes in 2031.'],
    [
      'it is reworded and revised',
      'reached 12,150',
      'came to 12,900',
      'Clove exports reached 12,900 tonnes in 2031.',
    ],
    ['it is negated', 'reached', 'never reached', 'changed'],
    ['it is denied', 'Clove exports', 'It is not true that clove exports', 'changed'],
    ['it becomes a forecast', 'reached', 'could reach', 'changed'],
    ['it is of another year', 'tonnes in 2031. The', 'tonnes in 2032. The', 'changed'],
    ['it is of another unit', '12,150 tonnes', '12,150 hectares', 'changed'],
    ['it is of something else', 'Clove exports', 'Clove imports', 'uncheckable'],
    ['it is deleted', EXPORTS, '', 'changed'],
  ])('when %s', async (_, from, to, expected) => {
    const { status, now } = await note(EXPORTS, from, to)

    expect(now ?? status).toBe(expected)
  })

  test('replays by its place in a translation', async () => {
    const claim = 'Ekspor cengkih mencapai 12.150 ton pada 2031.'

    expect(await note(claim, '12,150', '12,900', { language: 'id' })).toMatchObject({
      changes: [{ from: '12,150 tonnes', to: '12,900 tonnes' }],
      now: 'Ekspor cengkih mencapai 12.900 ton pada 2031.',
    })
  })

  test.each([
    ['Nutmeg exports rose 25% in 2031.', 'Nutmeg exports rose 62.5% in 2031.'],
    [
      'Nutmeg exports rose from 400 tonnes in 2030 to 500 tonnes in 2031, a rise of 25%.',
      'Nutmeg exports rose from 400 tonnes in 2030 to 650 tonnes in 2031, a rise of 62.5%.',
    ],
  ])('that is worked out from a sentence is worked out again: %s', async (claim, now) => {
    expect(await note(claim, '500', '650')).toMatchObject({ now })
  })

  test('does not take a like sentence under another heading for its own', async () => {
    const both = (asia) => `# Asia\n\n${asia}\n\n# Europe\n\nSales grew 7% in 2031.`
    const claim = { text: 'Sales in Asia grew 5% in 2031.', from: 'Asia' }
    const replayed = (now) => becomes('r.md', both('Sales grew 5% in 2031.'), claim, now)

    expect(await replayed(both('Sales grew 6% in 2031.'))).toMatchObject({
      changes: [{ to: '6%' }],
    })
    expect(await replayed(both('Sales grew 5% in 2031.').replace('7%', '9%'))).toMatchObject({
      status: 'holds',
    })
    expect(await replayed(both('No figures yet.'))).toMatchObject({ status: 'uncheckable' })
  })

  test('is not saved by an old copy of its sentence elsewhere', async () => {
    const file = (own) => `# Summary\n\n${EXPORTS}\n\n${own}`
    const claim = { text: EXPORTS, from: 'harbour' }

    expect(
      await becomes('n.md', file(NOTE), claim, file(NOTE.replace('12,150', '12,900'))),
    ).toMatchObject({ status: 'changed' })
  })
})

describe('a claim with no figure', () => {
  test.each([
    ['other sentences are edited', /12,150|steady/g, '9', 'holds'],
    ['its sentence is negated', 'approved', 'has not approved', 'changed'],
    ['its sentence says the opposite', 'approved', 'rejected', 'changed'],
    ['its sentence is deleted', /The ministry.*?\. /, '', 'changed'],
    ['its sentence says more', 'at Bitung', 'at Bitung in principle', 'uncheckable'],
  ])('when %s', async (_, from, to, status) => {
    expect(await note('The ministry approved the harbour at Bitung.', from, to)).toMatchObject({
      status,
    })
    expect((await note(HARBOUR, from, to)).status === 'holds').toBe(status === 'holds')
  })

  test('whose words name no sentence rests on all of them, and cannot be told from a part', async () => {
    const claim = 'Officials gave their blessing.'

    expect(await note(claim, '# Cloves', '# Cloves\n\nA new opening.')).toMatchObject({
      status: 'holds',
    })
    expect(await note(claim, 'approved', 'rejected')).toMatchObject({ status: 'uncheckable' })
  })
})

test('a quoted passage holds while all its sentences and cells stand', async () => {
  const files = { 'n.md': NOTE, 'p.csv': 'Port,2030,2031\nAmbon,410,455\nBitung,300,310' }
  const json = quoting(await passagesIn(files))
  const outcomes = async (now) =>
    (await replayOn(json, { ...files, ...now })).map(
      ({ status, changes }) => changes?.[0].to ?? status,
    )

  expect(
    await outcomes({
      'n.md': `${NOTE} More follows.`,
      'p.csv': 'Port,2031,2030\nAru,1,2\nBitung,310,300\nAmbon,455,410',
    }),
  ).toEqual(['holds', 'holds'])
  expect(
    await outcomes({
      'n.md': NOTE.replace('steady', 'high'),
      'p.csv': files['p.csv'].replace('300', '303'),
    }),
  ).toEqual(['“Prices were high through the rainy season.”', '303'])
})
