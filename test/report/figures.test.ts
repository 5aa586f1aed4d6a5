import { describe, expect, it } from 'vitest'
import type { Language } from '../../src/i18n/language.ts'
import { checkFigures, unsupportedFigures } from '../../src/report/figures/check.ts'

/** The claim's language, the claim, one passage, and the figures that must be flagged. */
type Case = readonly [Language, string, string, ...string[]]

function flagged(claim: string, language: Language, evidence: string[]): string[] {
  return unsupportedFigures(claim, language, evidence).map(({ text }) => text)
}

function check(topic: string, cases: readonly Case[]): void {
  describe(topic, () => {
    for (const [language, claim, passage, ...expected] of cases) {
      it(`"${claim}" is ${expected.length > 0 ? 'not ' : ''}supported by "${passage}"`, () => {
        expect(flagged(claim, language, [passage])).toEqual(expected)
        expect(flagged(claim, language, [])).not.toEqual([])
      })
    }
  })
}

check('separators', [
  ['id', '1.250,5 ton', 'It weighs 1,250.5 tonnes'],
  ['en', '1,250.5 tonnes', 'Beratnya 1.250,5 ton'],
  ['id', '5.919 unit', 'Dealers sold 5,919 cars in the quarter'],
  ['id', '5,919 unit', 'Dealers sold 5,919 cars in the quarter', '5,919'],
  ['en', '5,919 cars', 'Penjualan mencapai 5.919 unit'],
  ['en', '5.919 cars', 'Penjualan mencapai 5.919 unit', '5.919'],
  ['id', '5,919', 'BEV: 5,919 (2.75%)', '5,919'],
  ['id', '5,919', 'BEV: 5,919 (2,75%)'],
  ['id', '5,919', 'BEV: 5,919'],
  ['id', '5.919', 'BEV: 5,919'],
  ['en', '5,919', 'Penjualan yang tercatat: 5,919 dari 1,215,069'],
  ['en', '5.919', 'Pada pukul 10.30 tercatat 5.919 unit', '5.919'],
  ['id', '8.1%', 'Pangsanya 8,1 persen'],
  ['en', '0.125%', 'Bunganya 0,125%'],
  ['en', '0.5%', 'up .5% on the day'],
  ['en', '17,051', '17\u202f051 cars'],
  ['en', '17,051', '17 051 cars'],
  ['en', '755 and 626', 'Chery and Wuling 755 626'],
  ['id', 'Rp\u00a05\u00a0juta', 'Rp5.000.000,-'],
  ['en', '１２ sites', '13 sites', '１２'],
  ['en', 'in 2020', '2019,2020'],
  ['en', 'version 1.2.3', 'Released 1.2.3'],
  ['en', 'version 1.2.4', 'Released 1.2.3', '1.2.4'],
])

check('scales and currencies', [
  ['id', 'Rp 5 M', 'IDR 5 billion'],
  ['id', 'Rp 5 M', 'IDR 5 million', 'Rp 5 M'],
  ['en', '$5M', 'US$ 5 juta'],
  ['en', '$5M', 'US$ 5 miliar', '$5M'],
  ['id', 'Rp1,2 T', '1,200 billion rupiah'],
  ['id', 'Rp. 250rb', 'Rp250.000'],
  ['id', '3 jt pengguna', '3m users'],
  ['en', '40k users', '40 ribu pengguna'],
  ['en', '£2bn', '2 milyar poundsterling'],
  ['id', 'Rp 8 ribu triliun', 'Rp 8.000 triliun'],
  ['id', 'Rp 5 miliar', '$5 billion', 'Rp 5 miliar'],
  ['en', 'S$5 million', '5 juta dolar AS', 'S$5 million'],
  ['en', 'S$5 million', '5 juta dolar Singapura'],
  ['en', '5 million users', '$5 million', '5 million'],
  ['en', '$5 million', '5 million users', '$5 million'],
  ['en', 'a **$5** million deal', 'USD 5 mn'],
  ['en', 'in 2024', 'In 2024 $5 bought lunch'],
])

