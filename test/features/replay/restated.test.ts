import { describe, expect, test } from 'vitest'
import { messages } from '../../../src/i18n/messages.ts'
import { labelOf } from '../../../src/report/text/wording.ts'
import { checked, opened, passagesOf, xlsxOf } from '../export/workbooks.ts'
import { passagesIn, replayOn, writing } from './replaying.ts'

// A sentence that gives the results of several estimates, from the gate to a workbook and a replay.

const CSV = `Ferry results
(Dollars in millions)
,2031,2030,2029
Net sales,"8,412","7,905","7,200"
Profit,640,722,701`
const FILES = { 'ferry.csv': CSV }
const passages = await passagesOf(FILES)
const cites = ['ferry.csv']
const SALES = { 2029: '7,200', 2030: '7,905', 2031: '8,412' }
const PROFIT = { 2029: '701', 2030: '722', 2031: '640' }

const input = (name, figures, year) => ({
  figure: `$${figures[year]} million`,
  label: `${name} in ${year}`,
})
const fall = (id, base) => ({
  id,
  kind: 'estimate',
  text: `Against ${base}, profit {direction} {result}.`,
  operation: 'growth',
  inputs: [base, 2031].map((year) => input('profit', PROFIT, year)),
})
const margin = (year) => ({
  id: `m${year}`,
  kind: 'estimate',
  text: `The margin was {result} in ${year}.`,
  operation: 'share',
  inputs: [input('profit', PROFIT, year), input('net sales', SALES, year)],
})
const restating = (text, ...basis) => ({ kind: 'estimate', text, basis })
const citing = (body, ids) =>
  body.map((one) => ({ ...one, inputs: one.inputs?.map((given) => ({ ...given, cites: ids })) }))

const FALLS = [fall('a', 2030), fall('b', 2029)]
const BOTH = 'Profit fell 11.4% against 2030 and 8.7% against 2029.'
const SERIES = 'The margin was 9.7% in 2029, 9.1% in 2030 and 7.6% in 2031.'
const MARGINS = [
  ...[2029, 2030, 2031].map(margin),
  { id: 's', ...restating(SERIES.replace(/\d\.\d%/g, '{result}'), 'm2029', 'm2030', 'm2031') },
]
const reportOf = (summary, body = FALLS) =>
  checked({ answer: [summary], sections: [{ body: citing(body, cites) }] }, passages)
const textsOf = (lines) => lines.map(({ text }) => text)

describe('a restatement', () => {
  test.each([BOTH, 'Profit {direction} {result} against 2030 and {result} against 2029.'])(
    'is a calculation with the workings and citations of its basis: %s',
    (text) => {
      const { answer, sections, removed } = reportOf(restating(text, 'a', 'b'))
      const [line] = answer

      expect(removed).toEqual([])
      expect([line.text, labelOf(line, messages.en)]).toEqual([BOTH, 'Calculation:'])
      expect(line.citations.map(({ passage }) => passage)).toEqual(cites)
      expect(line.working.sum).toBe(sections[0].body.map(({ working }) => working.sum).join('; '))
    },
  )

  test.each([
    ['another value', BOTH.replace('8.7', '8.9'), ['a', 'b']],
    ['the other direction', BOTH.replace('fell', 'rose'), ['a', 'b']],
    ['a figure of its own', `${BOTH} It may fall by $55 million.`, ['a', 'b']],
    ['a result whose estimate it does not name', 'It fell 8.7% against 2029.', ['a']],
    ['another year', 'Profit fell 11.4% in 2029.', ['a']],
    ['too few places for results', 'Profit fell {result}.', ['a', 'b']],
    ['a {direction} with no place for a result', 'Profit {direction} 11.4%.', ['a']],
    ['more than eight results', BOTH, [...'ababababa']],
    ['an unknown basis', BOTH, ['a', 'z']],
    ['itself as its basis', BOTH, ['a', 'b', 'self']],
  ])('is refused with %s', (_fault, text, basis) => {
    const { answer, removed } = reportOf({ id: 'self', ...restating(text, ...basis) })
    expect([answer.length, removed.length]).toEqual([0, 1])
  })

  test('falls when one of its estimates does', () => {
    const wrong = {
      ...FALLS[1],
      inputs: [input('profit', { 2029: 999 }, 2029), FALLS[1].inputs[1]],
    }
    expect(reportOf(restating(BOTH, 'a', 'b'), [FALLS[0], wrong]).removed[0]).toEqual({
      text: BOTH,
      reason: messages.en.problem.basisRemoved,
    })
  })

  test('is shown in place of its paragraph’s estimates, and is what a view of them rests on', () => {
    const view = { kind: 'judgement', text: 'Cut costs.', basis: ['m2029', 'm2031'] }
    const { answer, sections } = reportOf(view, MARGINS)

    expect([textsOf(sections[0].body), answer[0].basis]).toEqual([[SERIES], [SERIES]])
  })

  test('that gives a result to the wrong year leaves its paragraph’s estimates in place', () => {
    const swapped = { ...MARGINS[3], basis: ['m2030', 'm2029', 'm2031'] }
    const { sections, removed } = reportOf({ kind: 'talk', text: 'See.' }, MARGINS.with(3, swapped))

    expect([sections[0].body.length, removed.length]).toEqual([3, 1])
  })

  test('may take some results of a series', () => {
    const text = 'The margin shrank to 7.6% in 2031, from 9.7% in 2029.'
    const [line] = reportOf(restating(text, 's'), MARGINS).answer

    expect(line.working.calculations.map(({ value }) => value.toFixed(1))).toEqual(['9.7', '7.6'])
  })

  test('has a live formula for each result in a workbook', async () => {
    const { cells } = opened(await xlsxOf(reportOf({ kind: 'talk', text: 'See.' }, MARGINS)))
    const results = cells.filter(({ sheet, f }) => sheet === 'Calculations' && f?.includes('/'))

    expect(results.map(({ v }) => v)).toEqual(
      [701 / 7200, 722 / 7905, 640 / 8412].map((share) => expect.closeTo(share)),
    )
  })
})

describe('the replay of a restatement', async () => {
  const read = await passagesIn(FILES)
  const ids = read.map(({ id }) => id)
  const summary = writing(read, [restating(BOTH, 'a', 'b')], {
    sections: [{ body: citing(FALLS, ids) }],
  })
  const series = writing(read, MARGINS)
  const revised = async (json, from, to) =>
    (await replayOn(json, { 'ferry.csv': CSV.replace(from, to) }))[0]

  test('holds while its inputs do', async () => {
    expect((await revised(summary, '8,412', '8,530')).status).toBe('holds')
    expect((await revised(series, '', '')).status).toBe('holds')
  })

  test('works out again each result whose input was revised', async () => {
    expect((await revised(summary, '701', '800')).now).toBe(BOTH.replace('8.7', '20'))
    expect((await revised(series, '640,722', '690,600')).now).toBe(
      'The margin was 9.7% in 2029, 7.6% in 2030 and 8.2% in 2031.',
    )
  })

  test('does not turn a verb that another result shares', async () => {
    const { status, now, changes } = await revised(summary, '701', '600')

    expect([status, now]).toEqual(['changed', undefined])
    expect(changes.at(-1)).toMatchObject({ from: '8.7%', to: '6.7%' })
  })
})
