import { createRequire } from 'node:module'
import type pptxgenjs from 'pptxgenjs'
import type { Messages } from '../../../i18n/en.ts'
import { messages } from '../../../i18n/messages.ts'
import { legalInXml } from '../../../lib/text.ts'
import type { ReportDocument, Span } from '../../../report/document/document.ts'
import { isWebAddress } from '../../../report/links.ts'
import { altTextOf } from '../chart/labels.ts'
import { COLOUR } from '../pages/layout.ts'
import { type ChartFiles, chartFiles } from './chart.ts'
import { deckOf } from './deck.ts'
import { FONT, LAYOUT_ORDER, PLACEHOLDERS } from './master.ts'
import { mended } from './mend.ts'
import { ABOVE_TABLE } from './paging.ts'
import {
  BODY,
  type Box,
  INDENT,
  indentOf,
  type Paragraph,
  type Slide,
  type SlideTable,
  sizeOf,
} from './slide.ts'

type Library = typeof pptxgenjs.default
type Sheet = pptxgenjs.default.Slide
type Run = pptxgenjs.default.TextProps
type RunOptions = pptxgenjs.default.TextPropsOptions

// Its ES module is in a package that does not declare itself one.
const PptxGenJS: Library = createRequire(import.meta.url)('pptxgenjs')

const POINTS_IN_AN_INCH = 72
/** PowerPoint offers to repair a file with a longer address. */
const MAX_LINK_CHARACTERS = 2000

export async function toPptx(document: ReportDocument): Promise<Uint8Array> {
  const words = messages[document.language]
  const presentation = presentationFor(document)
  const charts = new Map<number, ChartFiles>()
  for (const [at, slide] of deckOf(document).entries()) {
    write(slide, presentation.addSlide({ masterName: slide.layout }), words)
    if (slide.figure?.type === 'chart') charts.set(at, await chartFiles(slide.figure, words))
  }
  const file = (await presentation.write({ outputType: 'uint8array' })) as Uint8Array
  return mended(file, charts, words.locale)
}

function presentationFor({ title }: ReportDocument): InstanceType<Library> {
  const presentation = Object.assign(new PptxGenJS(), {
    layout: 'LAYOUT_WIDE',
    title: legalInXml(title),
    subject: '',
    author: 'Riset',
    company: '',
    theme: { headFontFace: FONT.text, bodyFontFace: FONT.text },
  })
  // Only their names count. `master.ts` says where they are and how they look.
  const objects = PLACEHOLDERS.map((name) => ({
    placeholder: {
      options: { name, objectName: name, type: name === 'title' ? name : ('body' as const) },
    },
  })) as pptxgenjs.default.SlideMasterProps['objects']
  for (const title of LAYOUT_ORDER) {
    const slideNumber = title === 'cover' ? undefined : ({ align: 'right' } as const)
    presentation.defineSlideMaster({ title, objects, slideNumber })
  }
  return presentation
}

function write({ text, figure, notes }: Slide, sheet: Sheet, words: Messages): void {
  for (const placeholder of PLACEHOLDERS) {
    const runs = (text[placeholder] ?? []).flatMap(runsOf)
    const isAboveTable = placeholder === 'body' && figure?.type === 'table'
    const box = isAboveTable && inInches({ ...BODY, height: figure.box.y - BODY.y - ABOVE_TABLE })
    if (runs.length > 0) sheet.addText(runs, { placeholder, ...box })
  }
  if (figure?.type === 'table') writeTable(figure, sheet)
  if (figure?.type === 'chart') {
    // Only its frame is kept. `chart.ts` writes what is in it.
    const altText = legalInXml(altTextOf(figure.chart, words))
    sheet.addChart('bar', [{ name: '', labels: [''], values: [0] }], {
      ...inInches(figure.box),
      altText,
    })
  }
  sheet.addNotes(legalInXml(notes.join('\n')).trim())
}

function writeTable(table: SlideTable & { box: Box }, sheet: Sheet): void {
  const { size, padding, columns, rows, box } = table
  const none = { type: 'none' } as const
  const rule = { type: 'solid', pt: 0.75, color: COLOUR.rule } as const
  const cells = rows.map(({ cells }, n) =>
    cells.map((spans, at): pptxgenjs.default.TableCell => {
      const { left = 0, right = 0, isFlushRight } = columns[at] ?? {}
      const align = isFlushRight ? 'right' : 'left'
      return {
        text: runsOf({ spans, size, isBold: n === 0 }).map((run) => ({
          ...run,
          options: { ...run.options, align },
        })),
        options: {
          align,
          valign: n === 0 ? 'bottom' : 'top',
          fontSize: size,
          margin: [padding, right, padding, left],
          border: [n === 0 ? none : rule, none, rule, none],
          ...(n === 0 && { fill: { color: 'bg2' } }),
        },
      }
    }),
  )
  const colW = columns.map(({ width }) => width / POINTS_IN_AN_INCH)
  const rowH = rows.map(({ height }) => height / POINTS_IN_AN_INCH)
  sheet.addTable(cells, { ...inInches(box), colW, rowH })
}

/** The first run carries its paragraph's properties, and the last one ends it. */
function runsOf(paragraph: Paragraph): Run[] {
  const runs = paragraph.spans
    .filter(({ text }) => text)
    .flatMap((span) =>
      span.text.split('\n').map((text, at) => ({
        text,
        options: { ...styleOf(span, paragraph), softBreakBefore: at > 0 },
      })),
    )
  // LibreOffice gives a line with no text the height of the layout's type.
  const all = runs.length > 0 ? runs : [{ text: '\u00a0', options: { fontSize: paragraph.size } }]
  return all.map(({ text, options }, at) => ({
    text,
    options: {
      ...options,
      ...(at === 0 && { ...bulletOf(paragraph), paraSpaceBefore: paragraph.gap }),
      breakLine: at === all.length - 1,
    },
  }))
}

function styleOf(span: Span, { size, isBold, isCode }: Paragraph): RunOptions {
  const { role, url } = span
  const address = url && isWebAddress(url) ? new URL(url).href : undefined
  const isLinked = address !== undefined && address.length <= MAX_LINK_CHARACTERS
  const isAside = role === 'mark' || role === 'path'
  return {
    fontSize: sizeOf(span, size),
    bold: isBold || span.isBold,
    italic: span.isItalic,
    color: isAside ? 'tx2' : role === 'label' || isLinked ? 'accent1' : undefined,
    ...(isLinked && isAside && { underline: { style: 'none' } }),
    ...(isCode && { fontFace: FONT.code }),
    ...(isLinked && { hyperlink: { url: address } }),
  }
}

function bulletOf(paragraph: Paragraph): RunOptions {
  const { marker } = paragraph
  if (marker === 'dash')
    return { bullet: { characterCode: '2013', indent: INDENT.bullet }, indentLevel: 1 }
  const indent = indentOf(paragraph)
  if (marker === 'bullet') return { bullet: { indent } }
  return marker ? { bullet: { type: 'number', numberStartAt: marker.from, indent } } : {}
}

function inInches({ x, y, width, height }: Box): Record<'x' | 'y' | 'w' | 'h', number> {
  const inches = (points: number): number => points / POINTS_IN_AN_INCH
  return { x: inches(x), y: inches(y), w: inches(width), h: inches(height) }
}
