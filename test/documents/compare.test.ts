import {
  Document as Docx,
  ExternalHyperlink,
  Footer,
  Header,
  HeadingLevel,
  Packer,
  Paragraph,
  TextRun,
} from 'docx'
import fc from 'fast-check'
import { writeXlsx } from 'hucre'
import { PDFDocument } from 'pdf-lib'
import { describe, expect, test } from 'vitest'
import { compareDocuments, excerptsOf } from '../../src/documents/compare/compare.ts'
import { packed } from '../../src/documents/tables/packed.ts'
import { messages } from '../../src/i18n/messages.ts'
import { figuresOfFact } from '../../src/report/checks.ts'
import { differenceText } from '../../src/report/difference.ts'
import { readOne } from './reading.ts'

const read = async (name, content) => (await readOne(name, content)).document
const md = (text) => read('a.md', text)
const csv = (...lines) => read('a.csv', lines.join('\n'))
const compared = async (...versions) => compareDocuments(await Promise.all(versions))
const told = async (...versions) =>
  (await compared(...versions)).found.map((one) => differenceText(one, messages.en))

const TERMS = [
  'The supplier delivers the goods to the buyer’s warehouse in Surabaya within 14 days of each order, at its own cost.',
  'The buyer pays within 30 days. Late payment bears interest of 2% a month.',
  'Either party may end this long-term agreement by giving notice in writing.',
  'Disputes go to arbitration in Jakarta.',
]

describe('prose', () => {
  const terms = (...paragraphs) => md(`# Terms\n\n${paragraphs.join('\n\n')}`)

  test('is told by what was changed, added, removed and moved, under its heading', async () => {
    const [delivery, payment, ending, disputes] = TERMS
    const older = terms(disputes, delivery, payment, 'Prices include tax.', ending)
    const newer = terms(delivery, payment.replace('30', '45'), ending, 'Nothing is owed.', disputes)

    expect(await told(older, newer)).toEqual([
      'Text removed (Terms): “Prices include tax.”',
      'Text changed (Terms): “The buyer pays within 30 days.” → “The buyer pays within 45 days.”',
      'Text added (Terms): “Nothing is owed.”',
      'Text moved (Terms): “Disputes go to arbitration in Jakarta.”',
    ])
  })

  test.each([
    ['may not sell', 'may sell', { was: 'not', now: '' }],
    ['owes 1.5 tons', 'owes 15 tons', { was: '1.5', now: '15' }],
    ['gains 5 points', 'gains -5 points', { was: '', now: '-' }],
    ['draws 5 mW', 'draws 5 MW', { was: 'mW', now: 'MW' }],
  ])('“%s” is not “%s”', async (was, now, edit) => {
    const { found } = await compared(md(`The firm ${was} today.`), md(`The firm ${now} today.`))

    expect(found.map(({ edits }) => edits)).toEqual([[edit]])
  })

  async function pdfOf(paragraphs) {
    const pdf = await PDFDocument.create()
    const lines = paragraphs.flatMap((text) => [...text.match(/\S.{0,44}(?= |$)/g), ''])
    for (let at = 0; at < lines.length; at += 2) {
      const page = pdf.addPage()
      page.drawText('Acme supply agreement', { x: 60, y: 815, size: 9 })
      page.drawText(lines.slice(at, at + 2).join('\n'), { x: 60, y: 500, size: 11, lineHeight: 14 })
      page.drawText(String(at / 2 + 1), { x: 300, y: 25, size: 9 })
    }
    return read('a.pdf', await pdf.save())
  }

  test('is the same in Word, Markdown and a PDF with page breaks and a running header', async () => {
    const children = TERMS.map((text) => new Paragraph({ text, bullet: { level: 0 } }))
    const heading = new Paragraph({ text: 'Terms', heading: HeadingLevel.HEADING_1 })
    const file = await Packer.toBuffer(
      new Docx({ sections: [{ children: [heading, ...children] }] }),
    )
    const word = await read('a.docx', file)
    const numbered = TERMS.map((text, at) => `${at + 1}. ${text.replace('’', "'")}`)
    const edited = numbered.with(0, numbered[0].replace('own', 'sole'))

    expect(await told(word, terms(TERMS.join(' ')))).toEqual([])
    expect(await told(word, pdfOf(['Terms', ...numbered]))).toEqual([])
    expect((await compared(word, pdfOf(['Terms', ...edited]))).found).toMatchObject([
      { edits: [{ was: 'own', now: 'sole' }] },
    ])
  })

  test('that is another document is said to be so', async () => {
    const other = md('Kopi tumbuh di dataran tinggi.\n\nPanen jatuh pada musim kemarau.')

    expect(await compared(terms(...TERMS), other)).toEqual({ count: null, found: [] })
  })
})

