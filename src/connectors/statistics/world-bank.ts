import { z } from 'zod'
import type { SearchConfig } from '../../config/config.ts'
import { dateOf } from '../../documents/dates.ts'
import { OutageError } from '../web/back-ends/back-end.ts'
import { createPace } from '../web/pace.ts'
import { createApi } from './api.ts'
import { catalogueOf, keptForADay, matchesIn } from './catalogue.ts'
import {
  codesOf,
  type Publisher,
  RequestError,
  type Selection,
  type Series,
  unknownCountry,
  yearsWanted,
} from './publisher.ts'
import { createQueue } from './queue.ts'

// The World Development Indicators, which are source 2 of the Indicators API.

const SITE = 'https://data.worldbank.org/indicator/'
const SOURCE = 2
const FIRST_YEAR = 1960
const YEARS = { usual: 10, most: 30 }
const PER_PAGE = 1000
const MAX_PAGES = 5
const REQUESTS_AT_ONCE = 2
/** "Invalid value", and an indicator that was deleted or archived. */
const UNKNOWN_CODE = ['120', '175']

const Refusal = z.tuple([
  z.object({ message: z.array(z.object({ id: z.coerce.string(), key: z.string() })) }),
])
const Paging = z.object({ pages: z.coerce.number(), lastupdated: z.string().nullish() })
const Named = z.object({ id: z.string(), value: z.string() })
const Indicator = z.object({ id: z.string(), name: z.string() })
const Country = z.object({ id: z.string(), iso2Code: z.string(), region: Named })
const Row = z.object({
  indicator: Named,
  country: Named,
  date: z.string(),
  value: z.number().nullable(),
  unit: z.string().nullish(),
})

export function createWorldBank({ worldBank: { url }, contact }: SearchConfig): Publisher {
  const api = createApi(url, contact, { pace: createPace(REQUESTS_AT_ONCE) })

  async function list<Item>(
    path: string,
    parameters: { source?: number; date?: string },
    item: z.ZodType<Item>,
    signal: AbortSignal,
  ): Promise<{ items: Item[]; revised: string | undefined; isCut: boolean }> {
    const shape = z.union([Refusal, z.tuple([Paging, z.array(item).nullable()])])
    const items: Item[] = []
    for (let page = 1; ; page++) {
      const paged = { ...parameters, format: 'json', per_page: PER_PAGE, page }
      const [head, some] = await api(path, paged, shape, signal)
      if ('message' in head) throw errorOf(head, parameters.date !== undefined)
      items.push(...(some ?? []))
      if (page >= Math.min(head.pages, MAX_PAGES))
        return { items, revised: dateOf(head.lastupdated), isCut: head.pages > page }
    }
  }

  const countries = keptForADay(
    async (signal) => (await list('country', {}, Country, signal)).items,
  )
  const indicators = keptForADay(async (signal) => {
    const { items } = await list('indicator', { source: SOURCE }, Indicator, signal)
    return catalogueOf(items.map(({ id, name }) => ({ code: id, title: name })))
  })

  async function get(code: string, selection: Selection, signal: AbortSignal): Promise<Series> {
    if (!/^\w+(?:\.\w+)*$/.test(code)) throw unknownIndicator()
    const length = new Date().getUTCFullYear() - FIRST_YEAR + 1
    const available = Array.from({ length }, (_, n) => FIRST_YEAR + n)
    const { from, to } = yearsWanted(available, selection, YEARS)
    const known = await countries(signal)
    const codes = codesOf(selection.countries, 'IDN')
    const chosen = (codes.includes('ALL') ? [] : codes).map((one) => {
      const country = known.find(({ id, iso2Code }) => id === one || iso2Code === one)
      if (!country) throw unknownCountry(one)
      return country
    })
    const ids = codesOf(
      chosen.map(({ id }) => id),
      'all',
    )
    const path = `country/${ids.join(';').toLowerCase()}/indicator/${code}`
    const parameters = { source: SOURCE, date: `${from}:${to}` }
    const { items, revised, isCut } = await list(path, parameters, Row, signal)
    const title = items[0]?.indicator.value ?? code
    const groups = known.filter(({ region }) => region.id === 'NA').map((one) => one.iso2Code)
    const locations = chosen.map(({ iso2Code }) => iso2Code).join('-')
    return {
      title,
      // The field for it is nearly always empty.
      unit: items[0]?.unit || /\(([^()]*)\)[^()]*$/.exec(title)?.[1],
      revised,
      isCut,
      page: `${SITE}${code}${locations && `?locations=${locations}`}`,
      selection: { countries: ids, from, to },
      headings: ['Country'],
      observations: items
        .toSorted((one, other) => one.date.localeCompare(other.date))
        .map(({ country, date, value }) => ({
          rowId: country.id,
          labels: [country.value],
          heading: date,
          value: value ?? undefined,
          ...(groups.includes(country.id) && { marks: { isAggregate: true } }),
        })),
    }
  }

  return {
    id: 'worldbank',
    name: 'World Bank',
    offers: 'World Bank (countries; English words)',
    site: SITE,
    queue: createQueue(2),
    apiUrl: url,
    find: async (words, signal) => matchesIn(await indicators(signal), words),
    get,
    check: countries,
  }
}

/** It comes with status 200. */
function errorOf({ message: [first] }: z.output<typeof Refusal>[0], isOfSeries: boolean): Error {
  if (isOfSeries && UNKNOWN_CODE.includes(first?.id ?? '')) return unknownIndicator()
  return new OutageError('down', `error ${first?.id}: ${first?.key}`)
}

function unknownIndicator(): RequestError {
  return new RequestError('It has no such indicator. Take an id that "find" gave.')
}
