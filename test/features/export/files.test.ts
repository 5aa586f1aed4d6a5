import { strFromU8, unzipSync } from 'fflate'
import mammoth from 'mammoth'
import { marked } from 'marked'
import Papa from 'papaparse'
import { extractLinks, extractText } from 'unpdf'
import { describe, expect, test } from 'vitest'
import { altTextOf, scaleOf } from '../../../src/features/export/chart/labels.ts'
import { spanOf } from '../../../src/features/export/chart/periods.ts'
import { inWorker } from '../../../src/features/export/file-pool.ts'
import { makeFile } from '../../../src/features/export/files.ts'
import { listed } from '../../../src/features/fact-check/layout.ts'
import { messages } from '../../../src/i18n/messages.ts'
import type { Format } from '../../../src/report/export.ts'
import { type Chart, gapLine, type Outcome, type Report } from '../../../src/report/report.ts'
import { claimsOf } from '../../../src/report/text/evidence.ts'
import { boardReport } from '../../support/board-report.ts'
import {
  fact,
  LONG_URL,
  largestReport,
  outcomeOf,
  reportFullOf,
  reportOf,
  sampleReport,
} from '../../support/outcomes.ts'

const HOSTILE = '=1+1 "\\ <b>&amp; *x* | [a](b) 🚀 比亚迪 ไ \0\uffff\ud800 end'

const told = (report: Report): Outcome => outcomeOf({ type: 'report', report })
/** Lines wrap anywhere, also within an address. */
const squeezed = (text: string): string => text.replace(/\s+/g, '')

async function bytesOf(outcome: Outcome, format: Format, withEvidence = true): Promise<Uint8Array> {
  return new Uint8Array((await makeFile(outcome, { format, withEvidence })).bytes)
}

function rowsIn(bytes: Uint8Array): Record<string, unknown>[] {
  const options = { header: true, skipEmptyLines: true, dynamicTyping: true }
  return Papa.parse<Record<string, unknown>>(strFromU8(bytes), options).data
}

async function textIn(bytes: Uint8Array, format: Format): Promise<string> {
  if (format === 'pdf') return (await extractText(bytes.slice(), { mergePages: true })).text
  if (format === 'docx') return (await mammoth.extractRawText({ buffer: Buffer.from(bytes) })).value
  if (format === 'csv') return rowsIn(bytes).flatMap(Object.values).join(' ')
  return (await marked(strFromU8(bytes)))
    .replace(/<a href="(.*?)">|<.*?>/g, '$1')
    .replaceAll('&amp;', '&')
}

describe.each(['pdf', 'docx', 'md', 'csv'] as const)('as %s', (format) => {
  test.each([
    ['a usual', sampleReport],
    ['the largest', () => ({ ...largestReport(), charts: [] })],
  ])('%s report keeps every claim, passage and source', async (_, build) => {
    const report = build()
    const text = squeezed(await textIn(await bytesOf(told(report), format), format))
    const wanted = [
      ...claimsOf(report).flatMap((line) => [
        ...(line.cells ?? [line.text]),
        ...line.citations.map(({ quote }) => quote),
      ]),
      ...report.sources.flatMap(({ title, location }) => [title, location]),
      ...(format === 'csv' ? [] : report.removed.map(({ reason }) => reason)),
    ]
    expect(wanted.filter((one) => !text.includes(squeezed(one)))).toEqual([])
  })

  test('an outcome without a report says why', async () => {
    const bytes = await bytesOf(outcomeOf({ type: 'no-report', why: 'nothingFound' }), format)
    expect(squeezed(await textIn(bytes, format))).toContain(
      squeezed(messages.id.outcome.nothingFound),
    )
  })
})

test('a PDF links to the quoted words, and keeps its signs and a log', async () => {
  const log = { heading: { text: 'Log' }, lines: ['  ✗ gagal'], summary: '' }
  const report = { ...sampleReport(), charts: [] }
  const bytes = await bytesOf(outcomeOf({ type: 'report', report }, { log }), 'pdf', false)
  const text = squeezed(await textIn(bytes, 'pdf'))
  for (const one of ['✓', '43.188×1,5≈64.782', '✗gagal', '1.081']) expect(text).toContain(one)
  expect(text).not.toContain('Lampiran')
  const { links } = await extractLinks(bytes)
  expect(links).toContain(LONG_URL)
  expect(links.some((link) => link.startsWith(`${LONG_URL}#:~:text=`))).toBe(true)
})

test('a passage longer than a page is whole, in a report of quotes and in its appendix', async () => {
  const answer = [fact(`${'baris\n'.repeat(90)}tamat`)]
  const report = reportOf({ mode: 'quotes-only', answer, sources: sampleReport().sources })
  const text = await textIn(await bytesOf(told(report), 'pdf'), 'pdf')
  expect(text.match(/baris/g)).toHaveLength(3 * 90)
})

