import { z } from 'zod'
import type { Block, Document } from '../../../documents/document.ts'
import type { Messages } from '../../../i18n/en.ts'
import { isoDay } from '../../../lib/text.ts'
import type { Excerpt, Source } from '../../../report/source.ts'
import { Unavailable } from '../../provider.ts'
import { parseAnswer, type RepositoryApi } from '../api.ts'

// What every look-up reads with, and the document that it makes.

export const PAGE_SIZE = 100

export interface Reading {
  api: RepositoryApi
  name: string
  /** The repository's page. */
  home: string
  words: Messages
}

/** A part of a document. With no source, it is cited as the document. */
export interface Section extends Pick<Excerpt, 'text'>, Partial<Pick<Excerpt, 'source'>> {}

export async function get<Shape extends z.ZodType>(
  { api }: Reading,
  path: string,
  shape: Shape,
): Promise<z.output<Shape>> {
  return parseAnswer(shape, (await api.get(path)).data)
}

/** One entry of another shape costs only itself. */
export function listOf<Shape extends z.ZodType>(shape: Shape): z.ZodType<z.output<Shape>[]> {
  return z
    .array(z.unknown())
    .transform((all) => all.flatMap((one) => shape.safeParse(one).data ?? []))
}

/** Nothing but digits goes into a path. */
export function numberIn(id: string): number {
  const [, digits] = /^#?(\d{1,15})$/.exec(id.trim()) ?? []
  if (!digits) throw new Unavailable('not-found')
  return Number(digits)
}

/** A search or a redirect, as of a transferred issue, can lead to another repository. */
export function isWithin({ home }: Pick<Reading, 'home'>, url: string | undefined): url is string {
  return url?.toLowerCase().startsWith(`${home.toLowerCase()}/`) ?? false
}

export function sourceOf(
  { name, home }: Reading,
  title: string,
  url: string | undefined,
  at?: string | null,
): Source {
  return {
    location: url ?? home,
    title,
    publisher: name,
    ...(at && { date: isoDay(new Date(at)) }),
  }
}

export function facts(...all: (string | false | null | undefined)[]): string {
  return all.filter(Boolean).join(' · ')
}

/** Lines stay lines, and no passage runs from one section into the next. */
export function documentOf(source: Source, sections: Section[]): Document {
  const blocks = sections.flatMap(({ text, source: own }): Block[] => {
    const cited = own && { source: { ...own, partOf: source.location } }
    const lines = text.split('\n').filter((line) => line.trim())
    return [
      { kind: 'heading', text: own?.title ?? '', level: 1, ...cited },
      ...lines.map((line): Block => ({ kind: 'item', text: line, ...cited })),
    ]
  })
  return { source, blocks }
}
