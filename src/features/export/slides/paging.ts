import { type Span, textOf } from '../../../report/document/document.ts'
import { fits, heightOf } from './measure.ts'
import { type FigureItem, FONTS, type Item, type TextItem, type Topic } from './outline.ts'
import { BODY, LAYOUTS, type Layout, type Paragraph, SIZE } from './slide.ts'

// Cuts a topic into slides as a typesetter cuts a paragraph into lines: of all the ways that fit,
// it takes the one that costs least.

export interface Page {
  items: Item[]
  /** The sentence that is its title. */
  message: Span[] | undefined
  layout: Layout
  body: Paragraph[]
  figure: FigureItem | undefined
  cost: number
}

const COST = {
  slide: 0.15,
  /** Times the square of what a slide lacks of `FULL`. */
  emptiness: 5,
  /** For each paragraph after the first, since each has a message of its own. */
  paragraph: 0.45,
  /** For each step down in size. */
  smaller: 0.35,
  /** For each character past `WORDY`. */
  character: 0.003,
  noMessage: 0.2,
  cutParagraph: 0.5,
  cutSummary: 2,
  /** For parting a chart or a table from the sentence before it. */
  cutFigure: 1.2,
}
const FULL = 0.65
const WORDY = 600
const MAX_BULLETS = 6
/** Lines of a log are the smallest items. */
const MAX_ITEMS = 25
const SCALES = { text: [1, 0.9, 0.8], figure: [0.9, 0.8, 0.73] }
/** In ems. The gaps widen where there is room. */
const LEAST_GAP = 0.6
const WIDER_GAPS = [1.3, 0.95]
/** A longer sentence is no title. */
export const MESSAGE_SIZES = [SIZE.title, 24, 22]
export const ABOVE_TABLE = 16

export function pagesOf(topic: Topic): Page[] {
  const { items } = topic
  // The cheapest way to set the first n items, by its last page.
  const best: { cost: number; page?: Page }[] = [{ cost: 0 }]
  for (let end = 1; end <= items.length; end++) {
    const starts = Array.from({ length: Math.min(end, MAX_ITEMS) }, (_, n) => end - 1 - n)
    const ways = starts.flatMap((start) => {
      const page = pageOf(topic, start, end)
      return page ? { page, cost: page.cost + (best[start]?.cost ?? 0) } : []
    })
    const [cheapest] = ways.sort((a, b) => a.cost - b.cost)
    if (!cheapest) throw new Error(`Item ${end} of a section fits on no slide.`)
    best.push(cheapest)
  }
  const pages: Page[] = []
  let left = items.length
  for (let page = best[left]?.page; page; page = best[left]?.page) {
    pages.unshift(page)
    left -= page.items.length
  }
  return pages
}

function pageOf(topic: Topic, start: number, end: number): Page | undefined {
  const items = topic.items.slice(start, end)
  if (!canShareSlide(items)) return undefined
  const figure = items.find((item) => item.type !== 'text')
  const texts = items.filter((item) => item.type === 'text')
  const hasHeading = start === 0 && topic.isHeading
  const message = hasHeading || items.length === 1 ? undefined : messageOf(texts[0])
  const set = setBody(texts.slice(message ? 1 : 0), figure)
  if (!set) return undefined
  const paragraphs = texts.filter(
    ({ isFirst, style }, at) => at > 0 && isFirst && style === 'bullet',
  )
  const prose = texts.filter(isProse).flatMap(({ spans }) => spans)
  const cost =
    COST.slide +
    COST.character * Math.max(0, textOf(prose).length - WORDY) +
    set.cost +
    COST.paragraph * paragraphs.length +
    (hasHeading || message ? 0 : COST.noMessage) +
    (start > 0 ? costOfCut(topic, items[0]) : 0)
  return { ...set, items, message, figure, cost }
}

