import { termsOf } from '../i18n/terms.ts'
import { giveWay } from '../lib/give-way.ts'
import type { Document } from './document.ts'
import { type Candidate, passagesOf } from './passages.ts'
import { contextKey, termKey } from './ranking/keys.ts'
import {
  addItem,
  createSegment,
  isFull,
  removeItems,
  SEGMENT_SIZE,
  type Segment,
} from './ranking/segment.ts'

/** A title's terms are kept for each of its passages. */
const MAX_TITLE_CHARACTERS = 200

export interface IndexedDocument {
  passages: IndexedPassage[]
  /** No search meets half of a document. */
  state: 'adding' | 'searchable' | 'removed'
}

export interface IndexedPassage extends Candidate {
  document: IndexedDocument
  /** Among its document's passages. */
  position: number
  /** In terms. */
  length: number
  segment: Segment<IndexedPassage>
}

export interface PassageIndex {
  segments: Set<Segment<IndexedPassage>>
  /** The segment that takes new passages. */
  filling: Segment<IndexedPassage> | undefined
}

export function createIndex(): PassageIndex {
  return { segments: new Set(), filling: undefined }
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
  const added: IndexedDocument = { passages: [], state: 'adding' }
  for (const candidate of distinctPassagesOf(document)) {
    added.passages.push(place(index, candidate, added, added.passages.length))
    await giveWay()
    signal?.throwIfAborted()
  }
  added.state = 'searchable'
  if (replaced) await removeDocument(index, replaced)
  return added
}

/** Searches stop finding it at once. Its memory is then freed in slices. */
export async function removeDocument(index: PassageIndex, gone: IndexedDocument): Promise<void> {
  gone.state = 'removed'
  for (const segment of new Set(gone.passages.map((passage) => passage.segment))) {
    removeItems(segment, ({ document }) => document === gone)
    dissolveIfSparse(index, segment)
    await giveWay()
  }
}

export function segmentsOf(indexes: PassageIndex[]): Segment<IndexedPassage>[] {
  return indexes.flatMap(({ segments }) => [...segments])
}

/** The terms of the title and the heading that a passage stands under. */
export function contextOf({ excerpt, heading }: Candidate): Set<string> {
  return new Set(termsOf(`${excerpt.source.title.slice(0, MAX_TITLE_CHARACTERS)}\n${heading}`))
}

function* distinctPassagesOf(document: Document): Generator<Candidate> {
  const seen = new Set<string>()
  for (const candidate of passagesOf(document)) {
    if (!seen.has(candidate.excerpt.text)) yield candidate
    seen.add(candidate.excerpt.text)
  }
}

function place(
  index: PassageIndex,
  candidate: Candidate,
  document: IndexedDocument,
  position: number,
): IndexedPassage {
  const { excerpt, heading } = candidate
  const terms = termsOf(excerpt.text)
  const context = [...contextOf(candidate)]
  const segment = segmentWithRoom(index)
  const passage = { excerpt, heading, document, position, length: terms.length, segment }
  const keys = terms.map(termKey).concat(context.map(contextKey))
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
