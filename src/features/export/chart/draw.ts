import { Resvg } from '@resvg/resvg-js'
import * as vega from 'vega'
import { type Config, compile } from 'vega-lite'
import type { Language } from '../../../i18n/language.ts'
import { messages } from '../../../i18n/messages.ts'
import type { Chart, NumberedSource } from '../../../report/report.ts'
import { CHART_FONT_FILES, missingFontsNote, widthOf } from '../fonts.ts'
import { COLOUR, type Picture } from '../pages/layout.ts'
import { altTextOf, chartTitleOf, remarksOn, sourceLineOf } from './labels.ts'
import { barPlot, drawable, LABEL_SIZE, linePlot, WIDTH } from './plots.ts'

export interface Drawing {
  chart: Chart
  sources: NumberedSource[]
  language: Language
}

interface TextMetrics {
  width(item: { fontSize?: number; limit?: number }, text: unknown): number
}

const ZOOM = 2.5
const TITLE_SIZE = 16
const NOTE_SIZE = 11
const MAX_AXIS_TITLE_WIDTH = 260

const refuse = (): Promise<never> => Promise.reject(new Error('A chart may load nothing.'))
const NO_LOADING: vega.Loader = { load: refuse, sanitize: refuse, http: refuse, file: refuse }

// Without a canvas Vega guesses at widths, and leaves wide margins. Its types omit this hook.
const { textMetrics } = vega as unknown as { textMetrics: TextMetrics }
textMetrics.width = ({ fontSize = LABEL_SIZE, limit }, text) =>
  Math.min(widthOf(String(text), fontSize), limit || Number.POSITIVE_INFINITY)

export async function drawChart({ chart, sources, language }: Drawing): Promise<Picture> {
  const words = messages[language]
  const title = wrapped(chartTitleOf(chart, words), TITLE_SIZE)
  const plot = chart.type === 'line' ? linePlot(chart, words) : barPlot(chart, words)
  const source = sourceLineOf(chart, sources, words)
  const notes = [
    ...remarksOn(chart, words),
    source,
    missingFontsNote(JSON.stringify([title, plot, drawable(source)]), words),
  ].flatMap((note) => (note ? wrapped(note, NOTE_SIZE) : []))
  const footnote = {
    orient: 'bottom',
    fontSize: NOTE_SIZE,
    fontWeight: 400,
    color: COLOUR.muted,
  } as const
  const { spec } = compile({
    title: { text: title, fontSize: TITLE_SIZE },
    vconcat: [{ title: { text: notes, ...footnote }, vconcat: [plot] }],
    padding: 16,
    config: configFor(words.locale),
  })
  const view = new vega.View(vega.parse(spec), { renderer: 'none', loader: NO_LOADING })
  const image = new Resvg(await svgOf(view), {
    fitTo: { mode: 'zoom', value: ZOOM },
    font: { loadSystemFonts: false, fontFiles: CHART_FONT_FILES, defaultFontFamily: 'Roboto' },
  }).render()
  return {
    bytes: image.asPng(),
    aspect: image.width / image.height,
    altText: altTextOf(chart, words),
  }
}

/** Vega only logs an error, and would hand over half a chart. */
async function svgOf(view: vega.View): Promise<string> {
  const errors: unknown[] = []
  Object.assign(view, { error: (error: unknown) => errors.push(error) })
  const svg = await view.toSVG().finally(() => view.finalize())
  if (errors.length > 0) throw new Error('The chart could not be drawn.', { cause: errors[0] })
  return svg
}

function configFor(locale: string): Config {
  const parts = new Intl.NumberFormat(locale).formatToParts(10_000.5)
  const sign = (name: string): string => parts.find(({ type }) => type === name)?.value ?? ''
  const labels = { labelFontSize: LABEL_SIZE, labelColor: COLOUR.text }
  return {
    // Vega-Lite would build each mark's description as an expression, with titles in it.
    aria: false,
    font: 'Roboto',
    locale: {
      number: {
        decimal: sign('decimal'),
        thousands: sign('group'),
        grouping: [3],
        currency: ['', ''],
      },
    },
    view: { stroke: null },
    title: { anchor: 'start', frame: 'bounds', offset: 14, fontWeight: 500, color: COLOUR.text },
    text: { fontSize: LABEL_SIZE, color: COLOUR.text },
    legend: labels,
    axis: {
      ...labels,
      ticks: false,
      labelPadding: 8,
      gridColor: COLOUR.rule,
      titleFontSize: LABEL_SIZE,
      titleFontWeight: 400,
      titleColor: COLOUR.muted,
      titlePadding: 8,
      titleLimit: MAX_AXIS_TITLE_WIDTH,
    },
  }
}

function wrapped(text: string, fontSize: number): string[] {
  const lines: string[] = []
  for (const word of drawable(text).match(/\S{1,40}/gu) ?? []) {
    const longer = `${lines.at(-1)} ${word}`
    if (lines.length > 0 && widthOf(longer, fontSize) < WIDTH) lines[lines.length - 1] = longer
    else lines.push(word)
  }
  return lines
}
