import { XMLValidator } from 'fast-xml-parser'
import { strFromU8, unzipSync } from 'fflate'
import { readXlsx } from 'hucre/xlsx'
import { format } from 'numfmt'
import { beforeAll, describe, expect, test } from 'vitest'
import { attributeOf, parseXml, tagsIn } from '../../../src/documents/readers/dom.ts'
import { relationsOf } from '../../../src/documents/readers/office.ts'
import { readPptx } from '../../../src/documents/readers/pptx.ts'
import { linesOf } from '../../../src/report/draft.ts'
import { DECKS, deckFor, heading, told } from '../../support/decks.ts'
import { fact, reportOf, sampleReport } from '../../support/outcomes.ts'

type Deck = Awaited<ReturnType<typeof deckFor>>

let english: Deck
let indonesian: Deck
let hostile: Deck

beforeAll(async () => {
  english = await deckFor(DECKS.english())
  indonesian = await deckFor(DECKS.indonesian())
  hostile = await deckFor(DECKS.hostile())
})

const rowsOf = async (workbook: Uint8Array) => (await readXlsx(workbook)).sheets[0].rows
const labelFormats = (chart: string): string[] =>
  tagsIn(parseXml(chart), 'dLbl').map((label) =>
    attributeOf(tagsIn(label, 'numFmt')[0], 'formatcode'),
  )

describe('what a deck says', () => {
  test('each slide has its own message for a title, and the sources come last', () => {
    expect(english.slides.map(({ section, title }) => [section, title])).toEqual([
      ['', 'Electric cars in Indonesia: is it time to enter?'],
      [
        'Summary',
        'Battery cars took 5% of Indonesia’s car market in 2024, three times their share of 2023 [1]',
      ],
      ['', 'Sales have grown every year, and fastest since the tax cut'],
      [
        'Sales have grown every year, and fastest since the tax cut',
        'Demand is still concentrated in Greater Jakarta, which registers 71% of new battery cars [2]',
      ],
      ['', 'Two brands hold two thirds of the market'],
      ['Two brands hold two thirds of the market', 'Only the largest makers earn a profit [4]'],
      ['', 'Charging is the brake on growth outside Java'],
      ['', 'Three rules change in 2026'],
      ['', 'Enter through Jakarta’s fleets, and wait on the rest'],
      ['', 'Where sources disagree'],
      ['', 'Gaps and notes'],
      ['', 'Sources'],
    ])
  })

  test('every claim is on a slide, with its passages in that slide’s notes', () => {
    const { report } = DECKS.indonesian()
    const claims = linesOf(report).filter(({ citations, cells }) => citations.length > 0 && !cells)

    expect(claims).toHaveLength(27)
    for (const { text, citations } of claims) {
      const slide = indonesian.slides.find(({ title, body }) =>
        [title, ...body].some((shown) => shown.includes(text.slice(0, -1))),
      )
      expect(slide?.notes.join('\n'), text).toContain(citations[0].quote)
    }
  })

  test('the footer names a slide’s sources with their places, and the notes give them in full', () => {
    const [, summary, sales] = english.slides

    expect(sales.footer).toBe(
      'Figures on which sources disagree are left out. Sources: [1] Asosiasi Dealer, Wholesales by brand, sheet “Sales”; [2] Lembaga Kajian Transportasi, Electric vehicle outlook 2025, p. 14',
    )
    expect(summary.notes.slice(-2)).toEqual([
      '[2] Electric vehicle outlook 2025 · Lembaga Kajian Transportasi · Nov 2024 · reports/outlook.pdf · p. 14',
      '[3] Chargers by province · 3 Feb 2025 · https://energi.example.org/spklu?tahun=2024&urut=provinsi',
    ])
  })

  test('an estimate is marked, and its working and its assumption are in the notes', () => {
    const { body, notes } = english.slides[2]

    expect(body[2]).toMatch(/^Estimate: At the present pace/)
    expect(notes).toEqual(
      expect.arrayContaining(['Working: 43,188 × 1.5 = 64,782', '1.5: growth (assumed)']),
    )
  })

  test('a query is in the notes and not on the slide, whose footer names each table that it read', async () => {
    const line = fact('Rata-rata harganya Rp 412 juta.')
    const sql = 'SELECT avg(harga) FROM jual JOIN model USING (id)'
    const tables = [
      { name: 'jual', rows: 90, source: 1 },
      { name: 'model', rows: 9, source: 2, page: 7 },
    ]
    line.citations[0].query = { sql, dataHash: 'abc', tables, rowCount: 1, rowsShown: 1 }

    const { slides } = await deckFor(
      told(reportOf({ answer: [line], sources: sampleReport().sources })),
    )

    expect(slides[1].body).toEqual(['Rata-rata harganya Rp 412 juta. [1][2]'])
    expect(slides[1].footer).toMatch(/\[1\] Asosiasi.*\[2\] Prospek kendaraan listrik, hlm\. 7$/)
    expect(slides[1].notes.join()).toContain(sql)
  })

  test('recommendations are numbered, under one label', () => {
    const { body, xml } = english.slides[8]

    expect(body.filter((text) => text.includes('Riset’s view'))).toEqual(['Riset’s view:'])
    expect(xml.match(/<a:buAutoNum [^>]*startAt="1"/g)).toHaveLength(4)
  })

  test('views that run on to another slide are labelled there too, and are never its title', async () => {
    const body = Array.from({ length: 9 }, (_, n) => fact(`Saran ${n}.`, 1, { kind: 'judgement' }))
    const sections = [{ heading: heading('Saran'), body, table: undefined }]

    const { slides } = await deckFor(told(reportOf({ sections })))

    expect(slides.slice(1, 3).map(({ title, body }) => [title, body[0]])).toEqual([
      ['Saran (1/2)', 'Pandangan Riset:'],
      ['Saran (2/2)', 'Pandangan Riset:'],
    ])
  })

  test('a contradicted claim is never a title, and its list counts on across slides', async () => {
    const [, , first, second] = (await deckFor(DECKS.check())).slides

    expect([first.title, second.title]).toEqual(['Dibantah (1/2)', 'Dibantah (2/2)'])
    expect(second.xml).toContain(`startAt="${first.body.length + 1}"`)
  })

  test('bare quotes open with their caveat, and one too long for a slide is whole in the notes', async () => {
    const [, first, second] = (await deckFor(DECKS.quotes())).slides

    expect(first.body[0]).toMatch(/^Hanya kutipan/)
    expect(second.body).toEqual([expect.stringMatching(/^“Awal kutipan.*…\[1\]$/)])
    expect(second.footer).toContain('lengkap di catatan')
    expect(second.notes[0]).toMatch(/^Awal kutipan.{4000,}Akhir kutipan/)
  })

  test('a run without a report says why', async () => {
    const { slides } = await deckFor(DECKS.nothing())

    expect(slides).toHaveLength(2)
    expect(slides[1].body[0]).toContain('tidak menemukan bukti')
  })

  test('Riset can read its own deck', () => {
    const { blocks, title } = readPptx(english.bytes)

    expect(title).toBe('Electric cars in Indonesia: is it time to enter?')
    expect(blocks.map(({ text }) => text).join('\n')).toMatch(/Bayu Motor.*13,117/)
  })
})

