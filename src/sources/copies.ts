import type { Document } from './document.ts'

/** Returns the first document that it was given of which this one is a copy, or else this one. */
export type Originals = (document: Document) => Document

export function createOriginals(): Originals {
  return (document) => document
}
