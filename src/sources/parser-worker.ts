import type { Unreadable } from '../evidence/source.ts'
import { inGroups } from '../text.ts'
import { type Content, UnreadableError } from './document.ts'
import { type Input, readContent } from './readers/read.ts'

const BLOCKS_PER_BATCH = 2000

/** Blocks cross as JSON in batches: receiving them as objects would stall the main thread. */
export type Reply = { details: Omit<Content, 'blocks'>; batches: string[] } | { cause: Unreadable }

export default async function reply(file: Input): Promise<Reply> {
  try {
    const { blocks, ...details } = await readContent(file)
    const batches = inGroups(blocks, BLOCKS_PER_BATCH).map((batch) => JSON.stringify(batch))
    return { details, batches }
  } catch (error) {
    // An error loses its class on the way to the main thread.
    if (error instanceof UnreadableError) return { cause: error.reason }
    throw error
  }
}