test('a DOCX has real headings and tables, and its language', async () => {
  const bytes = await bytesOf(told({ ...sampleReport(), charts: [] }), 'docx', false)
  const { value: html } = await mammoth.convertToHtml({ buffer: Buffer.from(bytes) })
  expect(html).toContain('<h1>Merek terlaris</h1>')
  expect(html).toMatch(/<td><p>15\.429\s<a [^>]+>\[1[^<]*<\/a><\/p><\/td>/)
  expect(strFromU8(unzipSync(bytes)['word/styles.xml'] ?? new Uint8Array())).toContain('"id-ID"')
})

test('a table from one place names it once, below its figures', async () => {
  const outcome = boardReport('en')
  const bytes = await bytesOf(
    { ...outcome, report: { ...outcome.report, charts: [] } },
    'docx',
    false,
  )
  const { value: html } = await mammoth.convertToHtml({ buffer: Buffer.from(bytes) })
  expect(html).toContain('<td><p>15,429</p></td>')
  expect(html).toMatch(/<\/table><p>Source: \[1,\ssheet\s“Sales”\]<\/p>/)
})

test('a chart says how many bars it has no room for', () => {
  const chart = { ...sampleReport().charts[1], omitted: 3 }
  expect(altTextOf(chart, messages.en)).toContain('the lowest are shown, without 3 in between')
})

describe('hostile text', () => {
  const outcome = told(reportFullOf(HOSTILE))

  test('shows as itself in a PDF, which spells out what its fonts lack', async () => {
    const text = squeezed(
      await textIn(await bytesOf(told({ ...reportFullOf(HOSTILE), charts: [] }), 'pdf'), 'pdf'),
    )
    expect(text).toContain('=1+1"\\<b>&amp;*x*|[a](b):rocket:比亚迪[U+0E44]')
    expect(text).toContain(squeezed(messages.id.exported.spelledOut))
    expect(text).toContain(squeezed('Tidak ada fon untuk: Thai.'))
  })

  test('leaves a DOCX legal, and links to nothing', async () => {
    const bytes = await bytesOf(outcome, 'docx')
    const parts = Object.entries(unzipSync(bytes)).filter(([name]) => name.endsWith('.xml'))
    const xml = parts.map(([, part]) => strFromU8(part)).join('')
    expect(xml).not.toMatch(/[\0\uffff]|<w:hyperlink/)
    expect(await textIn(bytes, 'docx')).toContain('=1+1 "\\ <b>&amp; *x* | [a](b) 🚀 比亚迪')
  })

  test('is no formula in a CSV, where a negative number stays a number', async () => {
    const bytes = await bytesOf(told(reportFullOf('=1+1\n2')), 'csv')
    expect([...bytes.slice(0, 3)]).toEqual([0xef, 0xbb, 0xbf])
    expect(rowsIn(bytes).find(({ kind }) => kind === 'data')).toMatchObject({
      subject: "'=1+1\n2",
      value: -5,
    })
  })

  test('gives a safe file name', async () => {
    const nameOf = async (title: string): Promise<string> =>
      (await makeFile(told(reportFullOf(title)), { format: 'md', withEvidence: false })).name
    expect(await nameOf('../Café: 2024?')).toBe('cafe-2024.md')
    expect(await nameOf('CON')).toBe('laporan.md')
  })
})

describe('a chart', () => {
  test('is a PNG whose alt text gives its figures in the reader’s format', async () => {
    const { bytes, altText } = await makeFile(told(sampleReport()), { chart: 0 })
    expect(strFromU8(bytes.slice(1, 4))).toBe('PNG')
    expect(altText).toContain('2023: 17.051; 2024: 43.188')
    expect(altText).toContain(messages.id.exported.chart.omitsDisputed)
  })

  test('counts the figures that its alt text has no room for', async () => {
    const { altText = '' } = await makeFile(told(largestReport()), { chart: 0 })
    expect(altText.length).toBeLessThanOrEqual(1000)
    expect(altText).toMatch(/dan \d+ lainnya\.$/)
  })

  test.each([
    [{ value: 15.429e12 }, '≈ 15,43 triliun'],
    [{ value: 11_964.95e12 }, '≈ 11.965 triliun'],
    [{ value: 11_964.95 }, '11.964,95'],
    [{ value: 15.43e12 }, '15,43 triliun'],
    [{ value: 850e6 }, '850 juta'],
    [{ value: -17_051 }, '-17.051'],
    [{ value: 10_000, bound: 'about' }, '≈ 10.000'],
    [{ value: 17_996_000, bound: 'above' }, '≥ 17,99 juta'],
    [{ value: 17_991_000, bound: 'below' }, '≤ 18 juta'],
  ] as const)('labels %o so that it reads without the axis', (point, label) => {
    const bars = sampleReport().charts?.[1] as Chart
    expect(scaleOf(bars, messages.id).label(point).replace(/\s/g, ' ')).toBe(label)
  })

  test('says that it rests on OCR', () => {
    const bars = sampleReport().charts?.[1] as Chart
    const citations = [{ source: 1, passage: 'p1', quote: '', isOcr: true as const }]
    const scanned = { ...bars, points: bars.points.map((point) => ({ ...point, citations })) }
    expect(altTextOf(scanned, messages.en)).toContain('read by OCR')
    expect(altTextOf(bars, messages.en)).not.toContain('OCR')
  })

  test('keeps room for periods that have no figure', () => {
    expect(spanOf(['2024-Q2', '2023-Q4'])).toEqual(['2023-Q4', '2024-Q1', '2024-Q2'])
    expect(spanOf(['2023-11', '2024-01'])).toEqual(['2023-11', '2023-12', '2024-01'])
  })

  test('that the report lacks is an error', async () => {
    await expect(makeFile(told(sampleReport()), { chart: 9 })).rejects.toThrow('no chart')
  })
})

test('a file that overruns its time fails with the reason, and the next one is made', async () => {
  const order = { outcome: told(largestReport()), withEvidence: true }
  await expect(inWorker('pdf', order, 1)).rejects.toThrow('not made within')
  expect(await bytesOf(outcomeOf({ type: 'silence' }), 'docx')).not.toHaveLength(0)
})

test('the CSV of a check has a row for a claim with no citation, with its verdict', async () => {
  const sections = listed('Not found', [gapLine('Sales rose.')], messages.en)
  const rows = rowsIn(await bytesOf(told({ ...sampleReport(), sections }), 'csv'))
  expect(rows.filter(({ kind }) => kind === 'gap')).toMatchObject([
    { claim: 'Sales rose.', section: 'Not found' },
  ])
})
