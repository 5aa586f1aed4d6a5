import { writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { strFromU8 } from 'fflate'
import mammoth from 'mammoth'
import Papa from 'papaparse'
import { expect, test } from 'vitest'
import { makeFile } from '../../src/features/export/files.ts'
import { messages } from '../../src/i18n/messages.ts'
import { claimsOf } from '../../src/report/text/evidence.ts'
import { toJson } from '../../src/report/text/outcome-json.ts'
import { sheet, workbook } from '../documents/office-files.ts'
import { newFolder } from '../support/folders.ts'
import {
  followsUp,
  hold,
  json,
  judges,
  record,
  rewrite,
  search,
  tagged,
  write,
} from '../support/scripts.ts'
import { useWorkspace } from '../support/workspace.ts'

const ISLANDS = ['Arwana', 'Belida', 'Cakalang', 'Dorang', 'Embara']
/** By measure, each island's figure for 2031. That for 2030 is one more. */
const FIGURES = {
  Poverty: [14.61, 8.43, 5.97, 6.72, 7.65],
  Unemployment: [5.91, 5.42, 6.13, 4.44, 4.75],
  Inequality: [0.31, 0.31, 0.36, 0.33, 0.32],
}
const MEASURES = Object.keys(FIGURES)

const library = newFolder()
for (const [measure, figures] of Object.entries(FIGURES)) {
  const rows = ISLANDS.map((name, n) => [name, Number((figures[n] + 1).toFixed(2)), figures[n]])
  const Data = sheet([[`${measure} by island`], ['Island', '2030', '2031'], ...rows])
  await writeFile(join(library, `${measure}.xlsx`), workbook({ Data }))
}
await writeFile(
  join(library, 'ports.csv'),
  'Port revenue\n(Dollars in millions)\nIsland,2030,2031\nArwana,"1,310","1,260"\nBelida,905,870',
)
await writeFile(
  join(library, 'audit.md'),
  '# Port audit\n\nPort revenue of Arwana was $1,190 million in 2031. The port of Arwana charges a flat fee.',
)

const riset = useWorkspace({ settings: { RISET_LIBRARY: library } })
const REQUEST = 'compare the five islands on poverty, unemployment and inequality'

const delegate = (...slices) => ({
  toolCalls: slices.map(([subjects, measures]) => [
    'agent-periset',
    { prompt: `${measures.join(' ')} of ${subjects.join(' ')}`, subjects, measures },
  ]),
})
const leadsTo =
  (...slices) =>
  (call) =>
    call.step === 0 ? delegate(...slices) : write()
const isSecondLook = ({ prompt }) => prompt.includes('still empty')
const cellsIn = ({ prompt }) =>
  tagged(prompt, 'cells').flatMap(({ measure, text }) =>
    text.split(' | ').map((subject) => ({ subject, measure })),
  )

/** A researcher that fills the cells that it is told from the sheets, but for those that it overlooks. */
const fills =
  (overlooks = () => false, unit = '') =>
  (call) => {
    const cells = cellsIn(call)
    const measures = [...new Set(cells.map(({ measure }) => measure))]
    if (call.step === 0) return search(...measures.map((measure) => `${measure} island`))
    const findings = cells.flatMap(({ subject, measure }) => {
      const passage = tagged(call.everything, 'passage').find(
        ({ text }) => text.includes(measure) && text.includes(subject),
      )
      if (!passage || overlooks(subject, measure, call)) return []
      const figure = `${FIGURES[measure][ISLANDS.indexOf(subject)]}${unit}`
      const text = `${measure} in ${subject} was ${figure} in 2031.`
      return { text, cites: [passage.id], figures: [{ figure, subject, measure }] }
    })
    return record(...findings)
  }

const introduces = (more) => () => json({ answer: [{ kind: 'talk', text: 'See below.' }], ...more })

function ask(script = {}, request = REQUEST) {
  riset.model.play({
    supervisor: leadsTo([ISLANDS, MEASURES]),
    periset: fills(),
    penulis: introduces(),
    ...script,
  })
  return riset.ask(request)
}

/** A reply's table, without its citation marks. */
const rowsIn = (text) =>
  text
    .split('\n')
    .filter((line) => line.startsWith('|') && !line.includes('---'))
    .map((line) => line.replace(/ \[\d[^\]]*\]/g, ''))
