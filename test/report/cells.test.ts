import { expect, test } from 'vitest'
import { assembleReport } from '../../src/report/assemble.ts'
import { checkAll } from '../../src/report/checks.ts'
import { linesOf, outlineOf, writtenDraft } from '../../src/report/draft.ts'
import { labelOf } from '../../src/report/tables/cell.ts'
import { toMarkdown } from '../../src/report/text/outcome-markdown.ts'
import { withCellValues } from '../../src/research/data/cell-values.ts'
import { readOne } from '../documents/reading.ts'
import { outcomeOf, sampleReport } from '../support/outcomes.ts'

const FILES = [
  'Port,Share 2030 (%),Share 2031 (%)\nAmbon,12.5,13.5\nBitung,22.5,24.5',
  'Port,Berths 2031\nAmbon,14\nBitung,19',
  'Port,Q1 2031,May 2031,H2 2031,Jan-Jun 2031,2030/31,17 June 2031\nAmbon,101,202,303,404,505,606',
]
const passages = new Map()
for (const [n, content] of FILES.entries()) {
  const id = `p${n + 1}`
  passages.set(id, { id, ...(await readOne(`${id}.csv`, content)).excerpts.at(-1) })
}
const verifyContext = { language: 'en', passages, askerWords: [] }
const answer = [{ kind: 'talk', text: 'Here.' }]

const markdownOf = (report) =>
  toMarkdown({ ...outcomeOf({ type: 'report', report }), language: 'en' })

function published(written) {
  const draft = outlineOf(written)
  const checks = withCellValues(checkAll(linesOf(draft), verifyContext), 'en')
  const problems = new Map(
    [...checks].flatMap(([one, { problem }]) => (problem ? [[one, problem]] : [])),
  )
  return markdownOf(assembleReport(draft, checks, problems, verifyContext, []))
}

const shown = (columns, ...rows) =>
  published(writtenDraft.parse({ answer, sections: [{ table: { columns, rows } }] }))

test('a cell has its own citations or its row’s, and the unit and period of its source', () => {
  const text = shown(
    ['Port', 'Share', 'Berths'],
    { cells: ['Ambon', '13.5', { text: 14, cites: 'p2' }], cites: ['p1'] },
    { cells: ['Bitung', '22.5', '19 [p2]'], cites: ['p1'] },
  )

  expect(text).toContain(`| Port | Share | Berths (2031) |
| --- | --- | --- |
| Ambon | 13.5% (2031) [1] | 14 [2] |
| Bitung | 22.5% (2030) [1] | 19 [2] |`)
  expect(text).not.toContain('state no unit')
})

test.each([
  ['Berths', '14%'],
  ['Berths (%)', '14'],
])('under “%s”, %s is said to have no unit in its source', (heading, value) => {
  const text = shown(['Port', heading], { cells: ['Ambon', value], cites: ['p2'] })

  expect(text).toContain('The sources state no unit')
})

test('a figure of another row is removed alone', () => {
  const row = { cells: ['Ambon', '24.5%', '14', '–'], cites: ['p1', 'p2'] }
  expect(shown(['Port', 'Share 2031', 'Berths', 'Cranes'], row)).toContain(
    '| Ambon | removed in review | 14 [1][2] | – |',
  )
})

test.each([
  [
    ['Port', 'Year', 'Share'],
    ['Ambon', '2030', '12.5%'],
    ['Ambon', '2031', '12.5%'],
  ],
  [
    ['Port', 'Share', 'Year'],
    ['Ambon', '12.5%', '2030'],
    ['Bitung', '22.5%', '2031'],
  ],
])('under %j, a figure is checked with the year in its row', (columns, ...rows) => {
  const text = shown(columns, ...rows.map((cells) => ({ cells, cites: ['p1'] })))
  const [, , right, wrong] = text.split('\n').filter((line) => line.startsWith('|'))

  expect(right).toContain('12.5% [1]')
  expect(wrong).toContain('removed in review')
})

test.each([
  ['2031-Q1', '101'],
  ['2031-05', '202'],
  ['2031-H2', '303'],
  ['2031-01/2031-06', '404'],
  ['2030/2031', '505'],
  ['2031-06-17', '606'],
])('a cell that code dates %s passes the check', (period, text) => {
  const rows = [{ cells: ['Ambon', [{ text, period, cites: ['p3'] }]], cites: [] }]
  const sections = [{ body: [], table: { columns: ['', 'Calls'], rows } }]

  expect(published({ ...writtenDraft.parse({ answer }), sections })).toContain(
    `|  | Calls (${period}) |\n| --- | --- |\n| Ambon | ${text} [1] |`,
  )
})

test('a stored row that is one claim shows its citation in each of its values', () => {
  expect(markdownOf(sampleReport())).toMatch(
    /\| Merek \| Unit \| Pangsa \|\n.*\n\| [^|[]+( \| [\d.,%]+ \[\\\[1[^|]+){2} \|\n/,
  )
})

test.each([
  [['Alor', 'true'], '', 'Alor'],
  [['Alor', 'false'], 'coastal', 'Alor, coastal: false'],
  [['', 'true'], '', 'true'],
])('a query’s row %j with a flag headed “%s” is labelled “%s”', (cells, heading, label) => {
  const columns = [
    { heading: 'Island', holds: 'labels' },
    { heading, holds: 'labels', isFromQuery: true },
  ]
  expect(labelOf({ columns }, { cells })).toBe(label)
})

test.each([
  ['0.31', 'matched'],
  ['0.311', 'matched'],
  ['0.312', 'refused'],
])('a workbook’s cell that holds 0.3114 and shows 0.31 has %s %s', async (figure, status) => {
  const read = (await readOne('gini.csv', 'Port,Gini 2031\nAmbon,0.31\nBitung,0.42')).excerpts.at(
    -1,
  )
  read.table.rows[0].exact = ['', '0.3114']
  const claim = {
    kind: 'fact',
    text: `Ambon's Gini was ${figure} in 2031.`,
    cites: ['p1'],
    restsOn: [],
  }
  const context = { ...verifyContext, passages: new Map([['p1', { id: 'p1', ...read }]]) }

  expect(checkAll([claim], context).get(claim).figures[0].status).toBe(status)
})
