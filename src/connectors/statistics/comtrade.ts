import { z } from 'zod'
import type { SearchConfig } from '../../config/config.ts'
import { dateOf } from '../../documents/dates.ts'
import { clip } from '../../lib/text.ts'
import type { Work } from '../../lib/waiting.ts'
import { OutageError } from '../web/back-ends/back-end.ts'
import type { Meaning } from '../web/back-ends/client.ts'
import type { Reply } from '../web/http.ts'
import { createPace } from '../web/pace.ts'
import { createApi } from './api.ts'
import { catalogueOf, keptForADay, matchesIn } from './catalogue.ts'
import {
  codesOf,
  type Entry,
  type Observation,
  type Publisher,
  RequestError,
  type Selection,
  type Series,
  unknownCountry,
  yearsWanted,
} from './publisher.ts'
import { createQueue } from './queue.ts'

// Yearly trade in goods, from the preview API, which needs no key and has no paging.

const SITE = 'https://comtradeplus.un.org/TradeFlow'
/** Each year is a request of its own. */
const YEARS = { usual: 3, most: 6 }
const MAX_ROWS = 500
const MAX_NAME_CHARACTERS = 70
const LISTS_AT_ONCE = 3
/** Otherwise each total comes with its parts by second partner, transport and customs procedure. */
const ONLY_TOTALS = { partner2Code: 0, motCode: 0, customsCode: 'C00' }
const LEVELS: Entry[] = [
  { code: 'AG2', title: 'All commodities, by chapter' },
  { code: 'AG4', title: 'All commodities, by heading' },
]

const Area = z.object({
  id: z.number(),
  text: z.string().trim(),
  reporterCodeIsoAlpha3: z.string().trim().nullish(),
  PartnerCodeIsoAlpha3: z.string().trim().nullish(),
  entryExpiredDate: z.string().nullish(),
  isGroup: z.unknown().optional(),
})
type Area = z.output<typeof Area>
const WORLD: Area = { id: 0, text: 'World', PartnerCodeIsoAlpha3: 'WLD' }
const Commodity = z.object({ id: z.string(), text: z.string() })
const Release = z.object({ period: z.coerce.number(), lastReleased: z.string().nullish() })
const Row = z.object({
  period: z.coerce.number(),
  reporterCode: z.number(),
  partnerCode: z.number(),
  cmdCode: z.string(),
  primaryValue: z.number().nullish(),
  netWgt: z.number().nullish(),
})
type Row = z.output<typeof Row>