const firstSteps = () => riset.model.callsBy('periset').filter(({ step }) => step === 0)

test('five subjects on three measures give fifteen cells, each with its own citation', async () => {
  const supervisor = leadsTo([ISLANDS, MEASURES.slice(0, 2)], [ISLANDS, MEASURES.slice(2)])
  // The sheets state no unit, so the researcher's "%" is its own.
  const { text, outcome } = await ask({ supervisor, periset: fills(undefined, '%') })

  expect(rowsIn(text)).toEqual([
    '|  | Poverty (2031) | Unemployment (2031) | Inequality (2031) |',
    ...ISLANDS.map(
      (name, n) => `| ${[name, ...MEASURES.map((one) => FIGURES[one][n])].join(' | ')} |`,
    ),
  ])
  expect(text.match(/\d \[\d,\ssheet\s“Data”\] \|/g)).toHaveLength(15)
  expect(text.split('The sources state no unit for these figures.')).toHaveLength(2)
  expect(text).toContain('15 claims checked · 0 removed')
  expect(firstSteps()).toHaveLength(2)

  const { claims, sources } = toJson(outcome)
  expect(claims).toMatchObject(
    ISLANDS.flatMap((subject, n) =>
      MEASURES.map((measure) => ({
        cell: { subject, measure, value: FIGURES[measure][n], unit: '', period: '2031' },
        citations: [
          {
            source: sources.find(({ location }) => location.includes(measure)).n,
            cells: [{ row: subject, column: '2031' }],
          },
        ],
      })),
    ),
  )
  expect(claimsOf(outcome.report)).toHaveLength(15)

  const fileAs = async (format) => Buffer.from((await makeFile(outcome, { format })).bytes)
  const { data } = Papa.parse(strFromU8(await fileAs('csv')), { header: true })
  for (const kind of ['fact', 'data'])
    expect(data.filter((row) => row.kind === kind && row.period === '2031')).toHaveLength(15)
  const { value } = await mammoth.extractRawText({ buffer: await fileAs('docx') })
  expect(value.match(/\d\s\[\d,\ssheet\s“Data”\]/g)).toHaveLength(15)
})

test('empty cells are looked for once more, and what is still missing is marked', async () => {
  const { text, outcome } = await ask({
    supervisor: leadsTo([[...ISLANDS, 'Fugu'], ['Poverty']]),
    periset: fills((subject, _measure, call) => subject === 'Belida' && !isSecondLook(call)),
  })

  expect(firstSteps().map(isSecondLook)).toEqual([false, true])
  expect(cellsIn(firstSteps()[1]).map(({ subject }) => subject)).toEqual(['Belida', 'Fugu'])
  expect(rowsIn(text)).toEqual(
    expect.arrayContaining(['| Belida | 8.43 |', '| Fugu | not found |']),
  )
  expect(toJson(outcome).gaps).toEqual(['Poverty: Fugu.'])
  expect(outcome.caveats).toEqual([messages.en.coverage.looked(2, 1, 1)])
})

test('a restart during the second look goes on with it, and makes no third', async () => {
  const held = hold(fills(), isSecondLook)
  const supervisor = (call) =>
    firstSteps().length === 0 ? delegate([['Arwana', 'Fugu'], ['Poverty']]) : write(call)
  riset.model.play({ supervisor, periset: held.behaviour, penulis: introduces() })
  const channel = riset.slack.addChannel()
  await riset.command(channel, REQUEST)
  await held.reached
  await riset.stop()
  riset.model.play({ supervisor: write, periset: fills(), penulis: introduces() })
  const before = firstSteps().length
  await riset.start()
  await riset.settled()

  expect(firstSteps().slice(before).map(cellsIn)).toEqual([
    [{ subject: 'Fugu', measure: 'Poverty' }],
  ])
  expect(rowsIn(riset.threadIn(channel).text).slice(1)).toEqual([
    '| Arwana | 14.61 |',
    '| Fugu | not found |',
  ])
})

