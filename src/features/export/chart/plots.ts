import type { TopLevelSpec } from 'vega-lite'
import type { Messages } from '../../../i18n/en.ts'
import { oneLine, unique } from '../../../lib/text.ts'
import type { Chart, Datum } from '../../../report/report.ts'
import { lettered, TEXT_FONTS, widthOf } from '../fonts.ts'
import { qualified, type Scale, scaleOf } from './labels.ts'
import { periodLabel, spanOf } from './periods.ts'

// Text reaches Vega only as a value or a title, never as a field's name or within an expression.

type Plot = Extract<TopLevelSpec, { layer: unknown }>

export const WIDTH = 640
export const LABEL_SIZE = 12
const LINE_PLOT_HEIGHT = 260
const BAR_STEP = 30
const MAX_NAME_WIDTH = 240
export const COLOURS = [
  '#1f5f99',
  '#d9730d',
  '#2a9d78',
  '#b5446e',
  '#7b61b8',
  '#8a6d3b',
  '#4aa8d8',
  '#666e78',
]

export function drawable(text: string): string {
  return lettered(oneLine(text), TEXT_FONTS)
    .map((piece) => piece.text)
    .join('')
}

export function barPlot(chart: Chart, words: Messages): Plot {
  const scale = scaleOf(chart, words)
  const values = chart.points.map((point) => ({
    subject: drawable(point.subject),
    value: point.value / scale.divisor,
    // A negative bar has its label across the zero line, clear of the names.
    end: Math.max(0, point.value / scale.divisor),
    label: scale.label(point),
  }))
  const names = Math.min(MAX_NAME_WIDTH, widest(values.map(({ subject }) => subject)))
  const axis = valueAxis(scale)
  return {
    data: { values },
    width: WIDTH - names - widest(values.map(({ label }) => label)),
    height: { step: BAR_STEP },
    encoding: {
      y: {
        field: 'subject',
        type: 'nominal',
        sort: null,
        axis: { title: null, labelLimit: MAX_NAME_WIDTH, domain: false },
      },
    },
    layer: [
      {
        mark: { type: 'bar', color: COLOURS[0], height: { band: 0.75 } },
        encoding: {
          x: { field: 'value', type: 'quantitative', stack: null, scale: { zero: true }, axis },
        },
      },
      {
        mark: { type: 'text', align: 'left', dx: 5 },
        encoding: { x: { field: 'end', type: 'quantitative' }, text: { field: 'label' } },
      },
    ],
  }
}

export function linePlot(chart: Chart, words: Messages): Plot {
  const scale = scaleOf(chart, words)
  const span = spanOf(chart.points.map(({ period }) => period))
  const nameOf = (period: string): string => drawable(periodLabel(period, words))
  const periods = span.map(nameOf)
  const subjects = unique(chart.points.map(({ subject }) => subject))
  const width = WIDTH - 50
  const step = width / span.length
  const every = Math.ceil((widest(periods) + LABEL_SIZE) / step)
  // A period without a figure has a null value, at which the line breaks.
  const values = subjects.flatMap((subject) =>
    span.map((period) => {
      const point = chart.points.find((one) => one.subject === subject && one.period === period)
      const label =
        point && hasRoom(point, chart, scale, step)
          ? scale.label(point)
          : qualified('', point?.bound)
      const value = point ? point.value / scale.divisor : null
      return { subject: drawable(subject), period: nameOf(period), value, label }
    }),
  )
  const legend = { title: null, orient: 'top', columns: 3, labelLimit: 190 } as const
  const ticks = periods.filter((_, index) => index % every === 0)
  return {
    data: { values },
    width,
    height: LINE_PLOT_HEIGHT,
    encoding: {
      x: {
        field: 'period',
        type: 'ordinal',
        sort: null,
        scale: { domain: periods },
        axis: { title: null, labelAngle: 0, values: ticks },
      },
      y: {
        field: 'value',
        type: 'quantitative',
        scale: { zero: true },
        axis: valueAxis(scale),
      },
      color: {
        field: 'subject',
        type: 'nominal',
        sort: null,
        scale: { range: COLOURS },
        legend: subjects.length > 1 ? legend : null,
      },
    },
    layer: [
      { mark: { type: 'line', strokeWidth: 2.5, invalid: 'break-paths-show-domains' } },
      { mark: { type: 'circle', size: 55, opacity: 1 } },
      // A white edge keeps a label legible where a line runs through it.
      {
        mark: { type: 'text', dy: -13, stroke: 'white', strokeWidth: 4, strokeJoin: 'round' },
        encoding: { text: { field: 'label' } },
      },
      { mark: { type: 'text', dy: -13 }, encoding: { text: { field: 'label' } } },
    ],
  }
}

function valueAxis({ title }: Scale) {
  return { title: drawable(title), format: ',~f', tickCount: 5, domain: false }
}

/** Whether a point's label is clear of the next period's, and of any point just above it. */
export function hasRoom(point: Datum, { points }: Chart, scale: Scale, step: number): boolean {
  const values = [0, ...points.map(({ value }) => value)]
  const near = ((Math.max(...values) - Math.min(...values)) * 2 * LABEL_SIZE) / LINE_PLOT_HEIGHT
  const isCovered = points.some(
    ({ period, value }) =>
      period === point.period && value > point.value && value - point.value < near,
  )
  const own = points.filter(({ subject }) => subject === point.subject)
  const fits = widest(own.map(scale.label)) + 4 < step
  return !isCovered && (fits || point === own.at(-1))
}

function widest(labels: string[]): number {
  return Math.max(...labels.map((label) => widthOf(label, LABEL_SIZE)))
}