check('number words', [
  ['id', 'lima tahun', 'for 5 years'],
  ['id', 'lima tahun', 'for 5 months', 'lima tahun'],
  ['id', 'dua puluh lima gerai', 'twenty-five outlets'],
  ['en', 'twenty-five outlets', 'dua puluh enam gerai', 'twenty-five'],
  ['id', 'seribu unit', '1,000 units'],
  ['id', 'seratus dua belas ribu lima ratus', '112,500'],
  ['en', 'two hundred and six thousand', '206.000'],
  ['en', 'half a million', '500 ribu'],
  ['id', 'dua setengah juta', '2.5 million'],
  ['id', 'tiga koma lima persen', '3.5%'],
  ['en', '6 million', 'five million and six million'],
  ['en', 'two-thirds of buyers', '66% pembeli'],
  ['id', 'sepertiga pembeli', '45% of buyers', 'sepertiga'],
  ['en', '50%', 'separuh pembeli'],
  ['en', '10 years', 'for a decade'],
  ['id', '12 bulan', 'selama setahun'],
  ['id', 'satu tahun', 'dua tahun', 'satu tahun'],
  ['en', 'ranked 3rd', 'peringkat ketiga'],
])

check('small counts in words', [
  ['en', 'three founders', 'The founders are Ayu, Budi and Citra'],
  ['en', '3 founders', 'The founders are Ayu, Budi and Citra', '3'],
  ['en', 'twelve founders', 'The founders are Ayu, Budi and Citra', 'twelve'],
  ['en', 'three plants', 'The firm has two new plants', 'three'],
  ['en', 'three plants', 'The firm has one plant', 'three'],
  ['id', 'tiga pabrik', 'Jumlah pabrik: 2', 'tiga'],
  ['id', 'tiga pabrik', 'The firm has two plants', 'tiga'],
])

check('percentages and units', [
  ['en', '8.1 per cent', '8,1 persen'],
  ['en', '8.1%', '8.1 million', '8.1%'],
  ['en', '8.1%', 'a score of 8.1', '8.1%'],
  ['en', 'a score of 8.1', '8.1%', '8.1'],
  ['en', '2 percentage points', '2 percent', '2 percentage points'],
  ['id', '2 persen', '2 poin persentase', '2 persen'],
  ['id', '0,25 poin persentase', '25 basis points'],
  ['en', '500 km', '500 kg', '500 km'],
  ['en', 'a 500-km range', '500 kilometer'],
  ['en', '1.5 GW', '1.500 MW dari surya'],
  ['en', '60 kWh', '60 kW', '60 kWh'],
  ['en', '120 km/h', '120 km', '120 km/h'],
  ['en', '40 m²', '40 meter persegi'],
  ['en', '40 m2', '40 meter', '40 m2'],
  ['en', '5 years', '5 plants', '5 years'],
  ['id', 'berusia 25 tahun', 'Sari, 25, said so'],
  ['en', 'after 30s', 'timed out in 30000ms'],
])

check('rounding and bounds', [
  ['en', 'about 17,000', 'sold 17,051'],
  ['en', '17,000', 'sold 17,051'],
  ['id', '17 ribu', 'sold 17,051'],
  ['id', '8,4%', '8.39%'],
  ['id', '8,3%', '8.39%', '8,3%'],
  ['en', '1,828', 'sold 1,827', '1,828'],
  ['en', 'about 1,828', 'sold 1,827', '1,828'],
  ['en', '404%', '304%', '404%'],
  ['en', '100%', '98%', '100%'],
  ['en', '60,000', 'sold 56,000', '60,000'],
  ['en', 'roughly 60,000', 'sold 56,000'],
  ['en', '1 million', '1.4 million', '1 million'],
  ['en', '17,051', 'sekitar 17 ribu', '17,051'],
  ['en', 'around 2020', 'in 2021', '2020'],
  ['en', 'about 2,000 cars', 'Sales 2024', '2,000'],
  ['en', 'more than 100,000', 'it had 119,600'],
  ['en', 'more than 100,000', 'it had 99,600', '100,000'],
  ['en', 'more than 100,000', 'it had 900,000', '100,000'],
  ['id', 'hampir 6.000', 'sold 5,919'],
  ['id', 'hampir 6.000', 'sold 6,100', '6.000'],
  ['id', 'kurang dari Rp 3 juta', 'Rp 2,6 juta'],
  ['en', '100+ stores', '112 stores'],
])

check('ranges', [
  ['id', 'Rp 5–7 juta', 'dari Rp5.000.000 sampai Rp7.000.000'],
  ['id', 'Rp 5 juta dan Rp 7 juta', 'Rp 5-7 juta'],
  ['id', 'Rp 4–7 juta', 'Rp 5-7 juta', 'Rp 4'],
  ['en', '10 to 15%', 'between 10% and 15%'],
  ['en', '10 to 15%', '10 shops grew 15%', '10'],
  ['en', '5%', '5, 10 and 15 percent'],
  ['en', '15%', '10%-15%'],
  ['en', '800 users', 'from 800 to 1.2 million'],
  ['en', '200 farmers', 'It lent $5 million to 200 farmers'],
  ['id', '755 unit', 'Terjual 755 atau 38%'],
  ['en', 'in 2023', 'It rose in 2023 to 15%'],
  ['en', '2019–20', 'from 2019 to 2020'],
  ['en', '2019–21', 'from 2019 to 2020', '2019–21'],
  ['en', 'in 2000', 'the 1999/00 season'],
])

