import { sha256 } from '../lib/sha256.ts'
import type { Document } from './document.ts'

/** With a digest as its key, so that a thread stores it whole: the same request may give other data another time. */
export function keyed(document: Document): Document {
  const { source, blocks } = document
  const digest = sha256(JSON.stringify([source, blocks]))
  return { ...document, source: { ...source, key: `result:${digest.slice(0, 16)}` } }
}