export function createComtrade({ comtrade: { url, gapMs }, contact }: SearchConfig): Publisher {
  const meaningOf = ({ status }: Reply): Meaning =>
    status === 403 ? { outage: 'quota-spent' } : status === 429 ? { waitMs: gapMs } : {}
  const api = createApi(`${url}/public/v1`, contact, { pace: createPace(1, gapMs), meaningOf })
  const files = createApi(`${url}/files/v1/app/reference`, contact, {
    pace: createPace(LISTS_AT_ONCE),
  })

  const listIn =
    <Item>(file: string, item: z.ZodType<Item>): Work<Item[]> =>
    async (signal) =>
      (await files(file, {}, z.object({ results: z.array(item) }), signal)).results
  const reporters = keptForADay(listIn('Reporters.json', Area))
  const partners = keptForADay(listIn('partnerAreas.json', Area))
  const commodities = keptForADay(async (signal) => {
    const all = await listIn('HS.json', Commodity)(signal)
    const entries = all.map(({ id, text }) => ({ code: id, title: text.replace(/^\w+ - /, '') }))
    return catalogueOf([...entries, ...LEVELS])
  })

  async function ask<Item>(
    what: 'getDA' | 'preview',
    parameters: Record<string, string | number | undefined>,
    item: z.ZodType<Item>,
    signal: AbortSignal,
  ): Promise<Item[]> {
    const shape = z.object({ data: z.array(item).nullish(), error: z.string().nullish() })
    const { data, error } = await api(`${what}/C/A/HS`, parameters, shape, signal)
    if (error || !data) throw new OutageError('down', `it answered with an error: ${error}`)
    return data
  }

  async function get(code: string, selection: Selection, signal: AbortSignal): Promise<Series> {
    const [goods, reporting, others] = await Promise.all([
      commodities(signal),
      reporters(signal),
      partners(signal),
    ])
    const names = new Map(goods.map((one) => [one.code, one.title]))
    if (!names.has(code))
      throw new RequestError('Give one HS code that "find" gave, TOTAL, or AG2 for each chapter.')
    const { flow } = selection
    if (!flow) throw new RequestError('Give "flow": exports or imports.')
    const countries = codesOf(selection.countries, 'IDN')
    if (countries.includes('ALL'))
      throw new RequestError('Name the countries that report. Only "partners" may be all.')
    // Where two areas share a code, as France does, trade is filed under the one that reports.
    const areas = [WORLD, ...reporting, ...others]
    const partnerCodes = codesOf(selection.partners, 'WLD')
    const reporterCode = numbersOf(countries, reporting)
    const partnerCode = partnerCodes.includes('ALL') ? undefined : numbersOf(partnerCodes, areas)
    const releases = await ask('getDA', { reporterCode }, Release, signal)
    const available = releases.map(({ period }) => period)
    const { years, from, to } = yearsWanted(available, selection, YEARS)
    const flowCode = flow === 'exports' ? 'X' : 'M'
    const parameters = { reporterCode, partnerCode, flowCode, cmdCode: code, ...ONLY_TOTALS }
    const byYear: Row[][] = []
    for (const period of years)
      byYear.push(await ask('preview', { ...parameters, period }, Row, signal))
    const page = new URLSearchParams({
      Frequency: 'A',
      Flows: flowCode,
      CommodityCodes: code,
      Partners: partnerCode ?? 'all',
      Reporters: reporterCode,
      period: years.join(),
    })
    const name = clip(names.get(code) ?? '', MAX_NAME_CHARACTERS)
    return {
      title: `${flow === 'exports' ? 'Exports' : 'Imports'}: ${name}, HS ${code}`,
      revised: releases
        .flatMap(
          ({ period, lastReleased }) => (years.includes(period) && dateOf(lastReleased)) || [],
        )
        .sort()
        .at(-1),
      isCut: byYear.some(({ length }) => length >= MAX_ROWS),
      page: `${SITE}?${page}`,
      selection: { countries, partners: partnerCodes, flow, from, to },
      ...tableOf(byYear.flat(), areas, LEVELS.some((one) => one.code === code) && names),
    }
  }

  return {
    id: 'comtrade',
    name: 'UN Comtrade',
    offers: 'UN Comtrade (trade in goods; English words)',
    site: SITE,
    queue: createQueue(1),
    apiUrl: url,
    find: async (words, signal) => matchesIn(await commodities(signal), words),
    get,
    check: (signal) => ask('getDA', { reporterCode: 360 }, Release, signal),
  }
}

function numbersOf(codes: string[], areas: Area[]): string {
  const current = areas.filter(({ entryExpiredDate }) => !entryExpiredDate)
  const numbers = codes.map((code) => {
    const area = current.find((one) =>
      [one.reporterCodeIsoAlpha3, one.PartnerCodeIsoAlpha3, one.text.toUpperCase()].includes(code),
    )
    if (!area) throw unknownCountry(code)
    return area.id
  })
  return numbers.join()
}

/** The latest year comes first, and its largest flows. `goods` is given where rows differ in them. */
function tableOf(
  rows: Row[],
  areas: Area[],
  goods: Map<string, string> | false,
): Pick<Series, 'headings' | 'observations'> {
  const byNumber = new Map(areas.toReversed().map((area) => [area.id, area]))
  const isGroup = (id: number): boolean => id === WORLD.id || byNumber.get(id)?.isGroup === true
  /** Where all rows are of the world, none of them contains another. */
  const sumsOthers = (row: Row, side: 'reporterCode' | 'partnerCode'): boolean =>
    isGroup(row[side]) && rows.some((other) => other[side] !== row[side])
  const observations = rows
    .toSorted((a, b) => b.period - a.period || (b.primaryValue ?? 0) - (a.primaryValue ?? 0))
    .flatMap((row): Observation[] => {
      const { reporterCode, partnerCode, cmdCode, period, primaryValue, netWgt } = row
      const labels = [reporterCode, partnerCode].map((id) => byNumber.get(id)?.text ?? `Area ${id}`)
      if (goods) labels.push(clip(`HS ${cmdCode} ${goods.get(cmdCode) ?? ''}`, MAX_NAME_CHARACTERS))
      const isAggregate = sumsOthers(row, 'reporterCode') || sumsOthers(row, 'partnerCode')
      const rowId = [reporterCode, partnerCode, cmdCode].join()
      const own = { rowId, labels, ...(isAggregate && { marks: { isAggregate } }) }
      return [
        { ...own, heading: `Value ${period} (US$)`, value: primaryValue ?? undefined },
        // A weight that was not reported is often given as 0.
        { ...own, heading: `Net weight ${period} (kg)`, value: netWgt || undefined },
      ]
    })
  return { headings: ['Reporter', 'Partner', ...(goods ? ['Commodity'] : [])], observations }
}
