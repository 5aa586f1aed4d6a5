import type { Messages } from '../../../i18n/en.ts'
import { clip, oneLine, unique } from '../../../lib/text.ts'
import type { Chart, Datum, NumberedSource } from '../../../report/report.ts'
import { periodLabel } from './periods.ts'

/** How a chart shows its values: 17.500.000 units are 17,5 on an axis of millions, and labelled 17,5 juta. */
export interface Scale {
  divisor: number
  title: string
  label(point: Pick<Datum, 'value' | 'bound'>): string
}

/** A bound may have been "more than" or "at least", and ≥ is true of both. Rounding may only loosen it. */
const SIGNS = { about: '≈', above: '≥', below: '≤' }
const ROUNDING = { about: 'halfExpand', above: 'floor', below: 'ceil' } as const
const IN_WORDS = { notation: 'compact', compactDisplay: 'long' } as const
const MAX_TITLE_CHARACTERS = 160
const MAX_NAME_CHARACTERS = 60
const MAX_NAMED_SOURCES = 6
/** Slack takes 1,000, and the count of what is left out needs some of them. */
const MAX_ALT_CHARACTERS = 970

export function chartTitleOf({ points }: Chart, words: Messages): string {
  const subjects = unique(points.map(({ subject }) => subject))
  const periods = unique(points.map(({ period }) => period)).sort()
  const ends = unique([...periods.slice(0, 1), ...periods.slice(-1)])
  const span = ends.map((period) => periodLabel(period, words)).join(' – ')
  const what = [points[0]?.measure, subjects.length === 1 && subjects[0]].filter(Boolean).join(': ')
  const title = oneLine([clip(what, MAX_TITLE_CHARACTERS), span].filter(Boolean).join(', '))
  return title.replace(/^\p{Ll}(?!\p{Lu})/u, (letter) => letter.toUpperCase())
}

export function scaleOf({ points }: Chart, { locale }: Messages): Scale {
  const largest = Math.max(...points.map(({ value }) => Math.abs(value)))
  const divisor = [1e12, 1e9, 1e6].find((step) => largest >= step) ?? 1
  const word = new Intl.NumberFormat(locale, IN_WORDS)
    .formatToParts(divisor)
    .find(({ type }) => type === 'compact')?.value
  const unit = clip(points[0]?.unit ?? '', MAX_NAME_CHARACTERS)
  return {
    divisor,
    title: unit && word ? `${unit} (${word})` : (word ?? unit),
    label({ value, bound }) {
      const isLarge = Math.abs(value) >= 1e6
      const written = (digits: number): string =>
        value.toLocaleString(locale, {
          ...(isLarge && IN_WORDS),
          maximumSignificantDigits: digits,
          // Never rounded to tens, whose zero would pass for a digit.
          maximumFractionDigits: 0,
          roundingPriority: 'morePrecision',
          roundingMode: ROUNDING[bound ?? 'about'],
        })
      const figure = written(isLarge ? 4 : 8)
      return qualified(figure, bound ?? (figure === written(15) ? undefined : 'about'))
    },
  }
}

export function qualified(figure: string, bound: Datum['bound']): string {
  return bound ? `${SIGNS[bound]} ${figure}`.trim() : figure
}

export function sourceLineOf(
  { points }: Chart,
  sources: NumberedSource[],
  words: Messages,
): string {
  const cited = new Set(points.flatMap(({ citations }) => citations.map(({ source }) => source)))
  const names = sources
    .filter(({ n }) => cited.has(n))
    .map(({ n, publisher, title }) =>
      cited.size > MAX_NAMED_SOURCES
        ? `[${n}]`
        : `[${n}] ${clip(publisher ?? title, MAX_NAME_CHARACTERS)}`,
    )
  return `${words.exported.chart.source}: ${names.join('; ')}`
}

/** What a reader must know before trusting it. */
export function remarksOn(
  { type, points, omitsDisputed, omitted }: Chart,
  { exported }: Messages,
): string[] {
  const restsOnOcr = points.some(({ citations }) => citations.some(({ isOcr }) => isOcr))
  return [
    ...(omitted ? [exported.chart.omits[type](omitted)] : []),
    ...(omitsDisputed ? [exported.chart.omitsDisputed] : []),
    ...(restsOnOcr ? [exported.chart.restsOnOcr] : []),
  ]
}

export function altTextOf(chart: Chart, words: Messages): string {
  const labels = words.exported.chart
  const unit = clip(chart.points[0]?.unit ?? '', MAX_NAME_CHARACTERS)
  const remark = remarksOn(chart, words)
    .map((one) => ` ${one}`)
    .join('')
  const head = `${labels[chart.type]}. ${chartTitleOf(chart, words)}${unit && ` (${unit})`}.${remark}`
  const figures = chart.points.map((point) => figureOf(point, chart, words))
  const fitting = figures.filter(
    (_, n) => `${head} ${figures.slice(0, n + 1).join('; ')}`.length <= MAX_ALT_CHARACTERS,
  )
  const rest = figures.length > fitting.length ? [labels.more(figures.length - fitting.length)] : []
  return oneLine(`${head} ${[...fitting, ...rest].join('; ')}.`)
}

function figureOf(point: Datum, { type, points }: Chart, words: Messages): string {
  const isOneOfSeveral = points.some(({ subject }) => subject !== point.subject)
  const names = [
    (type === 'bar' || isOneOfSeveral) && clip(point.subject, MAX_NAME_CHARACTERS),
    type === 'line' && periodLabel(point.period, words),
  ]
  const value = point.value.toLocaleString(words.locale, { maximumSignificantDigits: 15 })
  return `${names.filter(Boolean).join(', ')}: ${qualified(value, point.bound)}`
}
