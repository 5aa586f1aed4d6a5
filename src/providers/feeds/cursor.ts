import { z } from 'zod'

const FeedMemory = z.object({
  type: z.literal('feed'),
  /** The keys of its items, the latest seen first. */
  seen: z.array(z.string()),
})
export type FeedMemory = z.infer<typeof FeedMemory>

const PageMemory = z.object({
  type: z.literal('page'),
  /** The page as the channel last heard of it. */
  passages: z.array(z.object({ key: z.string(), text: z.string(), under: z.string() })),
  /** Of the readers that wrote those. */
  readersVersion: z.number().optional(),
  /** When each change that has been told was last seen. */
  told: z.record(z.string(), z.number()),
  /** A version that is held back, since the page has had it before. */
  held: z.object({ key: z.string(), since: z.number() }).optional(),
})
export type PageMemory = z.infer<typeof PageMemory>

/** This shape is stored. One that cannot be read costs only a new baseline. */
export const Cursor = z.object({
  memory: z.discriminatedUnion('type', [FeedMemory, PageMemory]),
  validators: z
    .object({ url: z.string(), etag: z.string().optional(), lastModified: z.string().optional() })
    .optional(),
  /** When the memory was made. */
  at: z.number(),
})
export type Cursor = z.infer<typeof Cursor>
