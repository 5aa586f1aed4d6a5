import { type Block, type Document, tidy } from '../../documents/document.ts'
import { clip, grouped, unique } from '../../lib/text.ts'
import type { Source } from '../../report/source.ts'
import type { Column, Row, Table } from '../../report/tables/table.ts'
import type { Observation, Series } from './publisher.ts'
import { measureOf } from './unit.ts'

const MISSING = '–'
const CUT = 'Incomplete: the publisher cut this table short, so its rows give no total or ranking.'
const MAX_NOTE_CHARACTERS = 1000
const FIGURE = new Intl.NumberFormat('en', { maximumSignificantDigits: 15 })

/** A series as one table, with a row for each subject and a column for each period. */
export function seriesDocument(series: Series, source: Omit<Source, 'title'>): Document {
  const { revised, note, isCut } = series
  const notes: Block[] = note
    ? [{ kind: 'paragraph', text: clip(tidy(note), MAX_NOTE_CHARACTERS) }]
    : []
  return {
    source: { ...source, title: tidy(series.title), ...(revised && { date: revised }) },
    blocks: [{ kind: 'table', table: tableOf(series) }, ...notes],
    ...(isCut && { omissions: [{ cause: 'cut-short' }] }),
  }
}

function tableOf({ title, unit = '', headings, observations, isCut }: Series): Table {
  const filled = new Set(
    observations.flatMap(({ heading, value }) => (value === undefined ? [] : heading)),
  )
  const periods = unique(observations.map(({ heading }) => heading)).filter((one) =>
    filled.has(one),
  )
  return {
    title: [],
    caption: [tidy(title.includes(unit) ? title : `${title} (${unit})`), ...(isCut ? [CUT] : [])],
    measure: measureOf(unit),
    columns: [
      ...headings.map((heading): Column => ({ heading: tidy(heading), holds: 'labels' })),
      ...periods.map(
        (heading): Column => ({
          heading: tidy(heading),
          holds: 'figures',
          decimalMark: '.',
          isOfSeries: true,
        }),
      ),
    ],
    rows: grouped(observations, ({ rowId }) => rowId).map((all) => rowOf(all, periods)),
  }
}

function rowOf(observations: Observation[], periods: string[]): Row {
  const { labels = [], marks } = observations[0] ?? {}
  const values = new Map(observations.map(({ heading, value }) => [heading, value]))
  const figures = periods.map((period) => {
    const value = values.get(period)
    return value === undefined ? MISSING : FIGURE.format(value)
  })
  return { cells: [...labels.map(tidy), ...figures], ...(marks && { marks }) }
}
