import { describe, expect, test } from 'vitest'
import { documentOf } from '../../src/report/document/from-outcome.ts'
import { toMarkdown } from '../../src/report/text/outcome-markdown.ts'
import { fact, outcomeOf, reportOf, sampleReport } from '../support/outcomes.ts'

const view = (text) => fact(text, 1, { kind: 'judgement' })
const heading = (text) => ({ kind: 'heading', text, citations: [] })
const outcomeWith = (parts) =>
  outcomeOf({ type: 'report', report: reportOf(parts) }, { language: 'en' })
const markdownOf = (parts) => toMarkdown(outcomeWith(parts))

describe('Riset’s view', () => {
  test('is said once for judgements in a row, and a fact after them opens a paragraph', () => {
    const answer = [fact('Sales rose.'), view('Enter.'), view('Do it soon.'), fact('Costs fell.')]
    expect(markdownOf({ answer })).toContain(
      'Sales rose. [1] *Riset’s view:* Enter. [1] Do it soon. [1]\n\nCosts fell. [1]',
    )
  })

  test('is said once above a list of recommendations', () => {
    const body = [view('Enter.'), view('Hire.')]
    const sections = [{ heading: heading('What to do'), form: 'recommendations', body }]
    expect(markdownOf({ sections })).toContain(
      '### What to do\n\n*Riset’s view:*\n\n1. Enter. [1]\n2. Hire. [1]',
    )
  })

  test('is said for each judgement of a list that has facts too', () => {
    const body = [view('Enter.'), view('Hire.'), fact('Costs fell.')]
    expect(markdownOf({ sections: [{ form: 'bullets', body }] })).toContain(
      '- *Riset’s view:* Enter. [1]\n- *Riset’s view:* Hire. [1]\n- Costs fell. [1]',
    )
  })
})

test('a chart stands in the section that names it, and any other after the answer', () => {
  const { charts } = sampleReport()
  const { sections } = documentOf(
    outcomeWith({
      charts,
      answer: [fact('Sales rose.')],
      sections: [
        { heading: heading('Brands'), body: [fact('Two lead.')], charts: [1] },
        { body: [fact('One is new.')], form: 'bullets' },
      ],
    }),
  )
  const shown = sections.map(({ parts }) => parts.map((one) => one.chart?.type ?? one.type))
  expect(shown.slice(0, 2)).toEqual([
    ['paragraph', 'line'],
    ['paragraph', 'bar', 'list'],
  ])
})

test('a calculation in a list shows its working below the list', () => {
  const { answer } = sampleReport()
  expect(markdownOf({ sections: [{ form: 'bullets', body: answer.slice(2) }] })).toMatch(
    /^- \*Estimate:\* .*\n\n> \*Working:\* 43\.188 × 1,5/m,
  )
})

test('a report with sections and many workings has them at its end, numbered', () => {
  const grown = (text, ...sums) => {
    const inputs = [{ figure: '4', label: 'sales', citations: fact('4').citations }]
    const calculations = sums.map((sum) => ({ operation: 'growth', sum, inputs: [0], value: 1 }))
    const working = { sum: sums.join('; '), inputs, calculations }
    return fact(text, 1, { kind: 'estimate', working })
  }
  const sections = [
    {
      heading: heading('Sales'),
      body: [grown('Sales rose.', '4 + 1'), grown('So did cost.', '4 + 2')],
    },
    { heading: heading('Cash'), body: [grown('Cash rose.', '4 + 3')] },
  ]
  const markdown = markdownOf({ answer: [grown('Cash is up.', '4 + 3')], sections })
  expect(markdown).toContain(
    'Cash is up. [1] [working\u00a01]\n\n### Sales\n\nSales rose. [1] [working\u00a02]',
  )
  expect(markdown).toContain(
    'Cash rose. [1] [working\u00a01]\n\n### Workings\n\n> *Working 1:* 4 + 3. 4: sales [1].\n\n> *Working 2:* 4 + 1.',
  )
  expect(markdownOf({ answer: [grown('Both rose.', '4 + 1', '4 + 3')], sections })).toMatch(
    /Both rose\. \[1\] \[working\s1,\s2\].*Cash rose\. \[1\] \[working\s2\]/s,
  )
  expect(markdownOf({ sections: sections.slice(0, 1) })).toContain('*Calculation:* Sales rose. [1]')
})

test('a date that is only its file’s is cited as that', () => {
  const sources = [{ n: 1, location: 'a.pdf', title: 'Laba', date: '2024-06-17', isFileDate: true }]
  expect(markdownOf({ answer: [fact('Laba naik.')], sources })).toMatch(/Laba · file saved 17 Jun/)
})
