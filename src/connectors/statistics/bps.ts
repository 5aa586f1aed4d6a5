import { z } from 'zod'
import type { SearchConfig } from '../../config/config.ts'
import { badSetting } from '../../config/settings.ts'
import { dateOf } from '../../documents/dates.ts'
import { messageOf } from '../../lib/errors.ts'
import { concealing } from '../../lib/log.ts'
import { grouped, inGroups } from '../../lib/text.ts'
import type { RowMarks } from '../../report/tables/table.ts'
import { OutageError } from '../web/back-ends/back-end.ts'
import { textOfHtml } from '../web/back-ends/brave.ts'
import { createPace } from '../web/pace.ts'
import { createApi } from './api.ts'
import {
  codesOf,
  type Matches,
  type Observation,
  type Publisher,
  RequestError,
  type Selection,
  type Series,
  yearsWanted,
} from './publisher.ts'
import { createQueue } from './queue.ts'
import { unitOf } from './unit.ts'

// The dynamic tables of Statistics Indonesia's head office. In its terms a table is a `var`, its rows
// are `vervar`, its columns `turvar`, its years `th` or `tahun`, and the parts of a year `turtahun`.

const SITE = 'https://www.bps.go.id/id/statistics-table/'
const HEAD_OFFICE = '0000'
const INDONESIA = '9999'
/** The id of the only `turvar` or `turtahun` of a table that is not divided so. */
const UNDIVIDED = '0'
const NO_UNIT = /^(?:tidak ada satuan|-)$/i
const YEARS = { usual: 4, most: 12 }
/** The service refuses more than three, and clients have been held to two. */
const YEARS_A_REQUEST = 2
/** A page always has ten entries. */
const MAX_PAGES = { var: 3, th: 10 }

const id = z.union([z.string(), z.number()]).transform(String)
const Status = z.looseObject({
  status: z.string(),
  message: z.string().nullish(),
  'data-availability': z.string().nullish(),
})
const Paging = z.object({ pages: z.coerce.number(), total: z.coerce.number() })
const Variable = z.object({ var_id: id, title: z.string(), unit: z.string().nullish() })
const Year = z.object({ th_id: id, th: id })
const Class = z.object({ val: id, label: id })
type Class = z.output<typeof Class>
const Data = z.object({
  last_update: z.string().nullish(),
  var: z.tuple([Class.extend({ unit: z.string().nullish(), note: z.string().nullish() })]),
  labelvervar: z.string().nullish(),
  vervar: z.array(Class),
  turvar: z.array(Class),
  tahun: z.array(Class),
  turtahun: z.array(Class),
  // PHP writes an empty object as an empty list.
  datacontent: z.record(z.string(), z.unknown()).or(z.tuple([]).transform(() => ({}))),
})
type Data = z.output<typeof Data>

type Parameters = Record<string, string | number>

