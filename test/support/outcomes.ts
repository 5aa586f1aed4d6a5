import type {
  Chart,
  Citation,
  Datum,
  Line,
  NumberedSource,
  Outcome,
  Report,
  Result,
} from '../../src/report/report.ts'

// The figures here are made up.

export const LONG_URL = `https://data.example.org/publikasi/${'kendaraan-listrik_2024/'.repeat(6)}?id=${'a1B2'.repeat(40)}&hal=2`

export function outcomeOf(result: Result, more: Partial<Outcome> = {}): Outcome {
  const usage = {
    modelCalls: 0,
    inputTokens: 0,
    outputTokens: 0,
    costUsd: 0,
    calls: {},
    delegations: {},
  }
  const run = {
    runId: 'run',
    topic: 'mobil listrik',
    isHeadline: true,
    canRetry: false,
    durationMs: 1000,
  }
  const lists = { searched: [{ name: 'library' }], caveats: [], steers: [], heard: [] }
  return { ...result, ...run, ...lists, usage, language: 'id', ...more } as Outcome
}

export function reportOf(parts: Partial<Report>): Report {
  const outline = {
    title: undefined,
    scope: undefined,
    answer: [],
    sections: [],
    disagreements: [],
    gaps: [],
  }
  return {
    ...outline,
    mode: 'written',
    sources: [],
    isUnreviewed: false,
    claimsChecked: 0,
    removed: [],
    ...parts,
  }
}

export function fact(text: string, source = 1, more: Partial<Line> = {}): Line {
  return {
    kind: 'fact',
    text,
    citations: [citing(source, `Menurut catatan asosiasi: ${text}`)],
    ...more,
  }
}

function datum(subject: string, period: string, value: number, more: Partial<Datum> = {}): Datum {
  const citations = [citing(1, `${subject} ${value}`)]
  return {
    subject,
    measure: 'penjualan mobil listrik',
    period,
    value,
    unit: 'unit',
    citations,
    ...more,
  }
}

function citing(source: number, quote: string): Citation {
  const page = source === 2 ? { page: 14 } : {}
  return { source, passage: `${source}:${quote}`, quote, readAt: '2025-03-04T08:15:00Z', ...page }
}

function frame(text: string, kind: Line['kind'] = 'heading'): Line {
  return { kind, text, citations: [] }
}

function tableOf(header: string[], rows: string[][]): Report['sections'][number]['table'] {
  const rowOf = (cells: string[]): Line =>
    fact(cells.map((cell, index) => `${header[index]}: ${cell}`).join('; '), 1, { cells })
  return { header: { ...frame(header.join('; ')), cells: header }, rows: rows.map(rowOf) }
}

const SOURCES: NumberedSource[] = [
  {
    n: 1,
    title: 'Data penjualan mobil listrik 2024',
    publisher: 'Asosiasi Otomotif',
    date: '2025-01-15',
    location: LONG_URL,
  },
  {
    n: 2,
    title: 'Prospek kendaraan listrik',
    date: '2024-11',
    location: 'laporan/prospek_2024.pdf',
  },
]

