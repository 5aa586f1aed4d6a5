import { plainLines } from '../../../lib/text.ts'
import { textOf } from '../../../report/document/document.ts'
import { CODE_FONTS, lettered, TEXT_FONTS } from '../fonts.ts'
import {
  type Cell,
  COLOUR,
  type Grid,
  isShort,
  type PagePart,
  type PageSpan,
  sizeOf,
  TEXT_WIDTH,
} from './layout.ts'
import type { Content } from './pdfmake.ts'

const GAP = 8
const CELL_PADDING = 5
const ROOM_UNDER_HEADING = 64
/** pdfmake drops what does not fit of a row that may not break, so only short rows are kept whole. */
const MAX_WHOLE_ROW_LINES = 24
const TABLE_CHARACTER_WIDTH = 5

const SMALL = { fontSize: 8, color: COLOUR.muted }

const RULED = {
  hLineWidth: (line: number) => (line === 0 ? 0 : 0.5),
  vLineWidth: () => 0,
  hLineColor: COLOUR.rule,
  fillColor: (row: number) => (row === 0 ? COLOUR.shade : null),
  paddingLeft: () => CELL_PADDING,
  paddingRight: () => CELL_PADDING,
  paddingTop: () => 4,
  paddingBottom: () => 1,
}

const BARRED = {
  hLineWidth: () => 0,
  vLineWidth: (line: number) => (line === 0 ? 2 : 0),
  vLineColor: COLOUR.rule,
  paddingLeft: () => GAP,
}

/** A heading or a caption is never the last thing on its page. */
export function contentsOf(parts: PagePart[]): Content[] {
  const contents: Content[] = []
  let leading: Content[] = []
  for (const part of parts) {
    if (part.type === 'caption' || (part.type === 'heading' && !part.startsPage)) {
      leading.push(contentOf(part))
      continue
    }
    if (part.type === 'picture' || (part.type === 'table' && isShort(part)))
      contents.push({ stack: [...leading, contentOf(part)], unbreakable: true })
    else contents.push(...(leading.length > 0 ? [keptWithNext(leading)] : []), contentOf(part))
    leading = []
  }
  return [...contents, ...leading]
}

function contentOf(part: PagePart): Content {
  switch (part.type) {
    case 'heading':
      return {
        text: inlinesOf(part.spans),
        fontSize: 13,
        bold: true,
        color: COLOUR.accent,
        marginTop: 10,
        marginBottom: 4,
        outline: true,
        outlineText: textOf(part.spans),
        ...(part.startsPage && { pageBreak: 'before' }),
      }
    case 'caption':
      return { text: inlinesOf(part.spans), fontSize: 9, color: COLOUR.muted, marginBottom: 2 }
    case 'note':
      return { text: inlinesOf(part.spans), ...SMALL, marginTop: -4, marginBottom: GAP }
    case 'working':
      return barred({ text: inlinesOf(part.spans), ...SMALL })
    case 'paragraph':
      return { text: inlinesOf(part.spans), marginBottom: GAP }
    case 'quote':
      return barred({ text: inlinesOf(part.spans), fontSize: 9.5 })
    case 'code':
      return barred({
        text: inlinesOf([{ text: part.text }], CODE_FONTS),
        fontSize: 7.5,
        preserveLeadingSpaces: true,
      })
    case 'list': {
      const items = part.items.map((item) => ({ text: inlinesOf(item), marginBottom: 3 }))
      return { ...(part.isNumbered ? { ol: items } : { ul: items }), marginBottom: GAP }
    }
    case 'source': {
      const entry = { text: inlinesOf(part.spans), width: TEXT_WIDTH - 26 }
      return { columns: [{ text: part.mark, width: 26 }, entry], fontSize: 9, marginBottom: 4 }
    }
    case 'picture': {
      const image = `data:image/png;base64,${Buffer.from(part.picture.bytes).toString('base64')}`
      return { image, ...sizeOf(part.picture), marginBottom: GAP }
    }
    case 'table':
      return tableOf(part, TEXT_WIDTH)
  }
}

export function inlinesOf(spans: PageSpan[], fonts: string[] = TEXT_FONTS): Content[] {
  return spans.flatMap(({ text, isBold, isItalic, isMarked, isAside, url }) =>
    lettered(plainLines(text).replaceAll('\t', '    '), fonts).map((piece) => ({
      ...piece,
      ...(isBold && { bold: true }),
      ...(isItalic && { italics: true }),
      ...(isMarked && { bold: true, background: COLOUR.mark }),
      ...(isAside && { fontSize: 7.5, color: COLOUR.muted }),
      // A PDF's links are ASCII.
      ...(url && { link: new URL(url).href, color: COLOUR.accent }),
    })),
  )
}

/** Claims room below and gives it back. `pageBreakBefore` would lay out every page again each time. */
function keptWithNext(contents: Content[]): Content {
  const room: Content = {
    canvas: [{ type: 'rect', x: 0, y: 0, w: 0, h: ROOM_UNDER_HEADING, lineColor: 'white' }],
  }
  return { stack: [...contents, room], unbreakable: true, marginBottom: -ROOM_UNDER_HEADING }
}

function barred(content: Content): Content {
  return {
    table: { widths: [TEXT_WIDTH - 2 * GAP], body: [[content]] },
    layout: BARRED,
    marginBottom: GAP,
  }
}

function tableOf({ columns, rows }: Grid, width: number): Content {
  const widths = columns.map(({ share }) => share * width - 2 * CELL_PADDING)
  const body = rows.map((row, rowIndex) =>
    row.map(
      (cell, index): Content => ({
        stack: cell.map((one) =>
          Array.isArray(one)
            ? { text: inlinesOf(one), marginBottom: 3 }
            : tableOf(one, widths[index] ?? width),
        ),
        bold: rowIndex === 0,
        alignment: columns[index]?.isFlushRight ? 'right' : 'left',
      }),
    ),
  )
  // pdfmake misplaces rows that are kept whole, or repeated, within a row that is kept whole.
  if (width < TEXT_WIDTH)
    return { table: { widths, body }, layout: RULED, fontSize: 7.5, marginBottom: 4 }
  const isLow = (row: Cell[]): boolean =>
    row.every((cell, index) => linesIn(cell, widths[index] ?? 1) <= MAX_WHOLE_ROW_LINES)
  const headerRows = rows.slice(0, 1).every(isLow) ? 1 : 0
  const table = { widths, body, headerRows, dontBreakRows: rows.every(isLow) }
  return { table, layout: RULED, fontSize: 8.5, lineHeight: 1.15, marginBottom: GAP + 2 }
}

function linesIn(cell: Cell, width: number): number {
  const ofText = ({ length }: string): number =>
    1 + Math.floor((length * TABLE_CHARACTER_WIDTH) / width)
  const ofGrid = ({ columns, rows }: Grid): number[] =>
    rows.map((row) =>
      Math.max(...row.map((inner, index) => linesIn(inner, width * (columns[index]?.share ?? 1)))),
    )
  return cell
    .flatMap((one) => (Array.isArray(one) ? textOf(one).split('\n').map(ofText) : ofGrid(one)))
    .reduce((sum, lines) => sum + lines, 0)
}