export function createBps({ bps: { url, key }, contact }: SearchConfig): Publisher {
  if (!key) throw badSetting('BPS_API_KEY', 'is missing, though RISET_SEARCH names bps')
  const api = createApi(url, contact, { pace: createPace(1) })
  // The key is in every address, which an error or an answer may repeat.
  const conceal = concealing({ BPS_API_KEY: key })
  const plain = (html: string | null | undefined): string => conceal(textOfHtml(html ?? '')).trim()

  const unitIn = (html: string | null | undefined): string => plain(html).replace(NO_UNIT, '')

  /** Undefined if it has nothing. Its errors come with status 200. */
  async function ask<Answer>(
    parameters: Parameters,
    shape: z.ZodType<Answer>,
    signal: AbortSignal,
  ): Promise<Answer | undefined> {
    const all = { ...parameters, domain: HEAD_OFFICE, lang: 'ind', key }
    const answer = await api('list', all, Status.nullable(), signal).catch((error: unknown) => {
      if (error instanceof OutageError) throw error
      const cause = error instanceof Error && error.cause ? ` (${messageOf(error.cause)})` : ''
      throw new OutageError('down', conceal(messageOf(error) + cause))
    })
    if (answer && answer.status !== 'OK') {
      const message = plain(answer.message)
      throw /your key|user not found/i.test(message)
        ? new OutageError('bad-key', 'check BPS_API_KEY')
        : new OutageError('down', `it answered with an error: ${message}`)
    }
    if (!answer || answer['data-availability']?.includes('not-available')) return undefined
    const parsed = shape.safeParse(answer)
    if (!parsed.success) throw new OutageError('down', 'its answer has an unknown shape')
    return parsed.data
  }

  async function list<Item>(
    parameters: Parameters & { model: keyof typeof MAX_PAGES },
    item: z.ZodType<Item>,
    signal: AbortSignal,
  ): Promise<{ items: Item[]; total: number }> {
    const shape = z.object({ data: z.tuple([Paging, z.array(item)]) })
    const items: Item[] = []
    for (let page = 1; ; page++) {
      const [paging, some = []] = (await ask({ ...parameters, page }, shape, signal))?.data ?? []
      items.push(...some)
      if (page >= Math.min(paging?.pages ?? 0, MAX_PAGES[parameters.model]))
        return { items, total: paging?.total ?? items.length }
    }
  }

  async function find(keyword: string, signal: AbortSignal): Promise<Matches> {
    const { items, total } = await list({ model: 'var', keyword }, Variable, signal)
    const entries = items.map(({ var_id, title, unit }) => ({
      code: var_id,
      title: plain(unitIn(unit) ? `${title} (${unit})` : title),
    }))
    return { entries, total }
  }

  async function get(code: string, selection: Selection, signal: AbortSignal): Promise<Series> {
    if (!['IDN', 'ALL'].includes(codesOf(selection.countries, 'IDN').join()))
      throw new RequestError('It covers only Indonesia, and gives all regions. Give no countries.')
    const { items } = /^\d+$/.test(code)
      ? await list({ model: 'th', var: code }, Year, signal)
      : { items: [] }
    if (items.length === 0)
      throw new RequestError('It has no such table. Take an id that "find" gave.')
    const dated = items
      .map(({ th_id, th }) => ({ id: th_id, year: Number.parseInt(th, 10) }))
      .filter(({ year }) => year > 0)
      .sort((one, other) => one.year - other.year)
    const available = dated.map(({ year }) => year)
    const { years, from, to } = yearsWanted(available, selection, YEARS)
    const ids = dated.filter(({ year }) => years.includes(year)).map((one) => one.id)
    const parts: Data[] = []
    for (const some of inGroups(ids, YEARS_A_REQUEST)) {
      const part = await ask({ model: 'data', var: code, th: some.join(';') }, Data, signal)
      if (part) parts.push(part)
    }
    const last = parts.at(-1)
    const title = plain(last?.var[0].label)
    const slug = title.toLowerCase().replace(/[^a-z\d]+/g, '-')
    const isNational = ({ rowId }: Observation): number => Number(rowId === INDONESIA)
    return {
      title,
      unit: unitOf(title, unitIn(last?.var[0].unit)),
      note: plain(last?.var[0].note),
      revised: parts
        .flatMap(({ last_update }) => dateOf(last_update) ?? [])
        .sort()
        .at(-1),
      page: `${SITE}2/${btoa(`${code}#2`)}/${slug}.html`,
      selection: { from, to },
      headings: [plain(last?.labelvervar)],
      // A researcher is shown a table from its start, and BPS has the nation last.
      observations: parts
        .flatMap((part) => observationsIn(part, plain))
        .sort((one, other) => isNational(other) - isNational(one)),
    }
  }

  return {
    id: 'bps',
    name: 'BPS',
    offers: 'BPS (Indonesia and its regions; one or two Indonesian words)',
    site: SITE,
    queue: createQueue(1),
    apiUrl: url,
    find,
    get,
    check: (signal) => ask({ model: 'var', page: 1 }, z.unknown(), signal),
  }
}

/**
 * A figure's key joins five ids of no fixed width, so keys are built and never split. Classes and
 * parts of a year become columns, so that no sum adds "Jumlah" or "Tahunan" to what it consists of.
 */
function observationsIn(data: Data, plain: (html: string) => string): Observation[] {
  const figures = new Map(Object.entries(data.datacontent))
  const nameOf = ({ val, label }: Class): string => (val === UNDIVIDED ? '' : plain(label))
  const years = data.tahun.toSorted((one, other) => one.label.localeCompare(other.label))
  const columns = years.flatMap((year) =>
    data.turtahun.flatMap((part) =>
      data.turvar.map((kind) => ({
        key: `${data.var[0].val}${kind.val}${year.val}${part.val}`,
        heading: [nameOf(kind), `${nameOf(part)} ${plain(year.label)}`.trim()]
          .filter(Boolean)
          .join(', '),
      })),
    ),
  )
  // Two cells can come to one key, and then nothing tells whose figure it is.
  const keys = data.vervar.flatMap((row) => columns.map(({ key }) => row.val + key))
  for (const [key, twin] of grouped(keys, String)) if (key && twin) figures.delete(key)
  return data.vervar.flatMap((row) => {
    if (!columns.some(({ key }) => figures.has(row.val + key))) return []
    const own = { rowId: row.val, labels: [plain(row.label)], marks: marksOf(row, data.vervar) }
    return columns.map(({ key, heading }) => ({
      ...own,
      heading,
      value: numberOf(figures.get(row.val + key)),
    }))
  })
}

/** A province's code is that of its regencies with 00 at the end. */
function marksOf({ val, label }: Class, rows: Class[]): RowMarks | undefined {
  const isRegency = (other: Class): boolean =>
    other.val !== val && other.val.length === 4 && other.val.startsWith(val.slice(0, 2))
  if (val === INDONESIA || (/^\d\d00$/.test(val) && rows.some(isRegency)))
    return { isAggregate: true }
  return /^<(?:b|strong)>/i.test(label) ? { isBold: true } : undefined
}

/** A missing figure is left out, or is an empty text or a dash. */
function numberOf(given: unknown): number | undefined {
  if (typeof given === 'number') return given
  return typeof given === 'string' && /^-?\d+(?:\.\d+)?$/.test(given) ? Number(given) : undefined
}
