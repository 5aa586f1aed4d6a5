import { dominantLanguage } from '../i18n/known-words.ts'
import { LANGUAGES, type Language } from '../i18n/language.ts'
import { termsOf } from '../i18n/terms.ts'
import { giveWay } from '../lib/give-way.ts'
import { unique } from '../lib/text.ts'
import { isSamePosition } from '../report/source.ts'
import { type Document, firstPageOf } from './document.ts'
import { nameTermsOf } from './name.ts'
import { type Candidate, passagesOf } from './passages.ts'
import { keyOf, termKey } from './ranking/keys.ts'
import {
  addItem,
  createSegment,
  isFull,
  removeItems,
  SEGMENT_SIZE,
  type Segment,
} from './ranking/segment.ts'

/** How much of a first page names its document, and how much of any page says what it is about. */
const FIRST_PAGE_CHARACTERS = 1500
const TOP_CHARACTERS = 120
/** In a shorter document the first page is no cover, but much of the text. */
const MIN_PAGES_FOR_COVER = 5
/** A document's language is told from so many stretches, at even steps through it. */
const SAMPLE = { stretches: 12, characters: 1200 }

export interface IndexedDocument {
  passages: IndexedPassage[]
  /** The keys of its name and its first page. */
  keys: Uint32Array
  /** Undefined if it mixes the languages, or its words do not tell. */
  language?: Language | undefined
  /** No search meets half of a document. */
  state: 'adding' | 'searchable' | 'removed'
}

/** A page, a slide or a sheet. In a file that has none, it is the text under one heading. */
export interface Page {
  /** The first lines of a page or a slide, which say what the rest is about. */
  top: string
}

export interface IndexedPassage extends Candidate {
  document: IndexedDocument
  page: Page
  /** Among its document's passages. */
  position: number
  /** In terms. */
  length: number
  segment: Segment<IndexedPassage>
  slot: number
}

export interface PassageIndex {
  documents: Set<IndexedDocument>
  segments: Set<Segment<IndexedPassage>>
  /** The segment that takes new passages. */
  filling: Segment<IndexedPassage> | undefined
}

export function createIndex(): PassageIndex {
  return { documents: new Set(), segments: new Set(), filling: undefined }
}

/** It gives way to the event loop, however large a document is. */
export async function indexDocuments(documents: Document[]): Promise<PassageIndex> {
  const index = createIndex()
  for (const document of documents) await addDocument(index, document)
  return index
}

/** Searches go from the `replaced` version to the new one at once. */
export async function addDocument(
  index: PassageIndex,
  document: Document,
  { replaced, signal }: { replaced?: IndexedDocument; signal?: AbortSignal } = {},
): Promise<IndexedDocument> {
  const added: IndexedDocument = { passages: [], keys: keysOf(document), state: 'adding' }
  for (const candidate of distinctPassagesOf(document)) {
    const page = pageOf(candidate, added.passages.at(-1))
    added.passages.push(place(index, { ...candidate, page }, added, added.passages.length))
    await giveWay()
    signal?.throwIfAborted()
  }
  added.language = languageOf(added.passages)
  added.state = 'searchable'
  index.documents.add(added)
  if (replaced) await removeDocument(index, replaced)
  return added
}

/** Searches stop finding it at once. Its memory is then freed in slices. */
export async function removeDocument(index: PassageIndex, gone: IndexedDocument): Promise<void> {
  gone.state = 'removed'
  index.documents.delete(gone)
  for (const segment of new Set(gone.passages.map((passage) => passage.segment))) {
    removeItems(segment, ({ document }) => document === gone)
    dissolveIfSparse(index, segment)
    await giveWay()
  }
}

export function segmentsOf(indexes: PassageIndex[]): Segment<IndexedPassage>[] {
  return indexes.flatMap(({ segments }) => [...segments])
}

/** The languages that documents are in. An index whose documents mostly do not tell has both. */
export function languagesIn(indexes: PassageIndex[]): Language[] {
  const isIn = ({ documents }: PassageIndex, wanted: Language): boolean => {
    let untold = 0
    for (const { language } of documents) {
      if (language === wanted) return true
      if (!language) untold += 1
    }
    return untold > documents.size / 2
  }
  return LANGUAGES.filter((language) => indexes.some((index) => isIn(index, language)))
}

function languageOf(passages: IndexedPassage[]): Language | undefined {
  const step = Math.ceil(passages.length / SAMPLE.stretches)
  const sample = passages.filter((_, position) => position % step === 0)
  const length = SAMPLE.characters / sample.length
  return dominantLanguage(sample.map(({ excerpt }) => excerpt.text.slice(0, length)).join('\n'))
}

function keysOf({ source, blocks, pageCount = 0 }: Document): Uint32Array {
  const firstPage = firstPageOf(blocks)
  const cover = pageCount < MIN_PAGES_FOR_COVER ? '' : firstPage.slice(0, FIRST_PAGE_CHARACTERS)
  return Uint32Array.from([
    ...nameTermsOf(source, firstPage).map((term) => keyOf('name', term)),
    ...unique(termsOf(cover)).map((term) => keyOf('firstPage', term)),
  ])
}

function pageOf({ excerpt, section }: Candidate, before: IndexedPassage | undefined): Page {
  const isPaged = Boolean(excerpt.page ?? excerpt.slide)
  const goesOn = before && isSamePosition(before.excerpt, excerpt)
  if (goesOn && (isPaged || excerpt.sheet || before.section === section)) return before.page
  return { top: isPaged ? excerpt.text.slice(0, TOP_CHARACTERS) : '' }
}

function* distinctPassagesOf(document: Document): Generator<Candidate> {
  const seen = new Set<string>()
  for (const candidate of passagesOf(document)) {
    const { source, text } = candidate.excerpt
    const key = source.partOf ? `${source.location} ${text}` : text
    if (!seen.has(key)) yield candidate
    seen.add(key)
  }
}

function place(
  index: PassageIndex,
  { excerpt, heading, section, page }: Candidate & { page: Page },
  document: IndexedDocument,
  position: number,
): IndexedPassage {
  const terms = termsOf(excerpt.text)
  const context = unique(termsOf(`${page.top}\n${heading}`))
  const segment = segmentWithRoom(index)
  const slot = segment.items.length
  const passage = {
    excerpt,
    heading,
    section,
    document,
    page,
    position,
    length: terms.length,
    segment,
    slot,
  }
  const keys = terms.map(termKey).concat(context.map((term) => keyOf('context', term)))
  if (position === 0) keys.push(...document.keys)
  addItem(segment, passage, keys)
  return passage
}

function segmentWithRoom(index: PassageIndex): Segment<IndexedPassage> {
  if (!index.filling || isFull(index.filling)) {
    index.filling = createSegment()
    index.segments.add(index.filling)
  }
  return index.filling
}

/** Without this, a library that keeps changing would keep the keys of every old version. */
function dissolveIfSparse(index: PassageIndex, segment: Segment<IndexedPassage>): void {
  const isSparse = segment.items.length - segment.itemCount > SEGMENT_SIZE / 2
  if (!isSparse || !index.segments.delete(segment)) return
  if (index.filling === segment) index.filling = undefined
  for (const passage of segment.items.filter((item) => item !== undefined)) {
    const { document, position } = passage
    if (document.state === 'removed') continue
    document.passages[position] = place(index, passage, document, position)
  }
}
