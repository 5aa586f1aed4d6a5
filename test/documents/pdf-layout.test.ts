import { degrees, PDFDocument, type PDFPage, PDFString, StandardFonts } from 'pdf-lib'
import { expect, test } from 'vitest'
import { type Content, textOf } from '../../src/documents/document.ts'
import { outlineOf } from '../../src/documents/outline.ts'
import { readContent } from '../../src/documents/readers/read.ts'
import { type Cell, cellsOf } from '../../src/report/tables/cell.ts'

interface Drawn {
  text: string
  /** From the top. */
  y: number
  x: number
  /** The share of its width that lies left of `x`. */
  anchor?: number
  size?: number
  isBold?: boolean
  angle?: number
}

const left = (text: string, y: number, x = 50): Drawn => ({ text, y, x })
const centred = (text: string, y: number, x: number): Drawn => ({ text, y, x, anchor: 0.5 })
const bold = (text: string, y: number, size = 10): Drawn => ({ text, y, x: 50, size, isBold: true })

/** A label, and figures that end at 300, 380, 460 and 540. */
function row(y: number, label: string, ...figures: string[]): Drawn[] {
  const cells = figures.map((text, at) => ({ text, y, x: 300 + at * 80, anchor: 1 }))
  return [left(label, y), ...cells].filter(({ text }) => text)
}

async function read(
  pages: Drawn[][],
  change?: (pdf: PDFDocument, page: PDFPage) => void,
  isSideways = false,
): Promise<Content> {
  const pdf = await PDFDocument.create({ updateMetadata: false })
  const plain = await pdf.embedFont(StandardFonts.Helvetica)
  const heavy = await pdf.embedFont(StandardFonts.HelveticaBold)
  for (const texts of pages) {
    const page = pdf.addPage([600, 800])
    for (const { text, y, x, anchor = 0, size = 10, isBold, angle = 0 } of texts) {
      const font = isBold ? heavy : plain
      const start = x - font.widthOfTextAtSize(text, size) * anchor
      const place = isSideways
        ? { x: 50 + y, y: start, rotate: degrees(90) }
        : { x: start, y: 750 - y, rotate: degrees(angle) }
      page.drawText(text, { ...place, size, font })
    }
  }
  change?.(pdf, pdf.getPage(0))
  return readContent({ bytes: await pdf.save(), name: 'a.pdf' })
}

const linesIn = ({ blocks }: Content): string[] => blocks.flatMap((one) => textOf(one).split('\n'))
const cellsIn = ({ blocks }: Content): Cell[] =>
  blocks.flatMap((block) => (block.kind === 'table' ? cellsOf(block.table) : []))

const STATEMENT = [
  centred('STATEMENT OF INCOME', 0, 300),
  centred('(In millions)', 12, 300),
  ...row(40, '', '2023', '2024'),
  ...row(54, 'Fares', '1,410', '1,520'),
  left('$', 54, 245),
  left('$', 54, 325),
  ...row(68, 'Refunds', '(20', '—'),
  left(')', 68, 311),
  ...row(82, `Fuel ${'.'.repeat(60)}`, '730', '815'),
]

test.each([
  ['row by row', STATEMENT, false],
  ['column by column', STATEMENT.toSorted((one, other) => other.x - one.x), false],
  ['sideways', STATEMENT, true],
])('a statement drawn %s keeps its years, signs and scale', async (_, page, isSideways) => {
  const content = await read([page], undefined, isSideways)
  expect(linesIn(content)).toEqual([
    'STATEMENT OF INCOME',
    '(In millions)',
    'Fares; 2023: $1,410; 2024: $1,520',
    'Refunds; 2023: (20); 2024: —',
    'Fuel; 2023: 730; 2024: 815',
  ])
  const refunds = { label: 'Refunds', period: '2023', value: -20, currency: 'USD', scale: 1e6 }
  expect(cellsIn(content)[2]).toMatchObject(refunds)
})

test('a heading goes to the columns that it is centred over', async () => {
  const content = await read([
    [
      centred('Quarter to June 30,', 0, 328),
      centred('Half year to June 30,', 0, 488),
      ...row(14, '', '2024', '2023', '2024', '2023'),
      ...row(28, 'Fares', '410', '390', '800', '770'),
    ],
  ])
  expect(cellsIn(content).map(({ heading }) => heading)).toEqual([
    'Quarter to June 30, 2024',
    'Quarter to June 30, 2023',
    'Half year to June 30, 2024',
    'Half year to June 30, 2023',
  ])
})