function canShareSlide(items: Item[]): boolean {
  const texts = items.filter((item) => item.type === 'text')
  const bullets = texts.filter(({ style }) => style === 'bullet')
  // PowerPoint would count on through two lists in a row.
  const restarts = texts.some(({ number }, at) => number === 1 && texts[at - 1]?.number)
  const hasTextBelowTable = items.slice(0, -1).some(({ type }) => type === 'table')
  return (
    items.length - texts.length <= 1 &&
    bullets.length <= MAX_BULLETS &&
    !restarts &&
    !hasTextBelowTable
  )
}

function isProse({ style }: TextItem): boolean {
  return style !== 'source' && style !== 'code'
}

function costOfCut({ isSummary }: Topic, next: Item | undefined): number {
  if (next?.type !== 'text') return COST.cutFigure
  if (next.isFirst) return 0
  return isSummary ? COST.cutSummary : COST.cutParagraph
}

function messageOf(item: TextItem | undefined): Span[] | undefined {
  if (!item?.canBeTitle) return undefined
  const font = { size: Math.min(...MESSAGE_SIZES), isBold: true }
  return fits(item.spans, font, LAYOUTS.text.title) ? item.spans : undefined
}

function setBody(
  items: TextItem[],
  figure: FigureItem | undefined,
): Pick<Page, 'layout' | 'body' | 'cost'> | undefined {
  if (items.length === 0) return { layout: 'figure', body: [], cost: 0 }
  if (figure?.type === 'chart' && figure.isWide) return undefined
  const layout = figure?.type === 'chart' ? 'beside' : 'text'
  const room = BODY.height - (figure?.type === 'table' ? figure.height + ABOVE_TABLE : 0)
  const heightAt = (scale: number, gap = LEAST_GAP): number =>
    heightOf(paragraphsOf(items, scale, gap), LAYOUTS[layout].body.width)
  const scales = SCALES[figure ? 'figure' : 'text']
  const scale = scales.find((one) => heightAt(one) <= room)
  if (scale === undefined) return undefined
  const lack = figure ? 0 : Math.max(0, FULL - heightAt(scale) / room)
  const cost = COST.emptiness * lack ** 2 + COST.smaller * scales.indexOf(scale)
  const statement = figure ? undefined : statementOf(items)
  if (statement) return { layout: 'statement', body: statement, cost }
  const gap = figure?.type !== 'table' && WIDER_GAPS.find((one) => heightAt(scale, one) <= room)
  return { layout, body: paragraphsOf(items, scale, gap || LEAST_GAP), cost }
}

/** A section of a sentence or two would look lost at the top of a slide. */
function statementOf(items: TextItem[]): Paragraph[] | undefined {
  if (items.length > 2 || !items.every(isProse)) return undefined
  const { width, height } = LAYOUTS.statement.body
  const body = paragraphsOf(items, SIZE.statement / SIZE.body, LEAST_GAP)
  return heightOf(body, width) <= height ? body : undefined
}

function paragraphsOf(items: TextItem[], scale: number, gapEms: number): Paragraph[] {
  const all = items.flatMap((item, at): Paragraph[] => {
    const { style, spans, lead } = item
    const before = items[at - 1]
    const size = Math.round(FONTS[style].size * scale)
    const isClose = style === 'code' && before?.style === style
    const ems = style === 'source' && before?.style === style ? LEAST_GAP : gapEms
    const gap = isClose ? 0 : Math.round(size * ems)
    const own = { ...FONTS[style], spans, size, gap, marker: markerOf(items, at) }
    if (!lead || lead === before?.lead) return [own]
    const marker = own.marker === 'dash' ? 'bullet' : undefined
    return [
      { spans: lead, size, gap, marker },
      { ...own, gap: Math.round(size * LEAST_GAP) },
    ]
  })
  return all.map((paragraph, at) => (at === 0 ? { ...paragraph, gap: 0 } : paragraph))
}

function markerOf(items: TextItem[], at: number): Paragraph['marker'] {
  const { style, lead, number } = items[at] ?? {}
  if (number) return { from: Math.max(1, number - at) }
  if (style !== 'bullet' || items.length === 1) return undefined
  // Among other bullets, it must be plain which of them the lead speaks of.
  return lead && items.some((one) => one.style === style && one.lead !== lead) ? 'dash' : 'bullet'
}
