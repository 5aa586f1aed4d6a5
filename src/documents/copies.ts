import { pageKeyOf, siteOf } from '../lib/canonical.ts'
import { isWebAddress } from '../report/links.ts'
import type { Block, Document } from './document.ts'
import { isSameText, likenessOf, proseLengthOf } from './likeness.ts'

/** A site's own pages share its boilerplate, so they must be more alike than those of two sites. */
const MIN_LIKENESS = { canonical: 0.5, twoSites: 0.6, oneSite: 0.9 }
/** A copy with less than this share of the longest one's prose was cut short. */
const MIN_WHOLE_SHARE = 0.75

/** Returns the first document that it was given of which this one is a copy, or else this one. */
export type Originals = (document: Document) => Document

interface Known {
  document: Document
  site: string
  key: string
  /** The page's own key, and that of its `canonical`. */
  names: string[]
}

/**
 * A snippet is never an original: what comes later keeps its own text, under the first address. Nor
 * does a copy that was cut short stand in for the whole.
 */
export function createOriginals(): Originals {
  const originals: Known[] = []
  const byKey = new Map<string, Document>()
  return (document) => {
    const known = knownOf(document)
    const earlier = byKey.get(known.key)
    if (earlier && !earlier.source.isSnippet) return earlier
    const original =
      originals.find((other) => isCopy(known, other) && !isPartOf(other.document, document))
        ?.document ?? atAddressOf(earlier, document)
    const isNew = original.blocks === document.blocks && !document.source.isSnippet
    if (isNew) originals.push({ ...known, document: original })
    byKey.set(known.key, original)
    return original
  }
}

/** The same documents, with each set of copies together, and its earliest whole one first. */
export function withOriginalsFirst(documents: Document[]): Document[] {
  const groups: Known[][] = []
  for (const known of documents.map(knownOf)) {
    const isAkin = (other: Known): boolean => other.key === known.key || isCopy(known, other)
    const group = groups.find((members) => members.some(isAkin))
    if (group) group.push(known)
    else groups.push([known])
  }
  return groups.flatMap((group) => inOrderOfMerit(group.map(({ document }) => document)))
}

/** Whether one of two passages, from different sources, is largely the other. */
export function isCopiedText(one: string, other: string): boolean {
  const blocksOf = (text: string): Block[] => [{ kind: 'paragraph', text }]
  return likenessOf(blocksOf(one), blocksOf(other)) >= MIN_LIKENESS.twoSites
}

function inOrderOfMerit(copies: Document[]): Document[] {
  const longest = Math.max(...copies.map(({ blocks }) => proseLengthOf(blocks)))
  const isPart = ({ source, blocks }: Document): number =>
    Number(source.isSnippet || proseLengthOf(blocks) < MIN_WHOLE_SHARE * longest)
  // "2024" does not show that it came before a day of that year, nor does no date at all.
  const dayOf = ({ source }: Document): string => `${source.date ?? '9999'}-99`
  return copies.toSorted(
    (one, other) => isPart(one) - isPart(other) || dayOf(one).localeCompare(dayOf(other)),
  )
}

function isPartOf(part: Document, whole: Document): boolean {
  return proseLengthOf(part.blocks) < MIN_WHOLE_SHARE * proseLengthOf(whole.blocks)
}

function knownOf(document: Document): Known {
  const { source, canonical = '' } = document
  if (!isWebAddress(source.location)) return { document, site: '', key: source.location, names: [] }
  const url = new URL(source.location)
  const key = pageKeyOf(url)
  const names = isWebAddress(canonical) ? [key, pageKeyOf(new URL(canonical))] : [key]
  return { document, site: siteOf(url), key, names }
}

/**
 * A `canonical` counts only within a site, and only if the text bears it out. Otherwise a page
 * could take the place of any other by naming it, and some sites name their home page everywhere.
 */
function isCopy(one: Known, other: Known): boolean {
  const [first, second] = [one.document.blocks, other.document.blocks]
  const likeness = likenessOf(first, second)
  if (one.site !== other.site) return likeness >= MIN_LIKENESS.twoSites
  if (!one.names.some((name) => other.names.includes(name))) return likeness >= MIN_LIKENESS.oneSite
  return likeness >= MIN_LIKENESS.canonical || isSameText(first, second)
}

function atAddressOf(earlier: Document | undefined, document: Document): Document {
  const { location } = (earlier ?? document).source
  if (location === document.source.location) return document
  return { ...document, source: { ...document.source, location } }
}