export function sampleReport(): Report {
  const years = [
    [2020, 125],
    [2021, 687],
    [2023, 17_051],
    [2024, 43_188],
  ] as const
  const line = years.map(([year, value]) => datum('Indonesia', `${year}`, value))
  const brands = [
    ['BYD', 15.429e12],
    ['Wuling', 4.2e12],
    ['Chery', 2.75e12],
    ['Hyundai', -0.8e12],
  ] as const
  const bars = brands.map(([brand, value]) =>
    datum(brand, '2024-H1', value, { measure: 'laba', unit: 'Rp' }),
  )
  const inputs = [
    { figure: '43.188', label: 'penjualan 2024', citations: [citing(1, 'Terjual 43.188 unit.')] },
    { figure: '1,5', label: 'laju pertumbuhan', citations: [] },
  ]
  const was = { text: 'Ada 1.081 SPKLU.', citations: [citing(2, 'Tercatat 1.081 SPKLU.')] }
  const rows = [
    ['BYD (比亚迪)', '15.429', '35,7%'],
    ['Wuling', '13.117', '30,4%'],
  ]
  return reportOf({
    title: frame('Adopsi kendaraan listrik di Indonesia, 2020–2024'),
    scope: frame('Mobil listrik baterai, tanpa hibrida.', 'scope'),
    changes: [
      {
        heading: frame('Berubah sejak laporan terakhir'),
        body: [fact('Kini ada 3.233 SPKLU.', 1, { was })],
        table: undefined,
      },
    ],
    answer: [
      fact('Penjualan mobil listrik mencapai 43.188 unit pada 2024, naik dari 17.051 unit.', 1, {
        support: 'confirmed',
      }),
      fact('Insentif PPN memangkas tarif 11% → 1% bagi mobil dengan TKDN ≥ 40%.', 2, {
        support: 'single',
      }),
      fact('Penjualan 2025 dapat mencapai 64.782 unit.', 1, {
        kind: 'estimate',
        working: { sum: '43.188 × 1,5 ≈ 64.782', inputs },
      }),
    ],
    sections: [
      {
        heading: frame('Merek terlaris'),
        body: [fact('Dua merek menguasai 66,1% pasar.')],
        table: tableOf(['Merek', 'Unit', 'Pangsa'], rows),
      },
      {
        heading: frame('Cara mendapat insentif'),
        body: [fact('Daftarkan model.', 2), fact('Ajukan faktur.', 2)],
        form: 'steps',
        table: undefined,
      },
    ],
    disagreements: [fact('Sumber lain menyebut 42.889 unit.', 2)],
    gaps: [frame('Penjualan per provinsi.', 'gap')],
    sources: SOURCES,
    removed: [{ text: 'Penjualan naik 404%.', reason: 'Tidak ada dalam kutipan: 404%.' }],
    data: [...line, ...bars],
    charts: [
      { type: 'line', points: line, omitsDisputed: true },
      { type: 'bar', points: bars, omitsDisputed: false },
    ],
  })
}

/** Has `text` in every place that a model or a source can fill. */
export function reportFullOf(text: string): Report {
  const points = [
    datum(text, '2024-Q1', -5, { measure: text, unit: text }),
    datum('constructor', '2024-Q3', 2),
  ]
  return reportOf({
    title: frame(text),
    answer: [fact(text)],
    sections: [{ heading: frame(text), body: [], table: tableOf([text, 'b'], [[text, text]]) }],
    sources: [{ n: 1, title: text, publisher: text, location: 'javascript:alert(1)' }],
    removed: [{ text, reason: text }],
    data: points,
    charts: [{ type: 'line', points, omitsDisputed: false }],
  })
}

export function largestReport(): Report {
  const times = <Item>(length: number, make: (n: number) => Item): Item[] =>
    Array.from({ length }, (_, index) => make(index + 1))
  const claim = (n: number): Line =>
    fact(
      `Klaim ke-${n} menyatakan bahwa penjualan di wilayah itu mencapai ${n}.500 unit.`,
      (n % 60) + 1,
    )
  const wide = tableOf(
    times(20, (n) => `Kolom ${n}`),
    times(5, (row) => times(20, (n) => `${row}${n}.250.000`)),
  )
  const long = tableOf(
    ['Kota', 'Unit'],
    times(100, (n) => [`Kota ${n}`, `${n}.750`]),
  )
  const points = times(150, (n) =>
    datum(`Merek ${n % 3}`, `${1970 + Math.ceil(n / 3)}`, n * 1000 * (1 + (n % 3))),
  )
  const chart: Chart = { type: 'line', points, omitsDisputed: false }
  return reportOf({
    answer: [claim(0)],
    sections: times(15, (n) => ({
      heading: frame(`Bagian ${n}`),
      body: times(10, (m) => claim((n - 1) * 10 + m)),
      table: [wide, long][n - 1],
    })),
    sources: times(60, (n) => ({
      n,
      title: `Sumber nomor ${n}.`,
      location: `https://example.org/${n}/laporan`,
    })),
    data: points,
    charts: [chart],
  })
}
