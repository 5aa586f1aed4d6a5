import { sentencesOf } from '../../i18n/sentences.ts'
import { giveWay } from '../../lib/give-way.ts'
import { positionOf } from '../../report/source.ts'
import { type Block, isHeading, type TextBlock } from '../document.ts'
import { portionsOf } from '../passages.ts'
import { plain } from './words.ts'

export interface Sentence {
  text: string
  /** Without its typography, or the number that its list gives it. */
  wording: string
  key: string
  /** Its place among the document's sentences, and its block's among the blocks. */
  index: number
  at: number
  block: Block
  section: string
  /** Of that heading. */
  sectionKey: string
}

/** Word numbers a list itself, and one new item renumbers the rest. */
const LIST_MARK = /^(?:\(?(?:\d{1,2}(?:\.\d{1,2})*|[a-z]|[ivx]{2,4})[.)]|[-–*](?= \D)) /
const NEAR_BLOCKS = 4

/** Captions are among them, since what one format makes a caption another makes a heading. */
export async function sentencesIn(blocks: Block[], passedOver: Set<Block>): Promise<Sentence[]> {
  const sentences: Sentence[] = []
  let section = ''
  for (const [at, block] of blocks.entries()) {
    if (passedOver.has(block)) continue
    if (isHeading(block)) section = ''
    const under = { section, sectionKey: plain(section.replace(LIST_MARK, '')) }
    const lines = block.kind === 'table' ? ownCaptionAt(blocks, at) : portionsOf(block.text)
    for (const line of lines) {
      sentencesOf(line).forEach((text, n) => {
        const wording = n > 0 || goesOn(blocks[at - 1], block) ? text : text.replace(LIST_MARK, '')
        const key = plain(wording)
        if (key)
          sentences.push({ text, wording, key, index: sentences.length, at, block, ...under })
      })
      await giveWay()
    }
    if (isHeading(block)) section = block.text
  }
  return sentences
}

/** A paragraph for each block that they are from. */
export function asBlocks(sentences: Sentence[]): TextBlock[] {
  const blocks = new Map<Block, TextBlock>()
  for (const { block, text } of sentences) {
    const open = blocks.get(block)
    if (open) open.text += ` ${text}`
    else blocks.set(block, { kind: 'paragraph', text, ...positionOf(block) })
  }
  return [...blocks.values()]
}

/** A caption may repeat the text around its table. */
function ownCaptionAt(blocks: Block[], at: number): string[] {
  const block = blocks[at]
  if (block?.kind !== 'table' || block.table.isContinued) return []
  const near = blocks.slice(Math.max(at - NEAR_BLOCKS, 0), at + NEAR_BLOCKS)
  return block.table.caption.filter(
    (line) =>
      !near.some(
        (one) => one.kind !== 'table' && one.sheet === block.sheet && one.text.includes(line),
      ),
  )
}

/** At the top of a page, "12." may be the end of a sentence. */
function goesOn(before: Block | undefined, block: Block): boolean {
  return before?.kind === 'paragraph' && before.page !== block.page && !/[.:;!?]$/.test(before.text)
}