describe('charts and tables', () => {
  test('a chart’s workbook keeps a zero, and leaves a period without a figure empty', async () => {
    const { workbook, chart, xml } = english.slides[2]

    expect(await rowsOf(workbook)).toEqual([
      ['cars', 'Indonesia'],
      ['2019', 0],
      ['2020', 125],
      ['2021', 687],
      ['2022', null],
      ['2023', 17_051],
      ['2024', 43_188],
    ])
    expect(chart).toContain('<c:f>Data!$B$2:$B$7</c:f>')
    expect(chart).toContain('<c:v>687</c:v></c:pt><c:pt idx="4"><c:v>17051</c:v>')
    expect(chart).toMatch(/<c:min val="0"\/>.*<c:dispBlanksAs val="gap"\/>/)
    expect(xml).toContain('descr="Line chart. Battery car sales: Indonesia, 2019 – 2024 (cars).')
  })

  test('a label has its qualifier in the report’s language, until its value is edited', async () => {
    const { workbook, chart } = indonesian.slides[5]
    const [header, ...rows] = await rowsOf(workbook)
    const formats = labelFormats(chart)

    expect(header).toEqual(['Rp (triliun)', 'laba bersih'])
    expect(rows.map(([, value]) => value)).toEqual([1.54, 0.92, 0.11, -0.38])
    expect(rows.map(([, value], at) => format(formats[at], value).replace(/\s/g, ' '))).toEqual([
      '1,54 triliun',
      '≈ 920 miliar',
      '110 miliar',
      '-380 miliar',
    ])
    expect([format(formats[1], -2), format(formats[3], 3)]).toEqual(['-2', '3'])
  })

  test('a chart that no section names stands beside the claim that gives its figures', async () => {
    const outcome = DECKS.english()
    for (const section of outcome.report.sections) section.charts = undefined

    const { slides } = await deckFor(outcome)

    expect(slides.map(({ chart }) => chart)).toEqual(english.slides.map(({ chart }) => chart))
  })

  test('a table is native, with a header row and its figures flush right', () => {
    const { rows, xml } = english.slides[4]
    const [, first] = tagsIn(parseXml(xml), 'tr')

    expect(rows.slice(0, 2)).toEqual([
      ['Brand', 'Units, 2024', 'Share', 'Assembled in'],
      ['Arunika', '15,429', '36%', 'Subang'],
    ])
    expect(tagsIn(first, 'pPr').map((one) => attributeOf(one, 'algn'))).toEqual([
      'l',
      'r',
      'r',
      'l',
    ])
    expect(xml).toContain('<a:tblPr firstRow="1"/>')
  })

  test('a table from several sources keeps a mark in each cell', async () => {
    const report = sampleReport()
    report.sections[0].table.rows[1].citations[0].source = 2

    const { slides } = await deckFor(told(report))

    expect(slides.flatMap(({ rows }) => rows.slice(1).map(([, units]) => units))).toEqual([
      '15.429 [1]',
      '13.117 [2]',
    ])
  })
})

