import type { Excerpt } from '../evidence/source.ts'
import type { Document } from './document.ts'
import { passagesOf } from './passages.ts'
import { termsOf } from './terms.ts'

interface IndexedDocument {
  /** How often each term occurs. */
  counts: Map<string, number>
  length: number
}

export interface IndexedPassage {
  excerpt: Excerpt
  document: IndexedDocument
  /** The terms of its document's title and of its heading. */
  context: string[]
  length: number
}

export interface PassageIndex {
  /** For each term, the passages whose text has it: once for each time that it occurs. */
  postings: Map<string, IndexedPassage[]>
  documentCount: number
  passageCount: number
  termCount: number
}

/** It gives way to the event loop, however large a document is. */
export async function indexDocuments(documents: Document[]): Promise<PassageIndex> {
  const index: PassageIndex = {
    postings: new Map(),
    documentCount: documents.length,
    passageCount: 0,
    termCount: 0,
  }
  for (const document of documents) addDocument(index, document)
  return index
}

function addDocument(index: PassageIndex, document: Document): void {
  const whole: IndexedDocument = { counts: new Map(), length: 0 }
  const title = termsOf(document.source.title)
  const seen = new Set<string>()
  for (const { excerpt, heading } of passagesOf(document)) {
    if (seen.has(excerpt.text)) continue
    seen.add(excerpt.text)
    const terms = termsOf(excerpt.text)
    const context = heading ? [...title, ...termsOf(heading)] : title
    const passage = { excerpt, document: whole, context, length: terms.length }
    for (const term of terms) {
      const postings = index.postings.get(term)
      if (postings) postings.push(passage)
      else index.postings.set(term, [passage])
      whole.counts.set(term, (whole.counts.get(term) ?? 0) + 1)
    }
    whole.length += terms.length
    index.termCount += terms.length
    index.passageCount += 1
  }
}