test('a cell that the editor rejects is removed alone, and the writer is not asked to mend it', async () => {
  const { text, outcome } = await ask({
    penyunting: judges((statement) => statement.startsWith('Belida; Unemployment')),
  })

  expect(rowsIn(text)).toContain('| Belida | 8.43 | removed in review | 0.31 |')
  expect(outcome.report.removed).toMatchObject([{ text: 'Belida; Unemployment (2031): 5.42' }])
  expect(riset.model.callsBy('penulis')).toHaveLength(1)
})

test('a cell keeps every source, period and unit, or a few words, also in another language', async () => {
  const periset = (call) => {
    if (call.step === 0) return search('port revenue Arwana')
    const finding = (words, subject, measure, figure, text) => ({
      text,
      cites: [tagged(call.everything, 'passage').find((one) => one.text.includes(words)).id],
      figures: [{ figure, subject, measure }],
    })
    const revenue = (words, subject, digits, year) =>
      finding(
        words,
        subject,
        'revenue',
        digits,
        `Port revenue of ${subject} was $${digits} million in ${year}.`,
      )
    return record(
      revenue('905', 'Arwana', '1,310', 2030),
      revenue('905', 'Arwana', '1,260', 2031),
      revenue('flat', 'Arwana', '1,190', 2031),
      revenue('905', 'Belida', '870', 2031),
      finding('flat', 'Arwana', 'Pricing', 'flat fee', 'The port of Arwana charges a flat fee.'),
    )
  }
  const supervisor = leadsTo([ISLANDS.slice(0, 2), ['Revenue', 'Pricing']])
  const { text, channel } = await ask({ supervisor, periset }, 'compare the two ports')

  expect(rowsIn(text)).toEqual([
    '|  | Revenue | Pricing |',
    '| Arwana | USD 1,260 million (2031); USD 1,190 million (2031); USD 1,310 million (2030) | flat fee |',
    '| Belida | USD 870 million (2031) | not found |',
  ])
  expect(text).toContain('Where sources disagree')

  const translations = { Revenue: 'Pendapatan', Pricing: 'Tarif', 'flat fee': 'tarif tetap' }
  riset.model.play({ supervisor: followsUp(rewrite('id')), penulis: introduces({ translations }) })
  expect(rowsIn((await riset.followUp(channel, 'in Indonesian, please')).text)).toEqual([
    '|  | Pendapatan | Tarif |',
    '| Arwana | USD 1.260 juta (2031); USD 1.190 juta (2031); USD 1.310 juta (2030) | tarif tetap |',
    '| Belida | USD 870 juta (2031) | tidak ditemukan |',
  ])
})

test('a follow-up adds a row or leaves out a column, and the rest stays', async () => {
  const { channel } = await ask({ supervisor: leadsTo([['Arwana'], MEASURES]) })
  riset.model.play({
    supervisor: followsUp(delegate([['Belida'], []]), rewrite()),
    periset: fills(),
    penulis: introduces({ leaveOut: ['Inequality'] }),
  })
  const rows = ['| Arwana | 14.61 | 5.91 |', '| Belida | 8.43 | 5.42 |']
  const added = await riset.followUp(channel, 'add Belida, and drop inequality')
  expect(rowsIn(added.text).slice(1)).toEqual(rows)

  riset.model.play({ supervisor: followsUp(rewrite()), penulis: introduces() })
  expect(rowsIn((await riset.followUp(channel, 'make it shorter')).text).slice(1)).toEqual(rows)
})

test('a slice with more cells than it could record is refused, with what to do', async () => {
  const many = Array.from({ length: 13 }, (_, n) => `Reef ${n}`)
  const steps = [delegate([many, MEASURES]), delegate([ISLANDS, MEASURES])]
  const { text } = await ask({ supervisor: (call) => steps[call.step] ?? write() })

  expect(riset.model.callsBy('supervisor')[1].results[0]).toContain('36 cells at most. Spread them')
  expect(rowsIn(text)).toHaveLength(6)
})