describe('tables', () => {
  const SALES = ['City,Units,Price', 'Bandung,"1,250",7.5', 'Medan,900,8.25', 'Solo,40,9.5']

  test('are the same in another order and notation', async () => {
    const other = csv('Price;City;Units', '9,50;Solo;40', '7,5;Bandung;1.250', '8,25;Medan;900')

    expect(await compared(csv(...SALES), other)).toEqual({ count: 0, found: [] })
  })

  test.each([
    ['a label', SALES.with(3, 'Surakarta,40,9.5'), ['Cell changed (City): “Solo” → “Surakarta”']],
    ['a sign', SALES.with(3, 'Solo,(40),9.5'), ['Cell changed (Solo · Units): “40” → “(40)”']],
    ['a unit', SALES.with(3, 'Solo,40 kg,9.5'), ['Cell changed (Solo · Units): “40” → “40 kg”']],
    ['a heading', SALES.with(0, 'City,Sold,Price'), ['Column changed: “Units” → “Sold”']],
    [
      'a column',
      ['City,Units,Stock', 'Bandung,1250,3', 'Medan,900,4', 'Solo,40,5'],
      ['Column removed: “Price”', 'Column added: “Stock”'],
    ],
    [
      'a row',
      SALES.with(2, 'Bogor,11,2.5'),
      [
        'Row removed: “City: Medan; Units: 900; Price: 8.25”',
        'Row added: “City: Bogor; Units: 11; Price: 2.5”',
      ],
    ],
  ])('differ in %s', async (_, lines, expected) => {
    expect(await told(csv(...SALES), csv(...lines))).toEqual(expected)
  })

  test('a year that takes another’s place is not that year renamed', async () => {
    const older = csv('City,2022,2023', 'Medan,3,7', 'Solo,4,8')

    expect(await told(older, csv('City,2023,2024', 'Medan,7,4', 'Solo,8,3'))).toEqual([
      'Column removed: “2022”',
      'Column added: “2024”',
    ])
  })

  test('rows with one label go by their other cells, and a serial number is only a place', async () => {
    const older = csv('No,Item,Qty,Price', '1,Tea,5,20', '2,Tea,8,31', '3,Rice,2,12')
    const newer = csv('No,Item,Qty,Price', '1,Salt,1,3', '2,Tea,8,33', '3,Tea,5,21', '4,Rice,2,12')

    expect((await compared(older, newer)).found.map(({ was, now }) => [was, now])).toEqual([
      ['20', '21'],
      ['31', '33'],
      ['', 'No: 1; Item: Salt; Qty: 1; Price: 3'],
    ])
  })

  test('another scale in the caption is one difference, with the figures rescaled or not', async () => {
    const table = (scale, sales) =>
      md(`(in ${scale})\n\n| Item | 2024 |\n|-|-|\n| Sales | ${sales} |\n| Costs | 0 |`)
    const expected = ['Caption changed: “(in thousands)” → “(in millions)”']

    expect(await told(table('thousands', 7000), table('millions', 7000))).toEqual(expected)
    expect(await told(table('thousands', 7000), table('millions', 7))).toEqual(expected)
  })

  const sheet = (name, rate, city = 'Medan') => ({
    name,
    columns: [
      { header: 'City', key: 'city' },
      { header: name, key: 'rate', numFmt: '0.0' },
    ],
    data: [
      { city, rate },
      { city: 'Solo', rate: 4.5 },
    ],
  })
  const workbook = async (...sheets) => read('a.xlsx', await writeXlsx({ sheets }))

  test('sheets are paired in any order, and a workbook’s unrounded values count', async () => {
    const older = workbook(sheet('Poverty', 7.51), sheet('Jobs', 3))
    const newer = workbook(sheet('Jobs', 3), sheet('Poverty', 7.54), sheet('Rain', 9, 'Bogor'))

    expect(await told(older, newer)).toEqual([
      'Cell changed (Poverty · Medan · Poverty): “7.51” → “7.54”',
      'Table added: “Rain: City; Rain”',
    ])
    const exported = csv('City,Poverty', 'Medan,7.5', 'Solo,4.5')
    expect(await told(workbook(sheet('Poverty', 7.51)), exported)).toEqual([])
  })

  test('a table that another format has as lines of text is no difference', async () => {
    const table = md(`${TERMS[0]}\n\n| City | Units |\n|-|-|\n| Medan | 900 |\n| Solo | 40 |`)
    const lines = (units) => md(`${TERMS[0]}\n\nCity Units\n\nMedan 900\n\nSolo ${units}`)

    expect(await told(table, lines(40))).toEqual([])
    expect(await told(table, lines(41))).toContain('Text added: “Solo 41”')
  })

  test('packed rows are compared, up to a limit that is stated', async () => {
    const [older, newer] = await Promise.all([csv(...SALES), csv(...SALES.with(3, 'Solo,41,9.5'))])
    const pack = (document, more) => ({
      ...document,
      blocks: document.blocks.map((one) => (one.table ? { ...packed(one), ...more } : one)),
    })
    const huge = pack(newer, { packed: { rowCount: 400_000, data: '' } })

    expect(await told(older, pack(newer))).toEqual(['Cell changed (Solo · Units): “40” → “41”'])
    await expect(compared(older, huge)).rejects.toThrow('the limit is 1,000,000 cells')
  })
})