describe('the file', () => {
  test('outside text stays text, on slides, in charts and in their workbooks', async () => {
    const text = '=SUM(A1) <b>&amp; "$&" </a:t> lang="en-US"'
    const { title, workbook } = hostile.slides[1]
    const sheet = strFromU8(unzipSync(workbook)['xl/worksheets/sheet1.xml'])

    expect(title).toBe(`${text} [1]`)
    expect((await rowsOf(workbook))[0][1]).toBe(text)
    expect(sheet).not.toContain('<f')
    expect(hostile.slides[2].rows[1]).toEqual([text, text])
  })

  test('only a web address becomes a link', () => {
    const links = ({ parts, xml }: Deck): string[] =>
      [...parts.keys()].flatMap(
        (path) =>
          xml(path)
            .match(/[^"]*(?=" TargetMode="External")/g)
            ?.filter(Boolean) ?? [],
      )

    expect(links(hostile)).toEqual([])
    expect(links(english)).toContain(
      'https://energi.example.org/spklu?tahun=2024&amp;urut=provinsi',
    )
  })

  test('every part is well-formed, is listed, and refers only to parts that exist', () => {
    for (const { parts, xml } of [english, hostile]) {
      const listed = [...xml('[Content_Types].xml').matchAll(/PartName="\/([^"]+)"/g)].map(
        ([, path]) => path,
      )
      const paths = [...parts.keys()]

      expect(listed.sort()).toEqual(
        paths.filter((path) => !/\.rels$|\.xlsx$|^\[/.test(path)).sort(),
      )
      for (const path of paths.filter((one) => !one.endsWith('.xlsx'))) {
        const inside = relationsOf(parts, path).filter(({ type }) => type !== 'hyperlink')
        expect(XMLValidator.validate(xml(path)), path).toBe(true)
        expect(xml(path), path).not.toMatch(
          /(?![\t\n\r])[\p{Cc}\ufffd\uffff]|NaN|undefined|Infinity/u,
        )
        expect(paths).toEqual(expect.arrayContaining(inside.map((one) => one.path)))
      }
    }
  })

  test('it has none of the faults for which PowerPoint offers a repair', () => {
    const { slides, xml } = english

    for (const slide of [...slides, ...hostile.slides]) {
      const ids = slide.xml.match(/<p:cNvPr id="\d+"/g)
      expect(new Set(ids).size).toBe(ids.length)
      expect(slide.xml).not.toMatch(/(?<!<a:p>)<a:pPr/)
    }
    expect(xml('ppt/presentation.xml')).toContain('</p:notesMasterIdLst><p:sldIdLst>')
    expect(xml('ppt/notesMasters/_rels/notesMaster1.xml.rels')).toContain('theme2.xml')
  })

  test('slides take their places and colours from a master, and are numbered and in their language', () => {
    const { slides, xml } = indonesian
    const roles = (part: string): string[] =>
      tagsIn(parseXml(part), 'ph').map((one) =>
        `${attributeOf(one, 'type')} ${attributeOf(one, 'idx') ?? ''}`.trim(),
      )

    expect(xml('ppt/presentation.xml')).toContain('<p:sldSz cx="12192000" cy="6858000"/>')
    expect(roles(xml('ppt/slideMasters/slideMaster1.xml'))).toEqual(['title', 'body 1', 'sldNum 4'])
    expect(xml('ppt/theme/theme1.xml')).toContain('<a:accent1><a:srgbClr val="1f5f99"/>')
    expect(roles(slides[7].xml)).toEqual(['title', 'body 101', 'body 103', 'sldNum 4'])
    expect(slides[7].xml).not.toMatch(/<p:spPr><a:xfrm>|srgbClr|Autofit/)
    for (const slide of slides) {
      expect(roles(slide.layout)).toEqual(expect.arrayContaining(roles(slide.xml)))
      expect(new Set(slide.xml.match(/ lang="[^"]*"/g))).toEqual(new Set([' lang="id-ID"']))
    }
  })
})
