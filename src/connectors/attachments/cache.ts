import { getHeapStatistics } from 'node:v8'
import { LRUCache } from 'lru-cache'
import type { Db } from '../../db/schema.ts'
import { findDigests } from '../../db/tables/attachments.ts'
import { packedDataOf } from '../../documents/tables/packed.ts'
import type { ReadAttachment } from '../../research/attachments.ts'

const MAX_BYTES = Math.min(512 * 1024 * 1024, Math.floor(getHeapStatistics().heap_size_limit / 4))
/** An idle process lets go of a forgotten thread's files too. */
const UNUSED_FOR_MS = 3_600_000
/** Roughly what a passage costs, with its blocks and its keys in the index. */
const BYTES = { attachment: 4096, passage: 600, character: 4 }

/** Attachments that are indexed already, by id. */
export interface AttachmentCache {
  /** Drops those that have been deleted, or whose stored text has changed, by any process. */
  dropStale(): Promise<void>
  get(id: string): ReadAttachment | undefined
  /** Call it once the document is stored. */
  set(id: string, read: ReadAttachment): Promise<void>
  delete(id: string): void
}

export function createAttachmentCache(db: Db, maxBytes = MAX_BYTES): AttachmentCache {
  const entries = new LRUCache<string, { read: ReadAttachment; digest: string }>({
    maxSize: maxBytes,
    sizeCalculation: ({ read }) => sizeOf(read),
    ttl: UNUSED_FOR_MS,
    ttlAutopurge: true,
    updateAgeOnGet: true,
  })
  return {
    async dropStale() {
      const held = [...entries.entries()]
      const digests = await findDigests(
        db,
        held.map(([id]) => id),
      )
      for (const [id, { digest }] of held) if (digests.get(id) !== digest) entries.delete(id)
    },
    get: (id) => entries.get(id)?.read,
    async set(id, read) {
      const digest = (await findDigests(db, [id])).get(id)
      if (digest) entries.set(id, { read, digest })
    },
    delete: (id) => void entries.delete(id),
  }
}

function sizeOf({ document, passages }: ReadAttachment): number {
  const packed = document.blocks.reduce((sum, block) => sum + packedDataOf(block).length, 0)
  return passages.reduce(
    (sum, { text }) => sum + BYTES.passage + BYTES.character * text.length,
    BYTES.attachment + packed,
  )
}
