import { Selection } from './publisher.ts'

// A table's location is the publisher's own page, for people. Its fragment, which no browser sends,
// holds the request, and ends in the publisher's id, after which the table is named in SQL.

export interface SeriesRequest {
  publisherId: string
  code: string
  selection: Selection
}

export function locationOf(page: string, { publisherId, code, selection }: SeriesRequest): string {
  const fields = Object.entries({ series: code, ...selection })
  const request = new URLSearchParams(
    fields.map(([name, value]): [string, string] => [name, String(value)]),
  )
  return `${page}#${request}/${publisherId}`
}

export function requestAt(location: string): SeriesRequest | undefined {
  const [, request, publisherId] = /#([^#/]+)\/(\w+)$/.exec(location) ?? []
  const { series, countries, partners, ...rest } = Object.fromEntries(new URLSearchParams(request))
  const lists = { countries: countries?.split(','), partners: partners?.split(',') }
  const selection = Selection.safeParse({ ...rest, ...lists }).data
  return publisherId && series && selection ? { publisherId, code: series, selection } : undefined
}
