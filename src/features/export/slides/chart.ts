import { writeXlsx } from 'hucre/xlsx'
import type { Messages } from '../../../i18n/en.ts'
import { unique } from '../../../lib/text.ts'
import { textOf } from '../../../report/document/document.ts'
import type { Chart, Datum } from '../../../report/report.ts'
import { chartTitleOf, qualified, type Scale, scaleOf } from '../chart/labels.ts'
import { periodLabel, spanOf } from '../chart/periods.ts'
import { hasRoom } from '../chart/plots.ts'
import { COLOUR } from '../pages/layout.ts'
import { cutToFit, shown, textHeight, widthOf } from './measure.ts'
import { BESIDE_TEXT, type Box, type Font, type SlideChart } from './slide.ts'
import { DECLARATION, emus, escaped, fill, NAMESPACES } from './xml.ts'

// A chart and the workbook behind it. PptxGenJS cannot label one point, as a qualifier needs, and
// its workbook loses zeros. The order of elements is the schema's, on which PowerPoint insists.

export interface ChartFiles {
  xml: string
  workbook: Uint8Array
}

interface Plot {
  isLine: boolean
  scale: Scale
  title: string | undefined
  categories: string[]
  series: { name: string; points: (Point | undefined)[] }[]
  /** Where its bars or lines are drawn, within the chart's box. */
  area: Box
}

interface Point {
  /** In the axis's scale. */
  value: number
  label: string
}

const TITLE = { size: 14, isBold: true }
const LABEL = { size: 12 }
const LINE_HEIGHT = 1.5 * LABEL.size
/** For the value axis: its numbers and its title. */
const AXIS_ROOM = { beside: 80, below: 46 }
const NAMES_SHARE = 0.38
const MAX_BARS_WITH_TWO_LINES = 7
/** Beside a name in the legend. */
const KEY_WIDTH = 60
const MAX_BAR_STEP = 64
/** The rotation that lets the program choose one. */
const ANY_ROTATION = -60_000_000
const SHEET = 'Data'
const NO_LINE = '<a:ln><a:noFill/></a:ln>'

export async function chartFiles(
  { chart, hasTitle, box }: SlideChart & { box: Box },
  words: Messages,
): Promise<ChartFiles> {
  const title = hasTitle ? cut(chartTitleOf(chart, words), TITLE, box.width * 0.8, 2) : undefined
  const top = title ? textHeight([{ text: title }], TITLE, box.width * 0.8) + 20 : 8
  const room = { x: 0, y: top, width: box.width, height: box.height - top }
  const scale = scaleOf(chart, words)
  const drawn = chart.type === 'line' ? lines(chart, scale, room, words) : bars(chart, scale, room)
  const plot = { ...drawn, scale, title, isLine: chart.type === 'line' }
  const rows = [
    [plainText(scale.title), ...plot.series.map(({ name }) => name)],
    ...plot.categories.map((name, at) => [
      name,
      ...plot.series.map(({ points }) => points[at]?.value ?? null),
    ]),
  ]
  return {
    xml: chartXml(plot, box, words),
    workbook: await writeXlsx({ sheets: [{ name: SHEET, rows }] }),
  }
}

/** Whether the names of its subjects would be cut short if it stood beside text. */
export function needsWholeSlide(chart: Chart): boolean {
  const subjects = unique(chart.points.map(({ subject }) => subject))
  const isCut = (subject: string): boolean =>
    nameOf(subject, chart, BESIDE_TEXT.width) !== plainText(subject)
  return subjects.length > 1 && subjects.some(isCut)
}

function nameOf(subject: string, { type, points }: Chart, chartWidth: number): string {
  if (type === 'line') return cut(subject, LABEL, chartWidth / 2 - KEY_WIDTH, 1)
  return cut(
    subject,
    LABEL,
    chartWidth * NAMES_SHARE,
    points.length > MAX_BARS_WITH_TWO_LINES ? 1 : 2,
  )
}

type Drawn = Pick<Plot, 'categories' | 'series' | 'area'>

