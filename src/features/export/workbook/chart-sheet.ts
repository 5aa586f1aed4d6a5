import { rangeRef, type SheetChart } from 'hucre/xlsx'
import { clip, oneLine, unique } from '../../../lib/text.ts'
import type { Quantity } from '../../../report/cited-amounts.ts'
import type { Chart, Datum } from '../../../report/report.ts'
import { altTextOf, chartTitleOf, remarksOn, scaleOf, sourceLineOf } from '../chart/labels.ts'
import { periodLabel, spanOf } from '../chart/periods.ts'
import { COLOUR } from '../pages/layout.ts'
import type { Figures } from './figures.ts'
import { type Context, numbersOf, placesOf, targetOf } from './figures-sheet.ts'
import { measureOf, numberFormatOf, quantityFrom, restated } from './quantity.ts'
import { type Cell, following, harmless, headerOf, type Row, type Sheet } from './sheet.ts'

/** How many empty rows lie under the chart. */
const CHART_ROWS = 17
/** Its ten digits would crowd a label, so it is shown in billions or trillions. */
const LONG_NUMBER = 1e9
const MAX_LABELLED_POINTS = 14
const MAX_NAME_CHARACTERS = 80
const NO_TICKS = { majorTickMark: 'none', minorTickMark: 'none' } as const

/** A chart, and below it the cells that it is drawn from. A line breaks at a period that has no figure. */
export function chartSheet(name: string, chart: Chart, figures: Figures, context: Context): Sheet {
  const { words, sources } = context
  const { columns } = words.workbook
  const { type, points } = chart
  const least = Math.min(
    ...points.map((one) => (figures.behind(one)?.quantity ?? quantityFrom(one)).scale),
  )
  const isLong = points.some(({ value }) => Math.abs(value) / least >= LONG_NUMBER)
  const scale = isLong ? scaleOf(chart, words).divisor : least
  const cellOf = (point: Datum | undefined): Cell => {
    if (!point) return {}
    const said = { ...quantityFrom(point), scale }
    const figure = figures.behind(point)
    if (!figure) return { quantity: said }
    const exact = restated(figure.quantity, said)
    const step = isLong ? Math.max(exact.step, scale / 1000) : exact.step
    return following(targetOf(figure, words), { ...exact, step })
  }
  const series =
    type === 'line' ? unique(points.map(({ subject }) => subject)) : [points[0]?.measure ?? '']
  const categories =
    type === 'line'
      ? spanOf(points.map(({ period }) => period)).map((period) => ({
          label: periodLabel(period, words),
          own: series.map((name) =>
            points.find((one) => one.subject === name && one.period === period),
          ),
        }))
      : points.map((point) => ({ label: point.subject, own: [point] }))

  const { quantity } = cellOf(points[0])
  const measure = quantity ? measureOf(quantity, words) : ''
  const withMeasure = (text: string): string => (measure ? `${text} (${measure})` : text)
  const notes = [sourceLineOf(chart, sources, words), ...remarksOn(chart, words)]
  const opening: Row[] = [
    { text: name, look: 'title' },
    ...Array.from({ length: CHART_ROWS }, () => []),
    { text: notes.map(oneLine).join('\n'), look: 'note' },
    headerOf(
      [
        type === 'line' ? columns.period : columns.name,
        ...series.map(withMeasure),
        columns.figures,
        columns.origin,
      ],
      ...series.map((_, at) => at + 1),
    ),
  ]
  const rows = categories.map(({ label, own }): Row => {
    const behind = own.flatMap((point) => (point && figures.behind(point)) ?? [])
    return [
      label,
      ...own.map(cellOf),
      numbersOf(behind, words),
      { text: placesOf(behind, context), look: 'aside' },
    ]
  })
  const rangeOf = (column: number): string =>
    `'${name}'!${rangeRef(opening.length, column, opening.length + rows.length - 1, column).replace(/[A-Z]+|\d+/g, '$$$&')}`
  const { dataLabels, ...style } = styleOf(chart, series.length, quantity)
  const drawn: SheetChart = {
    ...style,
    title: harmless(withMeasure(chartTitleOf(chart, words))),
    altText: harmless(altTextOf(chart, words)),
    series: series.map((label, at) => ({
      name: harmless(clip(oneLine(label), MAX_NAME_CHARACTERS)),
      categories: rangeOf(0),
      values: rangeOf(at + 1),
      dataLabels,
      ...(series.length === 1 && { color: COLOUR.accent.slice(1) }),
      ...(type === 'line' && { marker: { symbol: 'circle', size: 6 }, stroke: { width: 2.25 } }),
    })),
    anchor: { from: { row: 1, col: 0 }, to: { row: CHART_ROWS + 1, col: series.length + 3 } },
  }
  const widths = [type === 'line' ? 18 : 32, ...series.map(() => 24), 13, 60]
  return { name, widths, rows: [...opening, ...rows], charts: [drawn] }
}

/** The value axis includes zero. Labels take their cells' formats, and so their precision and their bounds. */
function styleOf(
  { type, points }: Chart,
  series: number,
  quantity: Quantity | undefined,
): Omit<SheetChart, 'series' | 'anchor'> {
  const formatCode = quantity ? numberFormatOf({ ...quantity, bound: undefined }) : 'General'
  const values = points.map(({ value }) => value)
  const [least, most] = [Math.min(...values), Math.max(...values)]
  const isLabelled = type === 'bar' || (series === 1 && points.length <= MAX_LABELLED_POINTS)
  return {
    type,
    titleFontSize: 12,
    titleBold: true,
    legend: series > 1 && 'bottom',
    gapWidth: 50,
    chartSpaceBorderColor: COLOUR.rule.slice(1),
    ...(isLabelled && {
      dataLabels: {
        showValue: true,
        position: type === 'bar' ? 'outEnd' : 't',
        numberFormat: { formatCode, sourceLinked: true },
      },
    }),
    axes: {
      x: { reverse: type === 'bar', tickLblPos: 'low', ...NO_TICKS },
      y: {
        ...NO_TICKS,
        hidden: type === 'bar',
        gridlines: { major: !isLabelled },
        numberFormat: { formatCode },
        scale: least >= 0 ? { min: 0 } : most <= 0 ? { max: 0 } : undefined,
      },
    },
  }
}
