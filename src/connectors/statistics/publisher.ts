import { z } from 'zod'
import { ascending, unique } from '../../lib/text.ts'
import type { RowMarks } from '../../report/tables/table.ts'
import type { Queue } from './queue.ts'

const codes = z.array(z.string()).nullish()
const year = z.coerce.number().nullish()

/** What is wanted of a series. A researcher gives it, and a table's location holds it. */
export const Selection = z.object({
  countries: codes.describe('ISO3 codes, or all. Default IDN'),
  partners: codes.describe('Comtrade: likewise. Default the world'),
  flow: z.enum(['exports', 'imports']).nullish(),
  from: year.describe('Year'),
  to: year,
})
export type Selection = z.output<typeof Selection>

/** An office that publishes statistics. Its methods throw `RequestError` or, for an outage, anything else. */
export interface Publisher {
  /** As `RISET_SEARCH` and the ids of its series have it. */
  id: string
  /** As people see it. */
  name: string
  /** Tells a researcher what it has, in a few words. */
  offers: string
  /** What the addresses of its tables' own pages start with. */
  site: string
  apiUrl: string
  /** Where a table waits for its turn, before its time starts. */
  queue: Queue
  find(words: string, signal: AbortSignal): Promise<Matches>
  get(code: string, selection: Selection, signal: AbortSignal): Promise<Series>
  /** Makes one small request, to see that the service answers. */
  check(signal: AbortSignal): Promise<unknown>
}

export interface Entry {
  code: string
  title: string
}

export interface Matches {
  /** The best first. */
  entries: Entry[]
  total: number
}

export interface Series {
  title: string
  /** As the publisher writes it, unless headings have their own. */
  unit?: string
  /** The day of its last revision. */
  revised: string | undefined
  /** Where a person can see it. */
  page: string
  /** With its defaults filled in, so that it means the same next year. */
  selection: Selection
  /** One for each of an observation's labels. */
  headings: string[]
  /** Rows and columns take the order in which they first occur. */
  observations: Observation[]
  note?: string
  /** Set if the publisher has more rows than it gave. */
  isCut?: boolean
}

export interface Observation {
  /** The publisher's own for its row, since two rows may have the same labels. */
  rowId: string
  labels: string[]
  /** Its column's, which names the period. */
  heading: string
  /** Undefined where the publisher has no figure. */
  value: number | undefined
  marks?: RowMarks
}

/** What was asked for cannot be had. The message says what to ask instead. */
export class RequestError extends Error {
  override readonly name = 'RequestError'
}

/** Those of a publisher's years that are wanted, in order: by default, the latest few. */
export function yearsWanted(
  available: number[],
  { from, to }: Selection,
  { usual, most }: { usual: number; most: number },
): { years: number[]; from: number; to: number } {
  const all = ascending(available)
  const within = all.filter((one) => one >= (from ?? one) && one <= (to ?? one))
  const years = from ? within : within.slice(-usual)
  const [first, last] = [years[0], years.at(-1)]
  if (first === undefined || last === undefined) {
    const range = all.length > 0 ? `Ask within ${all[0]} to ${all.at(-1)}.` : 'It has none at all.'
    throw new RequestError(`It has no figures for those years. ${range}`)
  }
  if (years.length > most) throw new RequestError(`Ask for at most ${most} years at a time.`)
  return { years, from: first, to: last }
}

/** In capitals and in order, so that one selection has one location. */
export function codesOf(given: string[] | null | undefined, usual: string): string[] {
  const all = given?.length ? given : [usual]
  return unique(all.map((code) => code.trim().toUpperCase())).sort()
}

export function unknownCountry(code: string): RequestError {
  return new RequestError(`It has no country “${code}”. Give ISO3 codes, such as IDN or MYS.`)
}
