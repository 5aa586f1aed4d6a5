import { giveWay } from '../lib/give-way.ts'
import { ascending, firstThatFit, runsOf, unique } from '../lib/text.ts'
import type { Excerpt } from '../report/source.ts'
import type { Document } from './document.ts'
import { findSections, findTables, outlineOf } from './outline.ts'
import { passagesOf } from './passages.ts'
import { tablesOf } from './tables/named.ts'

// A document's passages in reading order, and the parts in which a long one is read.

export interface Placed {
  excerpt: Excerpt
  /** The position of the block in which it begins. */
  block: number
  /** The title of the outermost section that holds it, or empty. */
  chapter: string
}

/** What is not given does not narrow it. */
export interface Wanted {
  pages?: number[] | null
  /** Words of its heading. */
  section?: string | null
  /** Its name, or words of its caption. */
  table?: string | null
}

/** A passage with a source of its own is shown with its author and date, which may outweigh its words. */
const ATTRIBUTION_CHARACTERS = 100

const known = new WeakMap<Document, Promise<Placed[]>>()

/** They are the very passages that a search finds. */
export function inOrder(document: Document): Promise<Placed[]> {
  const placed = known.get(document) ?? place(document)
  known.set(document, placed)
  return placed
}

export async function passagesIn(
  document: Document,
  { pages, section, table }: Wanted,
): Promise<Placed[]> {
  const sections = section ? findSections(outlineOf(document), section) : undefined
  const tables = table ? findTables(tablesOf(document), table) : undefined
  const inTables = new Set<unknown>(tables?.flatMap(({ blocks }) => blocks))
  return (await inOrder(document)).filter(
    ({ excerpt: { page, slide }, block }) =>
      (!pages?.length || pages.includes(page ?? slide ?? 0)) &&
      (!sections || sections.some(({ start, end }) => start <= block && block < end)) &&
      (!tables || inTables.has(document.blocks[block])),
  )
}

export async function passagesInAny(document: Document, wanted: Wanted[]): Promise<Placed[]> {
  const chosen = new Set((await Promise.all(wanted.map((one) => passagesIn(document, one)))).flat())
  return (await inOrder(document)).filter((one) => chosen.has(one))
}

async function place(document: Document): Promise<Placed[]> {
  const chapters = chaptersOf(document)
  const placed = new Map<string, Placed>()
  let at = -1
  for (const { excerpt, block } of passagesOf(document)) {
    while ((chapters[at + 1]?.start ?? Infinity) <= block) at += 1
    const chapter = chapters[at]?.title ?? ''
    if (!placed.has(keyOf(excerpt))) placed.set(keyOf(excerpt), { excerpt, block, chapter })
    await giveWay()
  }
  return [...placed.values()]
}

/** A lone outermost heading is the document's title, and its chapters lie one level down. */
function chaptersOf(document: Document): { title: string; start: number }[] {
  const outline = outlineOf(document)
  const levels = ascending(outline.map(({ level }) => level))
  const upTo = (deepest: number): typeof outline => outline.filter(({ level }) => level <= deepest)
  return levels.map(upTo).find(({ length }) => length > 1) ?? outline
}

/** Equal for one passage of a document, also once it has been stored. */
export function keyOf({ page, slide, sheet, source, text }: Excerpt): string {
  return `${source.partOf ? source.location : (page ?? slide ?? sheet ?? '')} ${text}`
}

export function charactersOf(passages: Placed[]): number {
  return passages.reduce((sum, { excerpt }) => sum + sizeOf(excerpt), 0)
}

function sizeOf({ text, source }: Excerpt): number {
  return text.length + (source.partOf ? ATTRIBUTION_CHARACTERS : 0)
}

/** Short chapters share a part. A long one has parts of its own, of about equal size. */
export function inParts(passages: Placed[], maxCharacters: number): Placed[][] {
  const parts: Placed[][] = []
  let room = 0
  for (const chapter of runsOf(passages, (next, [first]) => next.chapter === first.chapter)) {
    const size = charactersOf(chapter)
    if (size <= room) {
      parts.at(-1)?.push(...chapter)
      room -= size
    } else {
      parts.push(...cut(chapter, size / Math.ceil(size / maxCharacters)))
      room = maxCharacters - size
    }
  }
  return parts
}

/** The first passages, as many as fit, and at least one. */
export function opening(passages: Placed[], maxCharacters: number): Placed[] {
  return firstThatFit(passages, maxCharacters, ({ excerpt }) => sizeOf(excerpt), 1)
}

function cut(passages: Placed[], size: number): Placed[][] {
  const parts: Placed[][] = []
  let before = 0
  for (const one of passages) {
    if (before >= parts.length * size) parts.push([])
    parts.at(-1)?.push(one)
    before += sizeOf(one.excerpt)
  }
  return parts
}

export function pagesOf(passages: Placed[]): number[] {
  return unique(passages.flatMap(({ excerpt }) => excerpt.page ?? excerpt.slide ?? []))
}

/** Such as "3–5, 9". */
export function asRanges(pages: number[]): string {
  const has = new Set(pages)
  const starts = ascending(pages).filter((page) => !has.has(page - 1))
  const ends = ascending(pages).filter((page) => !has.has(page + 1))
  return starts.map((start, at) => unique([start, ends[at]]).join('–')).join(', ')
}
