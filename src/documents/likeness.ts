import { type Block, charactersIn, textOf } from './document.ts'
import { termKey } from './ranking/keys.ts'
import { packedDataOf } from './tables/packed.ts'

/** No syndicated article is longer. The cap keeps the cost of a page to a few milliseconds. */
const MAX_CHARACTERS = 60_000
const WORDS_IN_A_RUN = 3
/** Shorter blocks are mostly bylines, menus and captions. */
const MIN_PROSE_WORDS = 8
const MIN_SHARED_RUNS = 25
const CONTEXT_WORDS = 3

const WORD = /\d+(?:[.,]\d+)*|\p{L}+/gu
/** Unrelated articles quote the same speech. */
const QUOTATION = /["“][^"“”]*["”]/g
const MONTH = '(?:jan|feb|mar|apr|mei|may|jun|jul|agu|aug|sep|okt|oct|nov|des|dec)[a-z]{0,6}'
/** Each copy has its own dateline, so dates and times are not figures. */
const DATE_OR_TIME = new RegExp(
  [
    String.raw`\b\d\d?(?= ${MONTH}\b)`,
    String.raw`(?<=\b${MONTH}\.? )\d\d?(?=,? \d{4})`,
    String.raw`\b\d{1,4}(?:[/:]\d{1,4}){1,2}\b`,
    String.raw`\b\d{4}-\d\d-\d\d\b`,
    String.raw`\b\d\d?\.\d\d(?= wi[bt])`,
    String.raw`(?<![\d.,])(?:19|20)\d\d(?![.,]?\d)`,
  ].join('|'),
  'g',
)

interface Sketch {
  /** Hashes of the runs of words in its prose. */
  runs: Set<number>
  /** Each figure's digits, with the words that it stands among. */
  figures: Map<string, string[]>
}

const sketches = new WeakMap<Block[], Sketch>()

/** How much of the shorter text is in the longer, from 0 to 1. It is 0 if their figures differ. */
export function likenessOf(one: Block[], other: Block[]): number {
  const [first, second] = [sketchOf(one), sketchOf(other)]
  const [few, many] = first.runs.size <= second.runs.size ? [first, second] : [second, first]
  let shared = 0
  for (const run of few.runs) if (many.runs.has(run)) shared += 1
  if (shared >= MIN_SHARED_RUNS) return disagree(few, many) ? 0 : shared / few.runs.size
  return isSameText(one, other) && charactersIn(one) > MAX_CHARACTERS ? 1 : 0
}

export function isSameText(one: Block[], other: Block[]): boolean {
  const texts = other.map(textOf)
  return (
    one.length === other.length &&
    one.every(
      (block, n) => textOf(block) === texts[n] && packedDataOf(block) === packedDataOf(other[n]),
    )
  )
}

/** A measure of length that leaves out menus and bylines. */
export function proseLengthOf(blocks: Block[]): number {
  return sketchOf(blocks).runs.size
}

function sketchOf(blocks: Block[]): Sketch {
  const known = sketches.get(blocks)
  if (known) return known
  const sketch: Sketch = { runs: new Set(), figures: new Map() }
  // Two editions of a long report may begin alike, so a part of one would mislead.
  for (const block of charactersIn(blocks) > MAX_CHARACTERS ? [] : blocks) {
    if (block.kind === 'heading') continue
    const plain = textOf(block).toLowerCase().replace(DATE_OR_TIME, ' ')
    addRuns(sketch, plain.replace(QUOTATION, ' ').match(WORD) ?? [])
    addFigures(sketch, plain.match(WORD) ?? [])
  }
  sketches.set(blocks, sketch)
  return sketch
}

function addRuns({ runs }: Sketch, words: string[]): void {
  if (words.length < MIN_PROSE_WORDS) return
  for (let end = WORDS_IN_A_RUN; end <= words.length; end += 1) {
    runs.add(hashOf(words.slice(end - WORDS_IN_A_RUN, end).join(' ')))
  }
}

function addFigures({ figures }: Sketch, words: string[]): void {
  const masked = words.map((word) => (/^\d/.test(word) ? '#' : word))
  for (const [at, word] of words.entries()) {
    if (masked[at] !== '#') continue
    const digits = word.replace(/\D/g, '')
    const contexts = figures.get(digits) ?? []
    contexts.push(...contextsOf(masked, at))
    figures.set(digits, contexts)
  }
}

function contextsOf(words: string[], at: number): string[] {
  if (words.length <= 2 * CONTEXT_WORDS) return [words.join(' ')]
  const before = words.slice(Math.max(at - CONTEXT_WORDS, 0), at + 1)
  const after = words.slice(at, at + CONTEXT_WORDS + 1)
  return [before, after].filter(({ length }) => length > CONTEXT_WORDS).map((run) => run.join(' '))
}

/** Whether, among the same words, each has a figure that the other has nowhere. */
function disagree(one: Sketch, other: Sketch): boolean {
  const ownContexts = (own: Sketch, rest: Sketch): string[] =>
    [...own.figures].flatMap(([digits, contexts]) => (rest.figures.has(digits) ? [] : contexts))
  const contexts = new Set(ownContexts(one, other))
  return ownContexts(other, one).some((context) => contexts.has(context))
}

/** Cut to a size that V8 stores without allocating. */
function hashOf(text: string): number {
  return termKey(text) >> 1
}
