import type { IndexedDocument, IndexedPassage } from '../passage-index.ts'
import { keyOf } from './keys.ts'
import { SEGMENT_SIZE, type Segment, visitHolders } from './segment.ts'
import type { Translation } from './translations.ts'

/** Counts are kept in tenths, so that one fits in a byte. BM25 has saturated long before 25. */
export const TENTHS = 10
/** How surely a word of its first page names a document, against a word of its name. */
export const FIRST_PAGE_SURENESS = 0.5

/** Where a word of the query stands, itself or as a translation. The arrays go by `placeOf`. */
export interface Postings {
  inText: Uint8ClampedArray
  /** In the heading that a passage stands under, or at the top of its page. */
  inContext: Uint8ClampedArray
  /** How many passages have it in their text. */
  holders: number
  /** How often they have it, together. */
  occurrences: number
  /** The documents that are known by it, and how surely, up to 1. */
  naming: Map<IndexedDocument, number>
}

/** The segments of one search, each with the place of its first slot. */
export type Places = Map<Segment<IndexedPassage>, number>

type Form = Pick<Translation, 'terms' | 'strength'> & Partial<Pick<Translation, 'language'>>

export function placesOf(segments: Segment<IndexedPassage>[]): Places {
  return new Map(segments.map((segment, number) => [segment, number * SEGMENT_SIZE]))
}

export function placeOf({ segment, slot }: IndexedPassage, places: Places): number {
  return (places.get(segment) ?? 0) + slot
}

export function countsIn({ language }: Form, document: IndexedDocument): boolean {
  return !language || !document.language || language === document.language
}

export function postingsOf(forms: Form[], places: Places): Postings {
  const inText = new Uint8ClampedArray(places.size * SEGMENT_SIZE)
  const inContext = new Uint8ClampedArray(inText.length)
  const naming = new Map<IndexedDocument, number>()
  let holders = 0
  let occurrences = 0
  for (const form of forms) {
    const { strength } = form
    visitForm(form, 'text', places, (place, count) => {
      if (inText[place] === 0) holders += 1
      occurrences += count * strength
      inText[place] = (inText[place] ?? 0) + count * strength * TENTHS
    })
    visitForm(form, 'context', places, (place) => {
      inContext[place] = Math.max(inContext[place] ?? 0, strength * TENTHS)
    })
    for (const [field, sureness] of [
      ['name', 1],
      ['firstPage', FIRST_PAGE_SURENESS],
    ] as const) {
      visitForm(form, field, places, (_place, _count, { items }, slot) => {
        const document = items[slot]?.document
        if (document?.state !== 'searchable') return
        naming.set(document, Math.max(naming.get(document) ?? 0, strength * sureness))
      })
    }
  }
  return { inText, inContext, holders, occurrences, naming }
}

/** The index has no word order, so a passage has a phrase as often as it has its rarest word. */
function visitForm(
  form: Form,
  field: Parameters<typeof keyOf>[0],
  places: Places,
  visit: (place: number, count: number, segment: Segment<IndexedPassage>, slot: number) => void,
): void {
  const [first = 0, ...others] = form.terms.map((term) => keyOf(field, term))
  for (const [segment, start] of places) {
    const counts = others.map((key) => {
      const bySlot = new Map<number, number>()
      visitHolders(segment, key, (slot, count) => bySlot.set(slot, count))
      return bySlot
    })
    visitHolders(segment, first, (slot, count) => {
      let least = count
      for (const bySlot of counts) least = Math.min(least, bySlot.get(slot) ?? 0)
      if (least === 0) return
      const document = form.language && segment.items[slot]?.document
      if (!document || countsIn(form, document)) visit(start + slot, least, segment, slot)
    })
  }
}