function bars(chart: Chart, scale: Scale, room: Box): Drawn {
  const { points } = chart
  const height = Math.min(room.height - AXIS_ROOM.below, MAX_BAR_STEP * points.length)
  const categories = points.map(({ subject }) => nameOf(subject, chart, room.width))
  const x = Math.min(room.width * NAMES_SHARE, widest(categories)) + 16
  const width = room.width - x - widest(points.map(scale.label)) - 12
  const name = plainText(points[0]?.measure ?? '')
  return {
    categories,
    series: [{ name, points: points.map((point) => pointOf(point, scale, scale.label(point))) }],
    area: { x, y: room.y, width, height },
  }
}

function lines(chart: Chart, scale: Scale, room: Box, words: Messages): Drawn {
  const span = spanOf(chart.points.map(({ period }) => period))
  const subjects = unique(chart.points.map(({ subject }) => subject))
  const width = room.width - AXIS_ROOM.beside - 28
  const series = subjects.map((subject) => ({
    name: nameOf(subject, chart, room.width),
    points: span.map((period) => {
      const point = chart.points.find((one) => one.subject === subject && one.period === period)
      if (!point) return undefined
      const isClear = hasRoom(point, chart, scale, width / span.length)
      return pointOf(point, scale, isClear ? scale.label(point) : qualified('', point.bound))
    }),
  }))
  // The legend has room for two names in a row at the least.
  const inRow = Math.floor(room.width / (widest(series.map(({ name }) => name)) + KEY_WIDTH))
  const legend =
    series.length > 1 ? Math.ceil(series.length / Math.max(1, inRow)) * LINE_HEIGHT + 12 : 0
  const categories = span.map((period) => plainText(periodLabel(period, words)))
  const slant =
    labelStep(categories, width) > 1 ? widest(categories) * Math.SQRT1_2 - LABEL.size : 0
  const y = room.y + LINE_HEIGHT / 2
  return {
    categories,
    series,
    area: { x: AXIS_ROOM.beside, y, width, height: room.height - 2 * LINE_HEIGHT - slant - legend },
  }
}

function pointOf({ value }: Datum, { divisor }: Scale, label: string): Point {
  return { value: Number((value / divisor).toPrecision(15)), label }
}

function chartXml(plot: Plot, box: Box, words: Messages): string {
  const { isLine, title, series, area } = plot
  const all = series.map((_, at) => seriesXml(plot, at)).join('')
  const axes = values({ axId: 1 }) + values({ axId: 2 })
  const marks = isLine
    ? `<c:lineChart>${values({ grouping: 'standard', varyColors: 0 })}${all}${values({ marker: 1 })}${axes}</c:lineChart>`
    : `<c:barChart>${values({ barDir: 'bar', grouping: 'clustered', varyColors: 0 })}${all}${values({ gapWidth: 50 })}${axes}</c:barChart>`
  const layout = values({
    layoutTarget: 'inner',
    xMode: 'edge',
    yMode: 'edge',
    x: area.x / box.width,
    y: area.y / box.height,
    w: area.width / box.width,
    h: area.height / box.height,
  })
  return [
    `${DECLARATION}<c:chartSpace ${NAMESPACES.c} ${NAMESPACES.a} ${NAMESPACES.r}>`,
    values({ date1904: 0, lang: words.locale, roundedCorners: 0 }),
    `<c:chart>${title ? titleXml(title, TITLE, 'tx1') : ''}${values({ autoTitleDeleted: Number(!title) })}`,
    `<c:plotArea><c:layout><c:manualLayout>${layout}</c:manualLayout></c:layout>`,
    `${marks}${categoryAxis(plot)}${valueAxis(plot, words)}</c:plotArea>`,
    series.length > 1
      ? `<c:legend>${values({ legendPos: 'b', overlay: 0 })}${lettering('tx1')}</c:legend>`
      : '',
    `${values({ plotVisOnly: 1, dispBlanksAs: 'gap' })}</c:chart>`,
    `<c:spPr><a:noFill/>${NO_LINE}</c:spPr>${lettering('tx1')}`,
    `<c:externalData r:id="rId1">${values({ autoUpdate: 0 })}</c:externalData></c:chartSpace>`,
  ].join('')
}

