import { cutToFit, sentencesOf } from '../../i18n/sentences.ts'
import { clip } from '../../lib/text.ts'
import { type Block, type TextBlock, textOf, UnreadableError } from '../document.ts'
import { keyOf, type PagePassage } from './snapshot.ts'
import { withoutStamps } from './stamps.ts'

/** The last version of a page is stored whole, so that a note can quote it. */
const MAX_PASSAGES = 5000
const MAX_PASSAGE_CHARACTERS = 500
const MAX_LABEL_CHARACTERS = 80
/** A block of so few words, such as a price or "Sold out", says nothing without its heading. */
const MAX_FRAGMENT_WORDS = 4
/** It changes for every later item when one is added. */
const NUMBERING = /^(?:\d+\. |(?:No\.?|#): \d+\.?(?:;| \|) )/i

interface Line {
  kind: TextBlock['kind'] | 'row'
  text: string
}

interface Place {
  heading: string
  /** The block just above, if it could be the name of a figure. */
  label: string
}

/** A page's text as passages that can be compared, each once. Throws `UnreadableError`. */
export function passagesOf(blocks: Block[]): PagePassage[] {
  const passages = new Map<string, PagePassage>()
  const place: Place = { heading: '', label: '' }
  for (const block of blocks.flatMap(linesOf)) {
    const found = passagesIn(block, place)
    for (const passage of found) passages.set(passage.key, passage)
    if (passages.size > MAX_PASSAGES) throw new UnreadableError('too-large')
    Object.assign(place, found.length > 0 ? placeAfter(block, place) : { label: '' })
  }
  const isOnlyTitle = blocks.length === 1 && blocks[0]?.kind === 'heading'
  if (passages.size === 0 || isOnlyTitle) throw new UnreadableError('no-text')
  return [...passages.values()]
}

function linesOf(block: Block): Line[] {
  if (block.kind !== 'table') return [block]
  // A change in its packed rows would go unseen.
  if (block.packed) throw new UnreadableError('too-large')
  return textOf(block)
    .split('\n')
    .map((text) => ({ kind: 'row', text }))
}

function passagesIn(block: Line, { heading, label }: Place): PagePassage[] {
  const { kind, text } = block
  const isBare = isBareFigure(text)
  const isHeading = kind === 'heading' && !isBare
  const under = isHeading ? [] : [heading, isBare ? label : ''].filter(Boolean)
  const isFragment = kind === 'row' || wordsIn(withoutStamps(text)) <= MAX_FRAGMENT_WORDS
  const context = isFragment ? under.map((line) => withoutStamps(line)) : []
  const sentences = kind === 'paragraph' ? sentencesOf(text) : [text]
  return sentences
    .flatMap((sentence) => cutToFit(sentence, MAX_PASSAGE_CHARACTERS))
    .flatMap((piece) => {
      const said = withoutStamps(piece.replace(NUMBERING, ''), label || heading)
      return said ? { key: keyOf(...context, said), text: piece, under: under.join(' › ') } : []
    })
}

/** Price cards often set the price itself as a heading. */
function placeAfter({ kind, text }: Line, { heading }: Place): Place {
  const short = clip(text, MAX_LABEL_CHARACTERS)
  if (kind === 'heading' && !isBareFigure(text)) return { heading: short, label: '' }
  const isLabel = short === text && !isBareFigure(text) && !/[.!?]$/.test(text)
  return { heading, label: isLabel && kind === 'paragraph' ? text : '' }
}

/** Such as "Rp 99.000 per bulan" or "31 March 2027", but not "Pro 2". */
export function isBareFigure(text: string): boolean {
  return /^(?:Rp|IDR|USD|US)?\W{0,3}\d/i.test(text.replace(NUMBERING, '')) && wordsIn(text) <= 3
}

function wordsIn(text: string): number {
  return text.match(/\p{L}{2,}/gu)?.length ?? 0
}