test.each([
  ['en', 'Units in Medan rose from 1,500 to 1,700.', 'Units in Medan rose from 1,500 to 1,800.'],
  [
    'id',
    'Units Medan naik dari 1.500 menjadi 1.700.',
    'Units Medan naik dari 1.500 menjadi 1.800.',
  ],
])('a claim in %s is checked against both sides', async (language, right, wrong) => {
  const versions = await Promise.all(
    [1500, 1700].map((units) =>
      read(`${units > 1500 ? 'b' : 'a'}.csv`, `City,Units\nMedan,${units}\nSolo,1800`),
    ),
  )
  const [{ shown }] = (await compareDocuments(versions)).found
  const excerpts = versions.flatMap((one, side) => excerptsOf(one, shown[side], 2))
  const passages = new Map(excerpts.map((one, at) => [`p${at}`, { ...one, id: `p${at}` }]))
  const statuses = (text) =>
    figuresOfFact({ text, cites: ['p0', 'p1'] }, { language, passages, askerWords: [] }).map(
      ({ status }) => status,
    )

  expect(excerpts.map(({ text }) => text)).toEqual([
    'City: Medan; Units: 1500',
    'City: Medan; Units: 1700',
  ])
  expect(statuses(right)).toEqual(['matched', 'matched'])
  expect(statuses(wrong)).toContain('refused')
})

test('texts that change headings are each told with both, and a renamed heading moves none', async () => {
  const duties = (seller, buyer, name = 'Buyer') =>
    md(`# Seller\n\n${seller}\n\n# ${name}\n\n${buyer}\n\n${TERMS[3]}`)
  const older = duties('Pays insurance.', 'Pays duty.')

  expect(await told(older, duties('Pays duty.', 'Pays insurance.'))).toEqual([
    'Text moved (Buyer → Seller): “Pays duty.”',
    'Text moved (Seller → Buyer): “Pays insurance.”',
  ])
  expect(await told(older, duties('Pays insurance. Pays duty.', ''))).toEqual([
    'Text moved (Buyer → Seller): “Pays duty.”',
  ])
  expect(await told(older, duties('Pays insurance.', 'Pays duty.', 'Client'))).toEqual([
    'Text changed: “Buyer” → “Client”',
  ])
})

test('a Word file’s headers and footers, and where links lead, are compared and not searched', async () => {
  async function offer(days, link) {
    const anchor = new ExternalHyperlink({ link, children: [new TextRun('prices')] })
    const section = {
      headers: { default: new Header({ children: [new Paragraph(`Valid for ${days} days`)] }) },
      footers: { default: new Footer({ children: [new Paragraph('Acme Ltd')] }) },
      children: [new Paragraph({ children: [new TextRun('Please see our list of '), anchor] })],
    }
    return readOne('a.docx', await Packer.toBuffer(new Docx({ sections: [section] })))
  }
  const older = await offer(30, 'https://a.example/v1')
  const link = 'Link changed (prices): “https://a.example/v1” → “https://a.example/v2”'

  expect(older.texts).toEqual(['Please see our list of prices'])
  expect(await told(older.document, (await offer(7, 'https://a.example/v2')).document)).toEqual([
    'Header or footer changed: “Valid for 30 days” → “Valid for 7 days”',
    link,
  ])
  expect(
    await told(older.document, md('Please see our list of [prices](https://a.example/v2)')),
  ).toEqual([link])
})

