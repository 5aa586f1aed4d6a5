import type { Span } from '../../../report/document/document.ts'
import type { Chart } from '../../../report/report.ts'

// A document as it is set on slides. Lengths are in points, and all text has been found to fit.

export interface Box {
  x: number
  y: number
  width: number
  height: number
}

export interface Font {
  size: number
  isBold?: boolean
  isCode?: boolean
}

export interface Paragraph extends Font {
  spans: Span[]
  /** The space above it. */
  gap?: number
  /** A number is that of the first item of its list on this slide. */
  marker?: 'bullet' | 'dash' | { from: number }
}

export interface SlideTable {
  type: 'table'
  size: number
  /** Above and below a cell's text. */
  padding: number
  columns: { width: number; left: number; right: number; isFlushRight?: boolean }[]
  /** The first is the header. */
  rows: { height: number; cells: Span[][] }[]
}

export interface SlideChart {
  type: 'chart'
  chart: Chart
  /** False where the slide's title is the chart's. */
  hasTitle: boolean
}

export interface Slide {
  layout: Layout
  /** `section` stands above a title that is not the section's heading. */
  text: Partial<Record<Placeholder, Paragraph[]>>
  figure?: (SlideTable | SlideChart) & { box: Box }
  notes: string[]
}

export type Placeholder = 'title' | 'section' | 'body' | 'sources'
export type Layout = keyof typeof LAYOUTS

export const SLIDE = { width: 960, height: 540 }
export const INDENT = { bullet: 22, dash: 44, number: 44 }
export const SIZE = {
  cover: 40,
  dateline: 16,
  title: 26,
  section: 13,
  body: 22,
  statement: 26,
  sources: 10,
}

export const BODY: Box = { x: 48, y: 132, width: 864, height: 346 }
export const BESIDE_TEXT: Box = { x: 412, y: 126, width: 500, height: 356 }
export const PANEL: Box = { ...BODY, height: 270 }
export const SLIDE_NUMBER: Box = { x: 864, y: 512, width: 48, height: 16 }
const FRAME = {
  title: { x: 48, y: 44, width: 864, height: 68 },
  section: { x: 48, y: 22, width: 864, height: 20 },
  sources: { x: 48, y: 486, width: 804, height: 42 },
}

export const LAYOUTS = {
  cover: {
    title: { x: 72, y: 90, width: 816, height: 220 },
    body: { x: 72, y: 346, width: 816, height: 60 },
  },
  text: { ...FRAME, body: BODY },
  beside: { ...FRAME, body: { ...BODY, width: 340 } },
  figure: FRAME,
  /** For a sentence or two, which are set on `PANEL`. */
  statement: { ...FRAME, body: { x: 88, y: 152, width: 784, height: 230 } },
} satisfies Record<string, Partial<Record<Placeholder, Box>>>

export function indentOf({ marker }: Pick<Paragraph, 'marker'>): number {
  return marker ? INDENT[typeof marker === 'string' ? marker : 'number'] : 0
}

/** Citation marks are set smaller than their sentence. */
export function sizeOf({ role }: Span, size: number): number {
  return role === 'mark' ? Math.min(size, Math.max(10, Math.round(size * 0.55))) : size
}
