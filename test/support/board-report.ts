import type { Language } from '../../src/i18n/language.ts'
import type { Chart, Citation, Line, Outcome, Report } from '../../src/report/report.ts'
import { outcomeOf, reportOf } from './outcomes.ts'

// A long report as a board would get it. The figures and the names are made up.

const PLACES = [{}, { sheet: 'Sales' }, { page: 14 }, {}, { page: 3 }]

export function boardReport(language: Language): Outcome {
  const say = (en: string, id: string): string => (language === 'en' ? en : id)
  const citing = (source: number, quote: string): Citation => ({
    source,
    passage: `${source}:${quote}`,
    quote,
    readAt: '2025-03-04T08:15:00Z',
    ...PLACES[source],
  })
  const fact = (source: number, en: string, id: string, more: Partial<Line> = {}): Line => ({
    kind: 'fact',
    text: say(en, id),
    citations: [citing(source, `${say('We found this', 'Temuan kami')}: ${say(en, id)}`)],
    ...more,
  })
  const view = (en: string, id: string): Line => fact(2, en, id, { kind: 'judgement' })
  const frame = (en: string, id: string, kind: Line['kind'] = 'heading'): Line => ({
    kind,
    text: say(en, id),
    citations: [],
  })
  const chart = (
    type: Chart['type'],
    [measure, unit, source]: [string, string, number],
    figures: [string, string, number, 'about'?][],
  ): Chart => ({
    type,
    omitsDisputed: type === 'line' && source === 1,
    points: figures.map(([subject, period, value, bound]) => ({
      ...{ subject, period, value, bound, measure, unit },
      citations: [citing(source, `${subject} ${period} ${value}`)],
    })),
  })
  const header = [
    say('Brand', 'Merek'),
    say('Units, 2024', 'Unit, 2024'),
    say('Share', 'Pangsa'),
    say('Assembled in', 'Dirakit di'),
  ]
  const rows = [
    ['Arunika', say('15,429', '15.429'), '36%', 'Subang'],
    ['Bayu Motor', say('13,117', '13.117'), '30%', 'Cikarang'],
    ['Cakra', say('5,010', '5.010'), '12%', 'Bekasi'],
    ['Dirga', say('2,828', '2.828'), '7%', 'Karawang'],
  ]
  const inputs = [
    { figure: say('43,188', '43.188'), label: '2024', citations: [citing(1, '43188')] },
    { figure: say('1.5', '1,5'), label: say('growth', 'pertumbuhan'), citations: [] },
  ]
  const sections: Report['sections'] = [
    {
      heading: frame(
        'Sales have grown every year, and fastest since the tax cut',
        'Penjualan tumbuh setiap tahun, paling pesat sejak pajak dipangkas',
      ),
      body: [
        fact(
          1,
          'Dealers sold 43,188 battery cars in 2024, against 17,051 a year before.',
          'Dealer menjual 43.188 mobil listrik pada 2024, dibandingkan 17.051 setahun sebelumnya.',
          { support: 'confirmed' },
        ),
        fact(
          2,
          'Value-added tax on locally assembled models fell from 11% to 1% in April 2023.',
          'PPN untuk model rakitan lokal turun dari 11% menjadi 1% pada April 2023.',
        ),
        fact(
          1,
          'At the present pace, sales would reach 64,782 cars in 2025.',
          'Dengan laju saat ini, penjualan akan mencapai 64.782 mobil pada 2025.',
          {
            kind: 'estimate',
            working: { sum: say('43,188 × 1.5 = 64,782', '43.188 × 1,5 = 64.782'), inputs },
          },
        ),
      ],
      table: undefined,
      charts: [0],
    },
    {
      heading: undefined,
      body: [
        fact(
          2,
          'Demand is still concentrated in Greater Jakarta, which registers 71% of new battery cars.',
          'Permintaan masih terpusat di Jabodetabek, yang mencatat 71% mobil listrik baru.',
        ),
        fact(
          2,
          'Exemption from the odd-even rule is the reason that buyers there give most often, ahead of running costs.',
          'Bebas aturan ganjil-genap adalah alasan yang paling sering disebut pembeli di sana, mengungguli biaya pemakaian.',
        ),
        fact(
          3,
          'Outside Java, only Bali and North Sumatra registered more than 500 cars in 2024.',
          'Di luar Jawa, hanya Bali dan Sumatera Utara yang mencatat lebih dari 500 mobil pada 2024.',
        ),
        fact(
          2,
          'Four in five buyers already own a petrol car, and keep it for long journeys.',
          'Empat dari lima pembeli sudah memiliki mobil bensin dan tetap memakainya untuk perjalanan jauh.',
        ),
      ],
      table: undefined,
    },
    {
      heading: frame(
        'Two brands hold two thirds of the market',
        'Dua merek menguasai dua pertiga pasar',
      ),
      body: [
        fact(
          1,
          'Arunika took the lead in its first full year, with three models priced under Rp 500 million.',
          'Arunika memimpin pada tahun penuh pertamanya, dengan tiga model berharga di bawah Rp 500 juta.',
        ),
      ],
      table: {
        header: { ...frame('', ''), text: header.join('; '), cells: header },
        rows: rows.map((cells) => fact(1, cells.join('; '), cells.join('; '), { cells })),
      },
    },
    {
      heading: undefined,
      body: [
        fact(
          4,
          'Only the largest makers earn a profit.',
          'Hanya produsen terbesar yang meraih laba.',
        ),
        fact(
          4,
          'Arunika earned Rp 1.54 trillion in 2024, while Dirga lost Rp 380 billion.',
          'Arunika meraih laba Rp 1,54 triliun pada 2024, sedangkan Dirga merugi Rp 380 miliar.',
        ),
        view(
          'Smaller brands are likely to merge or leave.',
          'Merek yang lebih kecil kemungkinan akan bergabung atau hengkang.',
        ),
        view(
          'A buyer of fleets should weigh each maker’s staying power.',
          'Pembeli armada perlu menimbang daya tahan tiap produsen.',
        ),
      ],
      table: undefined,
      charts: [1],
    },
    {
      heading: frame(
        'Charging is the brake on growth outside Java',
        'Pengisian daya menghambat pertumbuhan di luar Jawa',
      ),
      body: [
        fact(
          3,
          'Java had 2,211 public chargers at the end of 2024, and Sumatra about 430.',
          'Jawa memiliki 2.211 SPKLU pada akhir 2024, dan Sumatera sekitar 430.',
        ),
        fact(
          3,
          'The longest stretch of the Trans-Sumatra road without a fast charger is 310 km.',
          'Ruas terpanjang Jalan Trans-Sumatera tanpa pengisi daya cepat mencapai 310 km.',
        ),
      ],
      table: undefined,
      charts: [2],
    },
    {
      heading: frame('Three rules change in 2026', 'Tiga aturan berubah pada 2026'),
      form: 'bullets',
      body: [
        fact(
          2,
          'Imported cars lose their exemption from duty on 1 January.',
          'Mobil impor kehilangan pembebasan bea masuk pada 1 Januari.',
        ),
        fact(
          2,
          'Makers must assemble one car locally for each that they imported free of duty, or forfeit a bank guarantee.',
          'Produsen wajib merakit satu mobil di dalam negeri untuk setiap mobil yang diimpor bebas bea, atau kehilangan jaminan bank.',
        ),
        fact(
          3,
          'The cap on the fee for fast charging comes up for review.',
          'Batas biaya layanan pengisian cepat akan ditinjau ulang.',
        ),
      ],
      table: undefined,
    },
    {
      heading: frame(
        'Enter through Jakarta’s fleets, and wait on the rest',
        'Masuk lewat armada di Jakarta, dan tunda wilayah lain',
      ),
      form: 'recommendations',
      body: [
        view(
          'Begin with company fleets in Greater Jakarta, where demand and chargers are both densest.',
          'Mulailah dari armada perusahaan di Jabodetabek, tempat permintaan dan SPKLU paling padat.',
        ),
        view(
          'Buy only locally assembled models, whose prices do not depend on the exemption from duty.',
          'Beli hanya model rakitan lokal, yang harganya tidak bergantung pada pembebasan bea masuk.',
        ),
        view(
          'Ask for a buy-back guarantee from any maker that is not yet profitable.',
          'Mintalah jaminan beli kembali dari produsen yang belum meraih laba.',
        ),
        view(
          'Look at Sumatra again once its main road has no long gap between fast chargers.',
          'Tinjau kembali Sumatera setelah jalan utamanya terlayani pengisi daya cepat.',
        ),
      ],
      table: undefined,
    },
  ]
  const [java, sumatra] = [say('Java', 'Jawa'), say('Sumatra', 'Sumatera')]
  const report = reportOf({
    title: frame(
      'Electric cars in Indonesia: is it time to enter?',
      'Mobil listrik di Indonesia: sudah waktunya masuk?',
    ),
    scope: frame(
      'Battery cars, without hybrids.',
      'Mobil listrik baterai, tanpa hibrida.',
      'scope',
    ),
    answer: [
      fact(
        1,
        'Battery cars took 5% of Indonesia’s car market in 2024, three times their share of 2023.',
        'Mobil listrik meraih 5% pasar mobil Indonesia pada 2024, tiga kali pangsanya pada 2023.',
      ),
      fact(
        2,
        'Growth rests on tax relief, part of which ends in 2026.',
        'Pertumbuhan bertumpu pada keringanan pajak, yang sebagian berakhir pada 2026.',
      ),
      fact(
        3,
        'Public charging is thin outside Java, and so are sales.',
        'SPKLU masih jarang di luar Jawa, begitu pula penjualannya.',
      ),
      view(
        'The market is worth entering now, but only in Greater Jakarta and with locally assembled cars.',
        'Pasar ini layak dimasuki sekarang, tetapi hanya di Jabodetabek dan dengan mobil rakitan lokal.',
      ),
    ],
    sections,
    disagreements: [
      fact(
        1,
        'The dealers’ association counts 10,327 sales in 2022.',
        'Asosiasi dealer mencatat 10.327 penjualan pada 2022.',
        { dispute: 1 },
      ),
      fact(
        2,
        'The institute counts 7,679, from registrations.',
        'Lembaga kajian mencatat 7.679, berdasarkan registrasi.',
        { dispute: 1 },
      ),
    ],
    gaps: [
      frame('Resale prices after three years.', 'Harga jual kembali setelah tiga tahun.', 'gap'),
      frame(
        'Sales to fleets, apart from households.',
        'Penjualan ke armada, terpisah dari rumah tangga.',
        'gap',
      ),
    ],
    sources: [
      {
        n: 1,
        title: say('Wholesales by brand', 'Penjualan per merek'),
        publisher: 'Asosiasi Dealer',
        date: '2025-01-15',
        location: 'data/sales-2024.xlsx',
      },
      {
        n: 2,
        title: say('Electric vehicle outlook 2025', 'Prospek kendaraan listrik 2025'),
        publisher: 'Lembaga Kajian Transportasi',
        date: '2024-11',
        location: 'reports/outlook.pdf',
      },
      {
        n: 3,
        title: say('Chargers by province', 'SPKLU per provinsi'),
        date: '2025-02-03',
        location: 'https://energi.example.org/spklu?tahun=2024&urut=provinsi',
      },
      {
        n: 4,
        title: say('Car makers’ results', 'Kinerja produsen mobil'),
        publisher: 'Sekuritas Nusa',
        location: 'https://riset.example.com/otomotif.pdf',
      },
    ],
    charts: [
      chart(
        'line',
        [say('battery car sales', 'penjualan mobil listrik'), say('cars', 'unit'), 1],
        [
          ['Indonesia', '2019', 0],
          ['Indonesia', '2020', 125],
          ['Indonesia', '2021', 687],
          ['Indonesia', '2023', 17_051],
          ['Indonesia', '2024', 43_188],
        ],
      ),
      chart(
        'bar',
        [say('net profit', 'laba bersih'), 'Rp', 4],
        [
          ['Arunika', '2024', 1.54e12],
          ['Bayu Motor', '2024', 0.92e12, 'about'],
          ['Cakra', '2024', 0.11e12],
          ['Dirga', '2024', -0.38e12],
        ],
      ),
      chart(
        'line',
        [say('public chargers', 'jumlah SPKLU'), '', 3],
        [
          [java, '2022', 410],
          [sumatra, '2022', 60],
          [java, '2023', 790],
          [sumatra, '2023', 140],
          [java, '2024', 2211],
          [sumatra, '2024', 430, 'about'],
        ],
      ),
    ],
  })
  return outcomeOf({ type: 'report', report }, { language })
}