test('a cell that is written the same and read differently shows both values', async () => {
  expect(
    await told(csv('K,V', 'A,"1,250"', 'B,12.5', 'C,7'), csv('K;V', 'A;1,250', 'B;12,5', 'C;7')),
  ).toEqual(['Cell changed (A · V): “1,250” (= 1250) → “1,250” (= 1.25)'])
})

describe('every planted change is found, and nothing else', () => {
  const RUNS = { seed: 18, numRuns: 60 }
  const word = (n) => `k${n.toString(26).replace(/\d/g, (digit) => 'qrstuvwxyz'[digit])}an`
  const plans = (...kinds) =>
    fc.array(fc.constantFrom('keep', 'keep', ...kinds), { minLength: 6, maxLength: 30 })
  const outcomeOf = async (older, newer) =>
    (await compared(older, newer)).found.map(({ type, was, now }) => [type, was, now]).sort()

  test('in prose that is broken into other paragraphs', async () => {
    const sentence = (n, days = 10) =>
      `The ${[0, 1, 2, 3, 4].map((at) => word(n * 5 + at)).join(' ')} lasts ${days} days.`
    const breaks = fc.uniqueArray(fc.nat(500), { maxLength: 12 })
    const property = fc.asyncProperty(
      plans('changed', 'added', 'removed', 'moved'),
      breaks,
      async (plan, cuts) => {
        const [older, newer, planted, last] = [[], [], [], []]
        plan.forEach((type, n) => {
          const was = type === 'added' ? '' : sentence(n)
          const now = type === 'removed' ? '' : sentence(n, type === 'changed' ? 20 : 10)
          const isMoved = type === 'moved' && last.length === 0
          const kept = [sentence(100 + n), sentence(200 + n)]
          older.push(was, ...kept)
          newer.push(isMoved ? '' : now, ...kept)
          if (isMoved) last.push(now)
          if (isMoved || !['keep', 'moved'].includes(type)) planted.push([type, was, now])
        })
        const whole = planted.flatMap(([type, , now]) => (type === 'changed' ? [] : now))
        let position = 0
        const broken = [...newer, ...last]
          .filter(Boolean)
          .map((text) =>
            whole.includes(text)
              ? text
              : text.replace(/ /g, () => (cuts.includes(position++) ? '\n\n' : ' ')),
          )

        expect(
          await outcomeOf(md(older.filter(Boolean).join('\n\n')), md(broken.join(' '))),
        ).toEqual(planted.sort())
      },
    )
    await fc.assert(property, RUNS)
  })

  test('in a table that is sorted another way, with its columns swapped', async () => {
    const property = fc.asyncProperty(
      plans('cell', 'label', 'added', 'removed'),
      fc.nat(),
      async (plan, salt) => {
        const [older, newer, planted] = [[], [], []]
        const kinds = ['keep', 'keep', ...plan]
        kinds.forEach((kind, n) => {
          const row = [word(Math.floor(n / 2) % 4), word(50 + n), 100 + n, 300 + n]
          const edited =
            { cell: row.with(2, 700 + n), label: row.with(1, word(900 + n)) }[kind] ?? row
          if (kind !== 'added') older.push(row)
          if (kind !== 'removed') newer.push(edited)
          const [group, name, units, price] = row
          const lead = `Group: ${group}; Name: ${name}`
          if (kind === 'cell') planted.push(['changed', String(units), String(edited[2])])
          if (kind === 'label') planted.push(['changed', name, edited[1]])
          if (kind === 'added')
            planted.push([kind, '', `${lead}; Price: ${price}; Units: ${units}`])
          if (kind === 'removed')
            planted.push([kind, `${lead}; Units: ${units}; Price: ${price}`, ''])
        })
        const rank = (row) => (row[3] * (salt % 96 || 5)) % 97
        const sorted = newer
          .toSorted((a, b) => rank(a) - rank(b))
          .map(([a, b, c, d]) => [a, b, d, c])

        expect(
          await outcomeOf(
            csv('Group,Name,Units,Price', ...older),
            csv('Group,Name,Price,Units', ...sorted),
          ),
        ).toEqual(planted.sort())
      },
    )
    await fc.assert(property, RUNS)
  })
})

test('a bare 0.2 among percentages is not taken for 0.2%', async () => {
  const shares = (last) => csv('Port,Share', 'Ambon,45%', 'Bitung,35%', `Aru,${last}`)

  expect(await told(shares('0.2%'), shares('0.2'))).toEqual([
    expect.stringContaining('“0.2%” → “0.2”'),
  ])
  expect(await told(shares('0.20'), shares('0.2'))).toEqual([])
  expect(await told(shares('20%'), shares('20'))).toEqual([])
})