test('a wrapped heading stays in its column, and an empty column keeps its own', async () => {
  const content = await read([
    [
      ...row(0, '', '', 'Night'),
      ...row(11, 'Route', 'Buses', 'trains', 'Ferries', 'Total'),
      ...row(25, 'North', '12', '3', '', '15'),
      ...row(39, 'South', '20', '4', '', '24'),
    ],
  ])
  expect(linesIn(content)[0]).toBe('Route: North; Buses: 12; Night trains: 3; Total: 15')
})

test('labels that wrap are whole, and a line with no figures is a section', async () => {
  const content = await read([
    [
      ...row(0, '', '2024', '2023'),
      left('Assets:', 14),
      left('Vehicles held for', 28),
      ...row(42, 'hire', '5', '6'),
      ...row(56, 'Depots and', '7', '8'),
      left('yards', 70),
      centred('LIABILITIES', 90, 215),
      ...row(104, 'Loans', '9', '10'),
    ],
  ])
  const latest = cellsIn(content).filter(({ period }) => period === '2024')
  expect(latest.map(({ section, label }) => [section, label])).toEqual([
    ['Assets', 'Vehicles held for hire'],
    ['Assets', 'Depots and yards'],
    ['LIABILITIES', 'Loans'],
  ])
})

test('a table in two languages keeps its caption, and the labels around its figures', async () => {
  const content = await read([
    [
      ...[
        left('Tabel', 0),
        left('2.1', 6, 95),
        left('Panen (ribu ton)', 0, 130),
        left('Table', 12),
      ],
      ...row(40, 'Tanaman', '2023', '2024'),
      ...row(54, '(1)', '(2)', '(3)'),
      ...[left('Padi', 70), left('Rice', 82), ...row(76, '', '1.204,5', '1.310,2')],
      ...[left('Jagung', 100), left('Maize', 112), ...row(106, '', '- 88,1', '91,4')],
    ],
  ])
  expect(linesIn(content)).toEqual([
    'Tabel 2.1 Panen (ribu ton)',
    'Tanaman: Padi Rice; 2023: 1.204,5; 2024: 1.310,2',
    'Tanaman: Jagung Maize; 2023: -88,1; 2024: 91,4',
  ])
  expect(cellsIn(content)[0]).toMatchObject({ value: 1204.5, scale: 1000, unit: 'ton' })
})

test.each<[string, Drawn[]]>([
  ['between the lines of its title', [left('$ in millions', 14), bold('At year end', 34)]],
  ['below its headings', [left('In millions', 72)]],
  ['in its corner', [left('At year end (in millions)', 60)]],
])('a unit %s reaches a table', async (_, lines) => {
  const table = [...row(60, '', '2023', '2024'), ...row(84, 'Cash', '1,410', '1,520')]
  const [cell] = cellsIn(await read([[bold('Balance sheet', 0, 14), ...lines, ...table]]))
  expect(cell).toMatchObject({ label: 'Cash', period: '2023', scale: 1e6 })
})

test('a raised note is no row, and rows of years are no headings', async () => {
  const content = await read([
    [
      ...row(0, 'Vessel', 'Built', 'Refitted'),
      ...row(14, 'Heron', '1998', '2011'),
      ...row(28, 'Egret', '2004', '2019'),
      ...row(42, 'Cost', '41', '17'),
      { ...left('(1)', 37, 382), size: 6 },
    ],
  ])
  expect(linesIn(content)).toEqual([
    'Vessel: Heron; Built: 1998; Refitted: 2011',
    'Vessel: Egret; Built: 2004; Refitted: 2019',
    'Vessel: Cost; Built: 41; Refitted: 17 (1)',
  ])
})

test('a column that the unit line excepts has no scale', async () => {
  const content = await read([
    [
      left('(In millions, except staff and per share data)', 0),
      ...row(24, '', 'Fares', 'Staff', 'Per share'),
      ...row(38, 'North', '410', '1,200', '1.25'),
    ],
  ])
  expect(cellsIn(content).map(({ scale }) => scale)).toEqual([1e6, undefined, 1])
})

test('a section ends at its net amount, and not at a row that only ends like it', async () => {
  const content = await read([
    [
      ...row(0, '', '2024'),
      left('Flows from investing activities:', 14),
      ...row(28, 'Other investing activities', '5'),
      ...row(42, 'Net cash from investing activities', '6'),
      ...row(56, 'Cash at year end', '7'),
    ],
  ])
  expect(cellsIn(content).map(({ section }) => section !== '')).toEqual([true, true, false])
})

