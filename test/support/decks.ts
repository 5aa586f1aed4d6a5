import { strFromU8, unzipSync } from 'fflate'
import { attributeOf, parseXml, tagsIn } from '../../src/documents/readers/dom.ts'
import { paragraphsIn } from '../../src/documents/readers/drawing-text.ts'
import { relationsOf } from '../../src/documents/readers/office.ts'
import { toPptx } from '../../src/features/export/slides/pptx.ts'
import { documentOf } from '../../src/report/document/from-outcome.ts'
import type { Chart, Outcome, Report } from '../../src/report/report.ts'
import { boardReport } from './board-report.ts'
import {
  fact,
  LONG_URL,
  largestReport,
  outcomeOf,
  reportFullOf,
  reportOf,
  sampleReport,
} from './outcomes.ts'

const HOSTILE = '=SUM(A1) <b>&amp; "$&" </a:t>\u0000\u000b\uffff\ud800 lang="en-US"'

export const told = (report: Report, more: Partial<Outcome> = {}): Outcome =>
  outcomeOf({ type: 'report', report }, more)
export const heading = (text: string) => ({ kind: 'heading' as const, text, citations: [] })

function quotes(): Outcome {
  const long = `Awal kutipan. ${'Penjualan di wilayah itu terus meningkat dari tahun ke tahun. '.repeat(65)}Akhir kutipan.`
  const answer = [
    fact('Sepanjang 2024 terjual 43.188 mobil listrik, naik dari 17.051 pada tahun sebelumnya.'),
    fact('Merek | Unit\nArunika | 15.429\nBayu Motor | 13.117', 2),
    fact(long),
  ]
  const report = reportOf({ mode: 'quotes-only', answer, sources: sampleReport().sources })
  return told(report, { caveats: ['Hanya kutipan, karena belum ada model yang diatur.'] })
}

function factCheck(): Outcome {
  const claims = Array.from({ length: 9 }, (_, n) =>
    fact(`“Cabang ke-${n + 1} menjual ${n + 2}00 mobil pada 2024.” Sumber menyebut ${n + 1}50.`, 2),
  )
  return told(
    reportOf({
      title: heading('Pemeriksaan draf'),
      answer: [{ kind: 'talk', text: '9 klaim dibantah.', citations: [] }],
      sections: [{ heading: heading('Dibantah'), body: claims, form: 'steps', table: undefined }],
      sources: sampleReport().sources,
    }),
  )
}

function crowdedCharts(): Outcome {
  const [point] = sampleReport().data ?? []
  const chart = (type: Chart['type'], length: number, make: (n: number) => object): Chart => ({
    type,
    omitsDisputed: true,
    points: Array.from({ length }, (_, n) => ({ ...point, ...make(n) }) as Chart['points'][0]),
  })
  const name = (n: number): string => `PT Perusahaan Kendaraan Listrik Nusantara Nomor ${n} Tbk`
  const charts = [
    chart('bar', 12, (n) => ({ subject: name(n), value: 15.429e12 - n * 2.1e12, unit: 'Rp' })),
    chart('line', 40, (n) => ({
      subject: name(n % 5),
      period: `${2023 + Math.floor(n / 20)}-Q${(Math.floor(n / 5) % 4) + 1}`,
      value: (n % 5) * 2.5 + n / 10 - 3,
      unit: '%',
    })),
    chart('line', 16, (n) => ({
      period: `${2021 + Math.floor(n / 4)}-Q${(n % 4) + 1}`,
      value: 1200 + n * n * 35,
    })),
  ]
  const sections = charts.map((_, n) => ({
    heading: heading(`Grafik ${n + 1}`),
    body: [fact('Keterangan singkat tentang grafik ini.')],
    table: undefined,
    charts: [n],
  }))
  return told(
    reportOf({ answer: [fact('Ringkas.')], sections, charts, sources: sampleReport().sources }),
  )
}

/** Every kind of outcome that a deck is made of, and the extremes of each. */
export const DECKS: Record<string, () => Outcome> = {
  english: () => boardReport('en'),
  indonesian: () => boardReport('id'),
  stored: () => told(sampleReport()),
  quotes,
  check: factCheck,
  nothing: () => outcomeOf({ type: 'no-report', why: 'nothingFound' }),
  log: () =>
    outcomeOf(
      { type: 'undiagnosed', text: 'The build failed, and no model is set.' },
      {
        language: 'en',
        log: {
          heading: { text: 'The end of the log' },
          summary: '',
          lines: Array.from({ length: 30 }, (_, n) =>
            n % 9 ? `\tat step${n} (src/main.ts:${n}) ${'='.repeat(n * 4)}` : '',
          ),
        },
      },
    ),
  charts: crowdedCharts,
  hostile: () => told(reportFullOf(HOSTILE)),
  wide: () => told(reportFullOf('WWW MMMM '.repeat(150))),
  address: () => told(reportFullOf(LONG_URL)),
  chinese: () => told(reportFullOf('印度尼西亚的电动汽车销量在去年大幅增长，'.repeat(12))),
  linked: () => {
    const [source] = sampleReport().sources
    const sources = [
      { ...source, n: 1, location: LONG_URL, title: 'Judul yang amat panjang '.repeat(9) },
    ]
    return told(reportOf({ answer: [fact('Satu klaim.')], sources }))
  },
  largest: () => told(largestReport()),
}

/** An outcome's deck, read back from its file. */
export async function deckFor(outcome: Outcome) {
  const bytes = await toPptx(documentOf(outcome))
  const parts = new Map(Object.entries(unzipSync(bytes)))
  const xml = (path = ''): string => strFromU8(parts.get(path) ?? new Uint8Array())
  const related = (path: string, type: string): string | undefined =>
    relationsOf(parts, path).find((one) => one.type === type)?.path
  const paths = relationsOf(parts, 'ppt/presentation.xml').filter(({ type }) => type === 'slide')
  const slides = paths.map(({ path }) => {
    const root = parseXml(xml(path))
    const named = (name: string): string[] =>
      tagsIn(root, 'sp')
        .filter((shape) => tagsIn(shape, 'cNvPr').some((one) => attributeOf(one, 'name') === name))
        .flatMap(paragraphsIn)
    const chart = related(path, 'chart')
    return {
      xml: xml(path),
      layout: xml(related(path, 'slideLayout')),
      title: named('title').join(' '),
      section: named('section').join(' '),
      body: named('body'),
      footer: named('sources').join(' '),
      rows: tagsIn(root, 'tr').map((row) =>
        tagsIn(row, 'tc').map((cell) => paragraphsIn(cell).join(' ')),
      ),
      notes: paragraphsIn(parseXml(xml(related(path, 'notesSlide')))).slice(0, -1),
      chart: chart && xml(chart),
      workbook: chart ? parts.get(related(chart, 'package') ?? '') : undefined,
    }
  })
  return { bytes, parts, xml, slides }
}
