import type { Content } from '../document.ts'
import { element, type HtmlNode, textNode } from './dom.ts'
import { markHeadings } from './headings.ts'
import { htmlBlocks } from './html-blocks.ts'
import { statedDetails } from './office.ts'
import { type CellShape, type RtfRow, rtfTable } from './rtf-table.ts'
import { type RtfFormat, rtfEvents } from './rtf-text.ts'

const UNSEEN = /^(?:v|deleted|strike|striked)$/
const PARAGRAPH_END = /^(?:par|sect|page|\r|\n)$/
const HEADING_LEVELS = 6

/** The document so far, as HTML, and the parts of it that are still open. */
interface Draft {
  body: HtmlNode[]
  runs: HtmlNode[]
  paragraph: { isInTable?: boolean; level?: number }
  cell: HtmlNode[]
  row: RtfRow
  shape: Partial<CellShape>
  rows: RtfRow[]
  notes: string[]
}

export async function readRtf(bytes: Uint8Array): Promise<Content> {
  const row = { shapes: [], cells: [] }
  const draft: Draft = {
    body: [],
    runs: [],
    paragraph: {},
    cell: [],
    row,
    shape: {},
    rows: [],
    notes: [],
  }
  const details = { title: '', author: '' }
  for await (const event of rtfEvents(bytes)) {
    const { part, switches } = event.format
    if ('word' in event) {
      if (part === 'body') obey(draft, event.word, event.param)
      else if (event.word === 'footnote') draft.notes.push('')
      else if (part === 'footnote' && PARAGRAPH_END.test(event.word)) addToNote(draft, ' ')
    } else if (switches.some((name) => UNSEEN.test(name))) continue
    else if (part === 'body') draft.runs.push(runOf(event.text, event.format))
    else if (part === 'footnote') addToNote(draft, event.text)
    else if (part === 'title' || part === 'author') details[part] += event.text
  }
  obey(draft, 'pard')
  endParagraph(draft)
  const blocks = htmlBlocks(element('div', draft.body), { expectHeadings: true })
  const hasOutline = blocks.some((block) => block.kind === 'heading' && block.level)
  return {
    ...statedDetails(details.title, details.author),
    blocks: hasOutline ? blocks : markHeadings(blocks),
  }
}

function runOf(text: string, { switches }: RtfFormat): HtmlNode {
  const run = switches.includes('super') ? element('sup', [textNode(text)]) : textNode(text)
  return switches.includes('b') ? element('b', [run]) : run
}

function addToNote({ notes }: Draft, text: string): void {
  notes.push((notes.pop() ?? '') + text)
}

function obey(draft: Draft, word: string, param = 0): void {
  if (PARAGRAPH_END.test(word)) endParagraph(draft)
  else if (word === 'pard') draft.paragraph = {}
  else if (word === 'intbl') draft.paragraph.isInTable = true
  else if (word === 'outlinelevel' && param < HEADING_LEVELS) draft.paragraph.level = param + 1
  else if (word === 'trowd') draft.row.shapes = []
  else if (word === 'clmrg') draft.shape.joinsLeft = true
  else if (word === 'clvmrg') draft.shape.joinsAbove = true
  else if (word === 'cellx') {
    draft.row.shapes.push({ ...draft.shape, right: param })
    draft.shape = {}
  } else if (word === 'cell') {
    draft.row.cells.push([...draft.cell.splice(0), element('p', draft.runs.splice(0))])
  } else if (word === 'row') {
    // A row keeps the shapes of the one above, unless it defines its own.
    draft.rows.push({ shapes: [...draft.row.shapes], cells: draft.row.cells.splice(0) })
  }
}

function endParagraph({ body, runs, paragraph, cell, row, rows, notes }: Draft): void {
  if (paragraph.isInTable || row.cells.length > 0) cell.push(element('p', runs.splice(0)))
  if (paragraph.isInTable) return
  if (rows.length > 0 && row.cells.length === 0) body.push(rtfTable(rows.splice(0)))
  if (row.cells.length === 0) body.push(...cell.splice(0))
  body.push(element(paragraph.level ? `h${paragraph.level}` : 'p', runs.splice(0)))
  for (const note of notes.splice(0)) body.push(element('li', [textNode(note)]))
}