test('a second half has its own years, and the unit of the first', async () => {
  const half = [...row(110, '', '2021', '2022'), ...row(124, 'Fares', '990', '1,200')]
  const cell = cellsIn(await read([[...STATEMENT, ...half]])).at(-1)
  expect(cell).toMatchObject({ value: 1200, period: '2022', scale: 1e6 })
})

test.each([
  ['with', row(0, '', '2023', '2024')],
  ['without', []],
])('a table runs on to the next page %s its headings', async (_, headings) => {
  const next = [...headings, left('Other:', 14), ...row(28, 'Rent', '61', '64')]
  const cell = cellsIn(await read([STATEMENT, next])).at(-1)
  expect(cell).toMatchObject({ section: 'Other', label: 'Rent', period: '2024', scale: 1e6 })
})

test('one line of figures is a row with its scale, and takes no headings from prose', async () => {
  const prose =
    'The fleet grew in 2023 and again in 2024, when the depot by the harbour was opened.'
  const page = [left(prose, 0), left('(In thousands)', 24), ...row(38, 'Fares', '410', '390')]
  const [cell] = cellsIn(await read([page]))
  expect(cell).toMatchObject({ label: 'Fares', heading: '', scale: 1000 })
  expect(cell?.period).toBeUndefined()
})

const PROSE = [
  'The ferries carried more people than',
  'they had in any year before, and the',
  'buses carried about as many as they',
  'did when the old bridge was closed.',
]

test('a table beside a column of prose takes none of it', async () => {
  const table = [
    ['', '2023', '2024'],
    ['Ferries', '41', '52'],
    ['Buses', '70', '71'],
  ].flatMap((cells, line) => cells.map((text, at) => left(text, line * 12, 320 + at * 80)))
  const content = await read([[...PROSE.map((text, at) => left(text, at * 12)), ...table]])
  expect(linesIn(content)).toEqual([
    PROSE.join(' '),
    'Ferries; 2023: 41; 2024: 52',
    'Buses; 2023: 70; 2024: 71',
  ])
})

test('two columns of prose and a table of contents are no tables', async () => {
  const across = PROSE.flatMap((text, at) => [left(text, at * 12), left(text, at * 12, 320)])
  const contents = ['Fleet', 'Fares'].flatMap((title, at) =>
    row(at * 14, `${title} ${'.'.repeat(60)}`, String(at + 3)),
  )
  const { blocks } = await read([across, contents])
  expect(blocks.map(({ kind }) => kind)).not.toContain('table')
})

test.each([
  ['each letter', [...'Fares 1,250'].map((text, at) => left(text, 0, 50 + at * 5.6))],
  ['the whole line', [left('Fares 1,250', 0)]],
])('text is read once where %s is drawn twice', async (_, once) => {
  const twice = once.flatMap((drawn) => [drawn, { ...drawn, x: drawn.x + 0.3 }])
  const [expected] = linesIn(await read([[...once, left('It rose.', 30)]]))
  expect(expected?.replaceAll(' ', '')).toBe('Fares1,250')
  expect(linesIn(await read([[...twice, left('It rose.', 30)]]))[0]).toBe(expected)
})

test.each<[string, (page: number) => Drawn]>([
  ['slanted', () => ({ ...left('https://ferry.example', 300, 150), size: 24, angle: 45 })],
  ['anywhere', (page) => left('www.ferry.example', 200 + page * 70)],
  ['in words', () => left('Harbour Street 4, Port Town', 300)],
])('a stamp on every page is left out: %s', async (_, stamp) => {
  const texts = ['One.', 'Two.', 'Three.']
  const pages = texts.map((text, page) => [left(text, 0), stamp(page), left(`${text}!`, 600)])
  expect(linesIn(await read(pages))).toEqual(texts.flatMap((text) => [text, `${text}!`]))
})

test('a long table keeps the headings and the unit that each page repeats', async () => {
  const pages = [1, 2, 3, 4].map((page) => [
    left('(In millions)', 0),
    ...row(14, '', '2023', '2024'),
    ...row(28, `Route ${page}`, '10', '20'),
    ...row(42, 'Spare', '0', '0'),
  ])
  const cells = cellsIn(await read(pages))
  expect(cells).toHaveLength(16)
  expect(cells.at(-1)).toMatchObject({ period: '2024', scale: 1e6 })
})