function seriesXml({ isLine, categories, series }: Plot, at: number): string {
  const { name = '', points = [] } = series[at] ?? {}
  const column = `$${String.fromCharCode(66 + at)}$`
  const end = categories.length + 1
  const colour = `accent${(at % 6) + 1}`
  const look = isLine
    ? `<c:spPr><a:ln w="${emus(2.5)}" cap="rnd">${fill(colour)}</a:ln></c:spPr>` +
      `<c:marker>${values({ symbol: 'circle', size: categories.length > 24 ? 4 : 7 })}<c:spPr>${fill(colour)}${NO_LINE}</c:spPr></c:marker>`
    : `<c:spPr>${fill(colour)}</c:spPr>${values({ invertIfNegative: 0 })}`
  const numbers = cache(points.map((point) => point?.value))
  return [
    `<c:ser>${values({ idx: at, order: at })}<c:tx>${texts(`${column}1`, [name])}</c:tx>${look}`,
    labelsXml(points, isLine ? 't' : 'outEnd', series.length > 1 ? colour : 'tx1'),
    `<c:cat>${texts(`$A$2:$A$${end}`, categories)}</c:cat>`,
    `<c:val><c:numRef><c:f>${SHEET}!${column}2:${column}${end}</c:f>`,
    `<c:numCache><c:formatCode>General</c:formatCode>${numbers}</c:numCache></c:numRef></c:val>`,
    `${isLine ? values({ smooth: 0 }) : ''}</c:ser>`,
  ].join('')
}

/**
 * A number would be written in the viewer's locale and lose its qualifier, and a fixed text would
 * outlive an edit. So a label is a number format that holds only while the value is unchanged.
 * Its middle section keeps the minus sign, which LibreOffice would drop.
 */
function labelsXml(points: (Point | undefined)[], position: string, colour: string): string {
  const label = (format: string, showVal: number): string =>
    `<c:numFmt formatCode="${escaped(format)}" sourceLinked="0"/><c:spPr>${fill('bg1')}${NO_LINE}</c:spPr>` +
    lettering(colour) +
    values({ dLblPos: position, showLegendKey: 0, showVal, showCatName: 0, showSerName: 0 }) +
    values({ showPercent: 0, showBubbleSize: 0 })
  const each = points.map((point, idx) => {
    if (!point?.label) return ''
    const value = point.value.toLocaleString('en', {
      useGrouping: false,
      maximumSignificantDigits: 15,
    })
    return `<c:dLbl>${values({ idx })}${label(`[=${value}]"${point.label}";[<0]-General;General`, 1)}</c:dLbl>`
  })
  const areAllShown = points.every((point) => point?.label !== '')
  return `<c:dLbls>${each.join('')}${label('General', Number(areAllShown))}</c:dLbls>`
}

function categoryAxis({ isLine, categories, area }: Plot): string {
  const every = isLine ? labelStep(categories, area.width) : 1
  return [
    `<c:catAx>${values({ axId: 1 })}<c:scaling>${values({ orientation: isLine ? 'minMax' : 'maxMin' })}</c:scaling>`,
    values({ delete: 0, axPos: isLine ? 'b' : 'l' }),
    values({ majorTickMark: 'none', minorTickMark: 'none', tickLblPos: 'low' }),
    `<c:spPr><a:ln w="${emus(1)}">${fill('tx2')}</a:ln></c:spPr>`,
    // LibreOffice ignores `tickLblSkip`, and thins out labels only where it may slant them.
    lettering('tx1', every > 1 ? ANY_ROTATION : 0),
    values({ crossAx: 2, crosses: 'autoZero', auto: 0, lblAlgn: 'ctr', lblOffset: 100 }),
    `${values({ tickLblSkip: every, noMultiLvlLbl: 1 })}</c:catAx>`,
  ].join('')
}

/** How many periods one label takes the room of. */
function labelStep(categories: string[], width: number): number {
  return Math.ceil(((widest(categories) + LABEL.size) * categories.length) / width)
}

