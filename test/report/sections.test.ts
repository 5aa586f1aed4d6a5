import { describe, expect, test } from 'vitest'
import { messages } from '../../src/i18n/messages.ts'
import { assembleReport } from '../../src/report/assemble.ts'
import { checkAll } from '../../src/report/checks.ts'
import { linesOf, linesOfSection, outlineOf, writtenDraft } from '../../src/report/draft.ts'
import { cappedText, countWords, sizeOf, unfilledText } from '../../src/report/length.ts'
import { joined, writtenPart } from '../../src/report/parts.ts'
import { excessOf, repeatsIn } from '../../src/research/trimming.ts'

const TEXTS = {
  p1: 'Ferries carried 412 cars in 2030.',
  p2: 'The port has 14 berths. The yard has 14 cranes.',
}
const passages = new Map(
  Object.entries(TEXTS).map(([id, text]) => [
    id,
    { id, text, source: { location: id, title: id } },
  ]),
)
const verifyContext = { language: 'en', passages, askerWords: [] }

const CARS = { id: 'cars', text: TEXTS.p1, cites: ['p1'] }
const BERTHS = { id: 'berths', text: 'The port has 14 berths.', cites: ['p2'] }
const INVENTED = { text: 'Ferries carried 999 cars in 2030.', cites: ['p1'] }
const view = (text, ...basis) => ({ kind: 'judgement', text, basis })
const draftOf = (...sections) => outlineOf(writtenDraft.parse({ answer: [CARS], sections }))

function published(...sections) {
  const draft = draftOf(...sections)
  const checks = checkAll(linesOf(draft), verifyContext)
  const problems = new Map(
    [...checks].flatMap(([one, { problem }]) => (problem ? [[one, problem]] : [])),
  )
  return assembleReport(draft, checks, problems, verifyContext, []).sections.map(
    ({ heading, form, body }) => [heading?.text, form, ...body.map(({ text }) => text)],
  )
}

describe('a heading', () => {
  test('outlives its first paragraph, and may have a figure from any that continues it', () => {
    expect(
      published(
        { heading: 'There are 14 berths', body: [INVENTED] },
        { form: 'Bullets', body: [BERTHS] },
      ),
    ).toEqual([['There are 14 berths', 'bullets', BERTHS.text]])
  })

  test('may not have a figure from under another, and what it led does not pass for more of that', () => {
    expect(
      published(
        { heading: 'The port', body: [BERTHS] },
        { heading: 'There are 14 berths', body: [CARS] },
      ),
    ).toEqual([
      ['The port', undefined, BERTHS.text],
      ['Other findings', undefined, CARS.text],
    ])
  })
})

test('only a judgement that rests on a fact is numbered as a recommendation', () => {
  const body = [
    BERTHS,
    view('Build. The port is small.', 'berths'),
    view('Wait.'),
    view('Sail.', 'cars'),
  ]
  expect(published({ heading: 'Next', form: 'recommendations', body })).toEqual([
    ['Next', undefined, BERTHS.text],
    [undefined, 'recommendations', 'Build. The port is small.', 'Sail.'],
  ])
})

test('sections that were written apart may use the same ids, and the summary may rest on any', () => {
  const sections = [CARS, BERTHS].map((fact) =>
    writtenPart.parse({ answer: [{ ...fact, id: 'a' }, view('So.', 'a')] }),
  )
  const main = writtenDraft.parse({ answer: [view('Both.', 's1.a', 's2.a')] })
  const views = linesOf(outlineOf(joined({ main, sections }))).filter(
    ({ kind }) => kind === 'judgement',
  )

  expect(views.map(({ cites }) => cites)).toEqual([['p1', 'p2'], ['p1'], ['p2']])
})

test.each([
  ['in other words is left out', [{ ...BERTHS, text: 'In all, the port has 14 berths.' }], 1],
  ['with its number for another thing stays', [{ ...BERTHS, text: 'The yard has 14 cranes.' }], 0],
  ['as the basis of a view stays', [{ ...BERTHS, id: 'again' }, view('Build.', 'again')], 0],
])('a fact that comes again %s', (_how, body, count) => {
  const draft = draftOf({ body: [BERTHS] }, { body })
  const all = linesOf(draft)
  expect(
    repeatsIn(draft.sections.map(linesOfSection), all, checkAll(all, verifyContext)),
  ).toHaveLength(count)
})

describe('a draft that is too long', () => {
  const say = (text, id) => ({ id, text, cites: ['p1'] })
  const table = { columns: ['Port', 'Cars'], rows: [{ cells: ['Ambon', '412'], cites: ['p1'] }] }
  const draft = draftOf(
    { heading: 'Long', body: [say('a a a', 'a'), say('b b b'), say('c c c')], table },
    { heading: 'Short', body: [say('d d d')] },
    { heading: 'Next', form: 'recommendations', body: [view('e e e', 'a')] },
  )
  const cutTo = (words) =>
    excessOf(draft, words, linesOf(draft), countWords)
      .map(({ text }) => text[0])
      .join('')

  test.each([
    ['nothing while it is within a tenth', 26, ''],
    ['the end of its longest section first, and a table whole', 20, 'cPAP'],
    ['no fact that a recommendation rests on', 14, 'bcPAPSd'],
    ['all but its first sentence at most', 1, 'LabcPAPSdNe'],
  ])('loses %s', (_what, words, lost) => {
    expect(cutTo(words)).toBe(lost)
  })
})

test('a table takes its rows’ room of a length in pages, and only its words of one in words', () => {
  const rows = ['Ambon', 'Tual'].map((port) => ({ cells: [port, '412'], cites: ['p1'] }))
  const lines = linesOf(draftOf({ table: { columns: ['Port', 'Cars'], rows } }))

  expect([sizeOf(lines, { words: 300 }), sizeOf(lines, { pages: 1 })]).toEqual([6 + 6, 6 + 3 * 16])
})

test('a length is spoken of in the unit that it was asked in, in either language', () => {
  expect(cappedText({ pages: 10 }, messages.en)).toBeUndefined()
  expect(cappedText({ words: 8000 }, messages.id)).toBe(
    'Anda meminta 8.000 kata, tetapi satu laporan paling panjang 3.200 kata.',
  )
  expect(unfilledText({ pages: 4 }, 1000, messages.en)).toBeUndefined()
  expect(unfilledText({ pages: 4 }, 470, messages.id)).toContain('hanya sekitar 1,5 halaman')
})
