import { createHash } from 'node:crypto'
import type { Document } from './document.ts'

/** With a digest as its key, so that a thread stores it whole: the same request may give other data another time. */
export function keyed(document: Document): Document {
  const { source, blocks } = document
  const digest = createHash('sha256').update(JSON.stringify([source, blocks]))
  return { ...document, source: { ...source, key: `result:${digest.digest('hex').slice(0, 16)}` } }
}