check('dates', [
  ['id', '17 Juni 2024', '2024-06-17'],
  ['en', 'June 17, 2024', '2024-06-17T08:00:00Z'],
  ['en', 'July 17, 2024', '2024-06-17', 'July 17'],
  ['en', '17 dealers in 6 cities', '2024-06-17', '17', '6'],
  ['en', '8 dealers', '2024-06-17T08:00:00Z', '8'],
  ['en', '2023-06-18', '17 Juni 2024', '2023-06-18'],
  ['en', '17th of June 2024', 'Senin (17/6/2024)'],
  ['en', 'Jun. 17', 'Senin (17/6)'],
  ['en', 'June 15', '15–17 Juni'],
  ['id', '17 Juni', 'June 15-17'],
  ['id', 'pukul 21.30', 'at 9:30 pm'],
  ['id', 'tahun 90-an', 'founded in 1994'],
  ['en', 'the 1980s', 'founded in 1994', '1980s'],
  ['id', 'abad ke-20', 'founded in 1994'],
  ['en', 'the 19th century', 'founded in 1994', '19th'],
  ['en', '1827 cars', 'sold 1,827'],
  ['en', 'in 1827', 'sold 1,827', '1827'],
  ['id', 'kuartal I-2024', 'Q1 2024'],
  ['en', 'the 1st quarter of 2024', '1Q24'],
  ['id', 'Perpres 55/2019', 'Peraturan Presiden Nomor 55 Tahun 2019'],
  ['id', 'Perpres 56/2019', 'Perpres 55/2019', '56'],
  ['en', '19 cases', 'COVID-19 cases', '19'],
])

check('signs', [
  ['en', '−2.1%', 'tumbuh -2,1%'],
  ['en', '-2.1%', 'It grew 2.1%', '-2.1%'],
  ['en', 'It grew 2.1%', 'Growth: -2.1%', '2.1%'],
  ['en', 'It fell 2.1%', 'Growth: -2.1%'],
  ['id', 'minus 2,1 persen', 'The economy shrank by 2.1%'],
  ['id', '-Rp5 miliar', 'Laba: Rp-5 miliar'],
  ['en', '40 shops', 'Outlets:\n- 40 shops'],
])

check('units in table headings', [
  ['en', '8.1%', 'Merek: Wuling; Pangsa (%): 8,1; Unit: 626'],
  ['en', '626 cars', 'Merek: Wuling; Pangsa (%): 8,1; Unit: 626'],
  ['en', '8.1%', 'Share %: 8.1'],
  ['en', '8.1%', 'Growth (% yoy): 8.1'],
  ['id', 'Rp 5 miliar', 'Year: 2024; Revenue (Rp miliar): 5'],
  ['id', 'Rp 5 juta', 'Revenue (Rp miliar): 5', 'Rp 5 juta'],
  ['en', '$5 billion', 'Revenue (Rp miliar): 5', '$5 billion'],
  ['en', '5 shops', 'Revenue (Rp miliar): 5', '5'],
  ['en', '$2 billion', 'Revenue in USD million: 2000'],
  ['en', '17,000 cars', "Sales ('000 units): 17"],
  ['id', 'Rp 7 miliar', 'Pos: Laba (Rp miliar); 2023: 5; 2024: 7'],
  ['id', 'Rp 7 juta', 'Biaya (dalam jutaan rupiah)\nSewa 7\nGaji 9'],
  ['id', 'Rp 9', 'Sewa (Rp 5 juta) untuk 9 gerai', 'Rp 9'],
])

it.each([
  ['en', '626%', 'Merek: Wuling; Pangsa (%): 8,1; Unit: 626'],
  ['id', 'Rp 9 miliar', 'Pos: Laba (Rp miliar); 2024: 7\nPos: Gerai; 2024: 9'],
])('in %s, "%s" does not take its unit from another cell of "%s"', (language, claim, text) => {
  expect(checkFigures(claim, language, [{ text }])).toMatchObject([
    { status: 'open', doubt: 'unit' },
  ])
})

const INCOME = `(In thousands, except per share amounts) 2031 2030
Turnover $ 81,407 $ 76,112
Wages; 12,950; 11,020
Margin 14.5 % 13.0 %
Basic $ 2.17 $ 1.94
Average shares 5,310 5,288
A ticket costs $45 at the door.`

