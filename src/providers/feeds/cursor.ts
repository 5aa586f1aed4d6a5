import { z } from 'zod'
import { READERS_VERSION } from '../../documents/parser.ts'
import type { DataNode } from '../../documents/snapshots/snapshot.ts'

const FeedMemory = z.object({
  type: z.literal('feed'),
  /** The keys of its items, the latest seen first. */
  seen: z.array(z.string()),
  /** The words of its newest items as the channel last heard them, by their first keys. */
  words: z.record(z.string(), z.string()).optional(),
  readersVersion: z.number().optional(),
  /** An edit is held back, since the item has had it today already. */
  held: z.literal(true).optional(),
})
export type FeedMemory = z.infer<typeof FeedMemory>

const PageMemory = z.object({
  type: z.literal('page'),
  /** The page as the channel last heard of it. */
  passages: z.array(z.object({ key: z.string(), text: z.string(), under: z.string() })),
  controls: z
    .array(
      z.object({
        place: z.string(),
        text: z.string(),
        under: z.string(),
        url: z.string().optional(),
      }),
    )
    .optional(),
  /** Of the readers that wrote those. */
  readersVersion: z.number().optional(),
  /** When each change that has been told was last seen. */
  told: z.record(z.string(), z.number()),
  /** A version that is held back, since the page has had it before. */
  held: z.object({ key: z.string(), since: z.number() }).optional(),
})
export type PageMemory = z.infer<typeof PageMemory>

const Node: z.ZodType<DataNode> = z.object({
  name: z.string(),
  hash: z.string(),
  text: z.string(),
  children: z.lazy(() => z.array(Node)).optional(),
})

const DataMemory = z.object({
  type: z.literal('data'),
  root: Node,
  /** When that was read. */
  at: z.number(),
  /** The paths that differed between two reads in a row. Undefined until there have been two. */
  volatile: z.array(z.string()).optional(),
  /** The keys that the channel was told are taken for counters. */
  counters: z.array(z.string()).optional(),
})
export type DataMemory = z.infer<typeof DataMemory>

const Validators = z.object({
  url: z.string(),
  etag: z.string().optional(),
  lastModified: z.string().optional(),
})

/** One with no digest cannot be compared: it is a web page, or is made anew for each request. */
const LinkedFile = z.object({ digest: z.string().optional(), validators: Validators.optional() })
export type LinkedFile = z.infer<typeof LinkedFile>

/** This shape is stored. One that cannot be read costs only a new baseline. */
export const Cursor = z.object({
  memory: z.discriminatedUnion('type', [FeedMemory, PageMemory, DataMemory]),
  validators: Validators.optional(),
  /** Of the files that a page links to, by their links. */
  files: z.record(z.string(), LinkedFile).optional(),
  /** When the memory was made. */
  at: z.number(),
})
export type Cursor = z.infer<typeof Cursor>

export function isFromOtherReaders(memory: Cursor['memory']): boolean {
  return memory.type !== 'data' && memory.readersVersion !== READERS_VERSION
}