function valueAxis(plot: Plot, { locale }: Messages): string {
  const { isLine, scale, area } = plot
  const { majorUnit, ...ends } = rangeOf(plot)
  // The separator is spelled out, since the viewer's locale may have another than the deck's.
  const group = `"${(10_000).toLocaleString(locale).replace(/\d/g, '')}"`
  const grouped = `[>=1000000]#${group}###${group}##0;[>=1000]#${group}##0;General`
  // Under such a format LibreOffice drops a minus sign.
  const format = ends.min === 0 ? grouped : 'General'
  const title = cut(scale.title, LABEL, isLine ? area.height : area.width, 1)
  return [
    `<c:valAx>${values({ axId: 2 })}<c:scaling>${values({ orientation: 'minMax', ...ends })}</c:scaling>`,
    values({ delete: 0, axPos: isLine ? 'l' : 'b' }),
    `<c:majorGridlines><c:spPr><a:ln w="${emus(0.75)}">${fill(COLOUR.rule)}</a:ln></c:spPr></c:majorGridlines>`,
    title && titleXml(title, LABEL, 'tx2', isLine ? -90 : 0),
    `<c:numFmt formatCode="${escaped(format)}" sourceLinked="0"/>`,
    values({ majorTickMark: 'none', minorTickMark: 'none', tickLblPos: 'nextTo' }),
    `<c:spPr>${NO_LINE}</c:spPr>${lettering('tx2')}`,
    values({ crossAx: 1, crosses: isLine ? 'autoZero' : 'max', crossBetween: 'between' }),
    `${values(majorUnit ? { majorUnit } : {})}</c:valAx>`,
  ].join('')
}

/** The axis has zero on it. Its ends are left open where they can be, so that it follows an edit. */
function rangeOf({ isLine, series, area }: Plot): {
  max?: number
  min?: number
  majorUnit?: number
} {
  const points = series.flatMap(({ points }) => points).filter((point) => point !== undefined)
  const lowest = Math.min(...points.map(({ value }) => value))
  const highest = Math.max(0, ...points.map(({ value }) => value))
  if (lowest >= 0) return { min: 0 }
  const max = highest === 0 ? { max: 0 } : {}
  if (isLine) return max
  // The label of a negative bar needs room between its end and the names.
  const labels = widest(points.filter(({ value }) => value < 0).map(({ label }) => label))
  const share = Math.min(0.4, (labels + 16) / area.width)
  const end = lowest - (1.3 * (highest - lowest) * share) / (1 - share)
  const power = 10 ** Math.floor(Math.log10((highest - end) / 6))
  const step = [1, 2, 5, 10].map((n) => n * power).find((one) => one * 6 >= highest - end) ?? power
  const rounded = (value: number): number => Number(value.toPrecision(12))
  return { ...max, min: rounded(Math.floor(end / step) * step), majorUnit: rounded(step) }
}

function titleXml(text: string, { size, isBold }: Font, colour: string, degrees = 0): string {
  const style = `sz="${size * 100}" b="${Number(isBold === true)}"`
  return (
    `<c:title><c:tx><c:rich><a:bodyPr rot="${degrees * 60_000}" vert="horz"/><a:p><a:pPr><a:defRPr ${style}/></a:pPr>` +
    `<a:r><a:rPr ${style}>${fill(colour)}</a:rPr><a:t>${escaped(text)}</a:t></a:r></a:p></c:rich></c:tx>` +
    `${values({ overlay: 0 })}</c:title>`
  )
}

function lettering(colour: string, rotation = 0): string {
  const style = `<a:defRPr sz="${LABEL.size * 100}">${fill(colour)}</a:defRPr>`
  return `<c:txPr><a:bodyPr rot="${rotation}" vert="horz"/><a:lstStyle/><a:p><a:pPr>${style}</a:pPr><a:endParaRPr/></a:p></c:txPr>`
}

function texts(range: string, all: string[]): string {
  return `<c:strRef><c:f>${SHEET}!${range}</c:f><c:strCache>${cache(all)}</c:strCache></c:strRef>`
}

function cache(all: (string | number | undefined)[]): string {
  const points = all.map((one, at) =>
    one === undefined ? '' : `<c:pt idx="${at}"><c:v>${escaped(`${one}`)}</c:v></c:pt>`,
  )
  return values({ ptCount: all.length }) + points.join('')
}

/** Most of a chart's elements are only a name and a value. */
function values(named: Record<string, string | number>): string {
  return Object.entries(named)
    .map(([name, value]) => `<c:${name} val="${value}"/>`)
    .join('')
}

function plainText(text: string): string {
  return textOf(shown([{ text }])).trim()
}

function cut(text: string, font: Font, width: number, lines: number): string {
  const room = { width, height: lines * 1.5 * font.size }
  return textOf(cutToFit([{ text: plainText(text) }], font, room))
}

function widest(labels: string[]): number {
  return Math.max(...labels.map((label) => widthOf(label, LABEL)))
}