check('a table’s scale', [
  ['en', '$81,407 thousand, or $81.4 million, in 2031', INCOME],
  ['en', '$81,407', INCOME, '$81,407'],
  ['en', '$81,407 million', INCOME, '$81,407 million'],
  ['en', '$12.95 million', INCOME],
  ['en', '$12,950', INCOME, '$12,950'],
  ['en', '€12.95 million', INCOME, '€12.95 million'],
  ['en', '14.5%, $2.17 a share, 5.31 million shares and $45', INCOME],
  ['en', '$2.17 thousand', INCOME, '$2.17 thousand'],
  ['en', '$5.31 million', INCOME, '$5.31 million'],
  ['en', '$45 thousand', INCOME, '$45 thousand'],
  ['en', '$740 million', '(Dollars in millions)\nItem: Sales; 2031: $740'],
  ['en', '$740', 'Item: Sales; 2031 (in millions): $740', '$740'],
  ['en', '$740 million', 'Sales were as follows (amounts in millions):\nSales; $; 740; $; 655'],
  ['en', '$740', '($ in millions); 2031; 2030\nSales; $740; $655', '$740'],
  ['en', '$740', '(Millions)\nItem; 2031; Change in percent\nSales; $740; 6%', '$740'],
  ['en', '$740 million', '(Millions): Sales; 2031: $740'],
  ['en', '$740 million and $210', 'Rooms (In millions) $ 740 $ 655 Daily rate $ 210 $ 190'],
  ['en', '$61 million', '(Millions, except per share)\nDividends ($1.25 per share) $ 61 $ 58'],
  ['en', '$310', '(Shares in thousands)\nGranted; 95; $310'],
  ['en', '$310', '(In millions, except average fare)\nAverage fare $ 310 $ 295'],
  ['en', '9 billion shares', '(In thousands, except share data)\nShares; 9,000,000', '9 billion'],
  ['en', '$1.25 billion', '($ in billions)\nSales $ 1.25 $ 12'],
  ['id', 'Rp 8,4 miliar', 'dalam jutaan rupiah\nPendapatan; Rp 8.400; Rp 7.900'],
  ['id', 'Rp 8.400', '(Disajikan dalam jutaan Rupiah)\nPendapatan Rp 8.400', 'Rp 8.400'],
  ['id', 'Rp 125', '(dalam jutaan rupiah, kecuali dinyatakan lain)\nLaba per saham; Rp 125'],
  ['id', 'Rp 9.000', 'Panen (ribu ton)\nPadi; 41; Rp 9.000'],
  ['id', 'Rp 9.000', 'Penduduk (juta jiwa)\nBali; 4; Rp 9.000'],
])

const RIDES = 'Passengers (millions)\nLine; Passengers; Fare\nCoast; 14; $6'
const KITES = 'Kites (thousands)\nModel; Price; Kites\nDelta; $35; 12'

check('what a scale with no unit is about', [
  ['en', '$6 for each of 14 million', RIDES],
  ['en', '$6 million', RIDES, '$6 million'],
  ['id', 'Rp 9.000 juta', 'Pelanggan (juta)\nHemat; 4; Rp 9.000', 'Rp 9.000 juta'],
  ['en', '$35 or $35 thousand', KITES],
  ['en', '$35', 'Kites (thousands)\nPrice $ 35 $ 33\nKites 12 11'],
  ['en', '$640 million', 'Sales to customers (millions)\nNorth $ 640 $ 610'],
  ['en', '$640', 'Revenue (in millions): $640', '$640'],
  ['en', '$640', 'Revenue (in millions)\nRegion; Shops; Revenue\nNorth; 30; $640', '$640'],
  ['en', '$640', 'As of May 31, (millions)\nNorth 40 30\nTotal $ 640 $ 610', '$640'],
  ['en', '$640', 'Amounts (in millions)\nNorth 40 30\nTotal $ 640 $ 610', '$640'],
  ['en', '$6', 'Riders, year ended May 31 (millions)\nCoast; 14; $6'],
  ['en', '$640', 'Results by region (in millions)\nNorth $ 640 $ 610', '$640'],
  ['en', '$640', 'Year ended June 30 (in millions)\nNorth 40 30\nTotal $ 640 $ 610', '$640'],
])

const CENTS = `(In millions, except per share amounts)
Turnover $ 406.15 $ 388.70
Dividends per share $ 0.55 $ 0.50
Per common share:
Book value $ 9.35 $ 8.80
Diluted $ 1.42 $ 1.31
Debt $ 77.25 $ 80.10`