test('the values of a form stand beside their labels', async () => {
  const labels = [left('Sum asked:', 0), left('Town', 40), left('Urgent', 100, 70)]
  const content = await read([labels], (pdf, page) => {
    const form = pdf.getForm()
    const fill = (text: string, x: number, y: number): void => {
      const field = form.createTextField(text.slice(0, 3))
      field.setText(text)
      field.addToPage(page, { x, y, width: 150, height: 16 })
    }
    fill('EUR 7,300', 200, 745)
    fill('Ambon', 50, 688)
    const box = form.createCheckBox('urgent')
    box.addToPage(page, { x: 50, y: 648, width: 12, height: 12 })
    box.check()
  })
  expect(linesIn(content)).toEqual(['Sum asked: EUR 7,300', 'Town: Ambon', '[x] Urgent'])
})

test('a title that is only a number is no title', async () => {
  const content = await read([STATEMENT], (pdf) => pdf.setTitle('0000123456-24-000007'))
  expect(content.title).toBeFalsy()
})

test('bookmarks are kept with their pages, but for one that leads nowhere', async () => {
  const { bookmarks } = await read([[left('One.', 0)], [left('Two.', 0)]], (pdf) => {
    const { context } = pdf
    const mark = (title: string, page: number, links = {}) => {
      const Dest = [pdf.getPages()[page]?.ref ?? context.nextRef(), 'Fit']
      return context.register(context.obj({ Title: PDFString.of(title), Dest, ...links }))
    }
    const First = mark('Fleet', 0, { First: mark('Ferries', 1), Next: mark('Gone', 5) })
    pdf.catalog.set(context.obj('Outlines'), context.register(context.obj({ First })))
  })
  expect(bookmarks).toEqual([
    { title: 'Fleet', level: 1, page: 1 },
    { title: 'Ferries', level: 2, page: 2 },
  ])
})

test('type gives headings their levels, and a running head is none', async () => {
  const pages = ['Fleet', 'Fares', 'Staff'].map((title, page) => [
    bold('Back to contents', 0),
    bold(title, 40 + page * 9, 16),
    bold(`${title} in brief`, 90),
    ...PROSE.map((text, at) => left(`${text} ${title.toLowerCase()}`, 102 + at * 12)),
  ])
  const outline = outlineOf(await read(pages)).map(({ level, title }) => `${level} ${title}`)
  expect(outline.slice(0, 3)).toEqual(['1 Fleet', '2 Fleet in brief', '1 Fares'])
})

test('a column of words within a table does not part it', async () => {
  const lines = [
    ['Hedge', 'Amount', 'Location', 'Amount'],
    ['Forwards', '151', 'Costs', '95'],
    ['Swaps', '18', 'Interest', '12'],
    ['Total', '169', '', '107'],
  ]
  const content = await read([
    lines.flatMap(([label = '', ...cells], n) => row(40 + n * 14, label, ...cells)),
  ])
  expect(linesIn(content)).toContain('Hedge: Swaps; Amount: 18; Location: Interest; Amount: 12')
})

test('two tables side by side keep their own rows and titles', async () => {
  const side = (x: number, title: string, rows: string[][]): Drawn[] => [
    { ...bold(title, 20), x },
    ...rows.flatMap((cells, n) =>
      cells.map((text, at) => ({
        text,
        y: 40 + n * 15,
        x: at ? x + 90 + at * 60 : x,
        anchor: at ? 1 : 0,
      })),
    ),
  ]
  const content = await read([
    [
      ...side(50, 'Fares (USD million)', [
        ['Port', '2024', '2023'],
        ['Ambon', '455', '410'],
        ['Bitung', '317', '290'],
        ['Aru', '62', '58'],
      ]),
      ...side(330, 'Cargo (tonnes)', [
        ['Goods', '2024', '2023'],
        ['Rice', '950', '900'],
        ['Maize', '840', '790'],
      ]),
    ],
  ])
  expect(
    cellsIn(content)
      .filter(({ period }) => period === '2024')
      .map(({ label, value, currency, unit }) => `${label} ${value} ${currency ?? unit}`),
  ).toEqual([
    'Ambon 455 USD',
    'Bitung 317 USD',
    'Aru 62 USD',
    'Rice 950 tonnes',
    'Maize 840 tonnes',
  ])
})
