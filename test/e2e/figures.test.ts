import { expect, test } from 'vitest'
import { footerOf } from '../../src/report/text/card.ts'
import { toJson } from '../../src/report/text/outcome-json.ts'
import { newFolder } from '../support/folders.ts'
import { json, leads, record, researches, tagged } from '../support/scripts.ts'
import { useWorkspace } from '../support/workspace.ts'

const FILES = {
  'ferries.csv':
    'Ferry results\n(Dollars in millions)\n,2031,2030\nNet sales,"$8,412","$7,905"\nFuel,"1,260","1,310"',
  'passengers.csv':
    'Ferry route,2030,2031\nStrait passengers,"4,713,500","9,497,578"\nDelays,4.57,3.21',
}
const library = newFolder(FILES)

const riset = useWorkspace({ settings: { RISET_LIBRARY: library } })
const idsIn = (text) => tagged(text, 'passage').map(({ id }) => id)

/** `draft` is given the ids of both tables, and whether this is its revision. */
function askWith(draft, others = {}) {
  riset.model.play({
    supervisor: leads('ferry net sales fuel passengers delays'),
    periset: (call) =>
      call.step === 0
        ? researches(call)
        : record({ text: 'The ferry tables have it.', cites: idsIn(call.results[0]) }),
    penulis: ({ prompt }) => json(draft(idsIn(prompt), prompt.includes('<failed>'))),
    ...others,
  })
  return riset.ask('quick: how did the ferries do?')
}

test('a dropped scale is mended in one revision, and a paraphrase is put to the editor', async () => {
  const { text, outcome } = await askWith((cites, isRevision) => ({
    answer: [
      { text: `Net sales were $8,412${isRevision ? ' million' : ''} in 2031.`, cites },
      { text: 'Diesel cost $1,260 million in 2031.', cites },
    ],
  }))

  expect(riset.model.callsBy('penulis')[1].prompt).toContain(
    '$8,412 has the wrong scale. The source has $8,412 million (row “Net sales”, column “2031”).',
  )
  expect(tagged(riset.model.callsBy('penyunting')[0].prompt, 'open-figures')).toEqual([
    { n: '1', text: expect.stringContaining('(row “Fuel”, column “2031”)?') },
  ])
  expect(text).toContain('Net sales were $8,412 million in 2031.')
  expect(text).toContain(
    '0 removed · 1 of 2 figures matched by code, 1 judged only by the editor ·',
  )
  expect(toJson(outcome).figures).toEqual({ matched: 1, judged: 1, unreviewed: 0 })
  const older = { ...outcome, report: { ...outcome.report, figures: undefined } }
  expect(footerOf(older)).toMatch(/^2 claims checked · 0 removed · 2 sources · /)
})

test('code picks the base, the direction and the precision, and shows every working', async () => {
  const { text, outcome } = await askWith((cites) => {
    const inputs = [
      { name: 'now', figure: '9,497,578', label: 'Strait passengers in 2031', cites },
      { name: 'old', figure: '4,713,500', label: 'Strait passengers in 2030', cites },
    ]
    const sentence = 'Strait passengers {direction} {result} in 2031.'
    const table = {
      columns: ['Year', 'Fuel (USD million)'],
      rows: [{ cells: ['2031', '1,260'], cites }],
    }
    return {
      answer: [
        { kind: 'estimate', text: sentence, operation: 'growth', decimals: 1, inputs },
        { kind: 'estimate', text: 'Up {result}%.', formula: '(now - old) / now', inputs },
        { text: 'Fuel fell by $50 million from 2030 to 2031.', cites },
      ],
      sections: [{ table }],
    }
  })

  expect(text).toContain('Strait passengers rose 101.5% in 2031.')
  expect(text).toContain('(9,497,578 − 4,713,500) ÷ 4,713,500 × 100 ≈ 101.5%.')
  expect(text).toMatch(/1,260 million − US\S+1,310 million = \S+50 million/)
  expect(text).toContain('| 2031 | 1,260 [1][2] |')
  expect(outcome.report.removed).toEqual([
    { text: 'Up …%.', reason: expect.stringContaining('the base is 4,713,500') },
  ])
})

test('with no editor, a unit that the source leaves out is not published', async () => {
  const { text, outcome } = await askWith(
    (cites) => ({
      answer: [
        { text: 'Delays were 3.21% in 2031.', cites },
        { text: 'Diesel cost $1,260 million in 2031.', cites },
      ],
    }),
    { penyunting: () => ({ status: 401 }) },
  )

  expect(outcome.report.removed).toMatchObject([
    { text: 'Delays were 3.21% in 2031.', reason: expect.stringContaining('unit and scale') },
  ])
  expect(text).not.toContain('3.21')
  expect(text).toContain('0 of 1 figure matched by code, 1 not reviewed')
})