check('a table in which every cell has cents', [
  ['en', '$406.15 million, $77.25 million, $0.55, $9.35 and $1.42', CENTS],
  ['en', '$406.15', CENTS, '$406.15'],
  ['en', '$0.55 million', CENTS, '$0.55 million'],
  ['en', '$9.35 million', CENTS, '$9.35 million'],
  ['en', '$1.42 million', CENTS, '$1.42 million'],
])

check('an abbreviation in brackets is no unit', [
  ['en', '$815 million and $40 million', '(Millions)\nPlant (PP&E) $ 815 $ 790\nOther; 40; 38'],
  ['en', '$815', '(Millions)\nOverheads (G&A) $ 815 $ 790', '$815'],
])

const PLANT = '(In millions)\nPurchases of plant $ (2,316) $ (2,140)'

check('brackets for a minus', [
  ['en', 'It spent $2,316 million', PLANT, '$2,316 million'],
  ['en', 'an outflow of $2,316 million', PLANT],
  ['en', 'a $2.3 billion cash outflow', PLANT],
  ['en', 'a negative cash flow of $2,316 million', PLANT],
  ['en', 'minus $2,316 million', PLANT],
  ['id', 'arus kas keluar sebesar US$2.316 juta', PLANT],
  ['id', 'arus kas negatif sebesar US$2,3 miliar', PLANT],
  ['id', 'kerugian US$2.316 juta', PLANT],
  ['id', '−US$2.316 juta', PLANT],
  ['en', '-20', 'Item: Other; 2031: (20); 2030: 14'],
  ['en', 'a loss of 20', 'Other; (20); 14'],
  ['en', 'It fell by 20', 'Other 14 (20)'],
  ['en', 'a gain of 20', 'Other; (20); 14', '20'],
  ['en', '-$20 million', '(Millions) 2031 2030\nOther $ 14 $ (20)'],
  ['en', '$20 million', '(Millions)\nOther; ($20); $14', '$20 million'],
  ['en', '$(20) million', '(Millions)\nOther $(20)'],
  ['id', '-0,3%', 'Change 1.2 % (0.3)%'],
  ['en', 'It grew 0.3%', 'Change: (0.3)%', '0.3%'],
  ['id', 'rugi Rp 1,2 miliar', '(dalam jutaan rupiah)\nLaba; (1.200); 900'],
  ['en', '-12', 'Sales rose, as the ministry reported (12).', '-12'],
  ['en', '-2', 'It has two aims: (1) Growth; (2) Thrift', '-2'],
  ['en', '-1', 'Net income (1); 206; 254', '-1'],
  ['en', 'in 2019', 'Author: Sari; Year: (2019)'],
  ['en', '45%', 'Men; 120 (45%); 98'],
  ['en', '25 years old', 'Sari (25) sells rice'],
])

describe('with no evidence', () => {
  it.each<[Language, string]>([
    ['en', 'One of the first things to try, and the second one too.'],
    ['en', 'Give me one second; both are on a third-party site with millions of users.'],
    ['en', 'TiO2, Q1, COVID-19, 5G, B2B, GPT-4, H1N1 and commit 4e59fc6.'],
    ['en', 'The Big Four have offices in Lima and finance two-wheelers.'],
    ['en', 'See https://example.com/2024/5 [1]'],
    ['en', '1. Read it\n2. Reply'],
    ['id', 'Salah satu dari kedua pilihan itu satu-satunya yang pertama.'],
    ['id', 'Kuartal I, kuartal 2, triwulan ke-3 dan semester kedua.'],
    ['id', 'Ribuan pedagang kaki lima memakai roda dua di Kepulauan Seribu.'],
  ])('finds no figure in %s "%s"', (language, text) => {
    expect(flagged(text, language, [])).toEqual([])
  })

  it('gives each figure as written, with its value and whether it is a year', () => {
    const claim = 'Pada 2024 laba Rp 1,5 miliar, marjin -8,1%, dari 2000 unit.'
    expect(unsupportedFigures(claim, 'id', [])).toEqual([
      { text: '2024', isYear: true, value: 2024 },
      { text: 'Rp 1,5 miliar', isYear: false, value: 1.5e9, currency: 'money in IDR' },
      { text: '-8,1%', isYear: false, value: -0.081 },
      { text: '2000', isYear: false, value: 2000 },
    ])
  })
})

it('settles the separators of each passage on its own', () => {
  const evidence = ['Penjualan mencapai 5.919 unit', 'The fleet has 1,801 cars']
  expect(flagged('5,919 and 1,801, not 1.801', 'en', evidence)).toEqual(['1.801'])
})
