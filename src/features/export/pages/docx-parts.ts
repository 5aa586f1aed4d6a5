import {
  ExternalHyperlink,
  ImageRun,
  Paragraph,
  type ParagraphChild,
  Tab,
  Table,
  TableBorders,
  TableCell,
  TableRow,
  TextRun,
} from 'docx'
import { legalInXml } from '../../../lib/text.ts'
import {
  type Cell,
  COLOUR,
  type Column,
  type Grid,
  type PagePart,
  type PageSpan,
  type Picture,
  sizeOf,
  TEXT_WIDTH,
} from './layout.ts'

export const STEPS = 'steps'
const PIXELS_IN_A_POINT = 96 / 72
const CELL_PADDING = 5

export function twips(points: number): number {
  return Math.round(points * 20)
}

export function childrenOf(part: PagePart, index: number): (Paragraph | Table)[] {
  switch (part.type) {
    case 'heading':
      return [
        new Paragraph({
          heading: 'Heading1',
          pageBreakBefore: part.startsPage,
          children: runsOf(part.spans),
        }),
      ]
    case 'paragraph':
      return [styled('Normal', part.spans)]
    case 'caption':
      return [styled('Caption', part.spans)]
    case 'quote':
      return [styled('Quote', part.spans)]
    case 'code':
      return [styled('Log', [{ text: part.text }])]
    case 'list': {
      const marker = part.isNumbered
        ? { numbering: { reference: STEPS, level: 0, instance: index } }
        : { bullet: { level: 0 } }
      return part.items.map((item) => new Paragraph({ ...marker, children: runsOf(item) }))
    }
    case 'source': {
      const mark = new TextRun({ children: [part.mark, new Tab()] })
      return [new Paragraph({ style: 'Source', children: [mark, ...runsOf(part.spans)] })]
    }
    case 'picture':
      return [pictureOf(part.picture, index)]
    case 'table':
      // Word joins two tables that have no paragraph between them.
      return [
        tableOf(part, TEXT_WIDTH),
        new Paragraph({ spacing: { after: 0, line: 160, lineRule: 'exact' } }),
      ]
  }
}

export function runsOf(spans: PageSpan[]): ParagraphChild[] {
  return spans.flatMap(({ text, isBold, isItalic, isMarked, isAside, url }): ParagraphChild[] => {
    const style = {
      bold: isBold || isMarked || undefined,
      italics: isItalic,
      ...(isMarked && { shading: { type: 'clear' as const, fill: COLOUR.mark } }),
      ...(isAside && { size: 16, color: COLOUR.muted }),
      ...(url && { color: COLOUR.accent }),
    }
    const children = legalInXml(text)
      .split('\n')
      .map((line, index) => new TextRun({ ...style, text: line, break: Math.min(index, 1) }))
    return url ? [new ExternalHyperlink({ link: new URL(url).href, children })] : children
  })
}

function styled(style: string, spans: PageSpan[]): Paragraph {
  return new Paragraph({ style, children: runsOf(spans) })
}

function pictureOf(picture: Picture, index: number): Paragraph {
  const { width, height } = sizeOf(picture)
  const image = new ImageRun({
    type: 'png',
    data: picture.bytes,
    transformation: { width: width * PIXELS_IN_A_POINT, height: height * PIXELS_IN_A_POINT },
    altText: { name: `chart-${index}`, description: legalInXml(picture.altText) },
  })
  return new Paragraph({ children: [image], spacing: { line: 240, lineRule: 'auto' } })
}

function tableOf({ columns, rows }: Grid, width: number): Table {
  const rule = { style: 'single', size: 4, color: COLOUR.rule } as const
  const rowOf = (row: Cell[], n: number): TableRow =>
    new TableRow({
      tableHeader: n === 0 || undefined,
      children: columns.map((column, index) => cellOf(row[index] ?? [], column, width, n === 0)),
    })
  return new Table({
    layout: 'fixed',
    width: { size: twips(width), type: 'dxa' },
    columnWidths: columns.map(({ share }) => twips(share * width)),
    borders: { ...TableBorders.NONE, insideHorizontal: rule, bottom: rule },
    margins: { left: twips(CELL_PADDING), right: twips(CELL_PADDING) },
    rows: rows.map(rowOf),
  })
}

function cellOf(
  cell: Cell,
  { share, isFlushRight }: Column,
  width: number,
  isHeader: boolean,
): TableCell {
  const paragraphOf = (spans: PageSpan[]): Paragraph =>
    new Paragraph({
      style: 'Cell',
      keepNext: isHeader || undefined,
      alignment: isFlushRight ? 'right' : undefined,
      children: runsOf(isHeader ? spans.map((span) => ({ ...span, isBold: true })) : spans),
    })
  return new TableCell({
    width: { size: twips(share * width), type: 'dxa' },
    shading: isHeader ? { type: 'clear', fill: COLOUR.shade } : undefined,
    children: cell.map((one) =>
      Array.isArray(one) ? paragraphOf(one) : tableOf(one, share * width - 2 * CELL_PADDING),
    ),
  })
}
