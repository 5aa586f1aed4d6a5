import type { Content } from '../../documents/document.ts'
import { pack, unpack } from '../../documents/packing.ts'
import type { Unreadable } from '../../report/source.ts'

export type Parsed = ({ content: Content } | { cause: Unreadable }) & {
  /** Set while it has scans that OCR has not been through. */
  awaitsOcr?: true
}

export interface CacheEntry {
  /** Tells this version of the file, and of the readers, from any other. */
  stamp: string
  expiresAt?: number
  parsed: Parsed
}

export function encode(entry: CacheEntry): Promise<Buffer> {
  const content = 'content' in entry.parsed ? entry.parsed.content : undefined
  const head = content
    ? { ...entry, parsed: { ...entry.parsed, content: { ...content, blocks: [] } } }
    : entry
  return pack(head, content?.blocks ?? [])
}

/** Throws if the bytes are not what `encode` made. */
export async function decode(bytes: Buffer): Promise<CacheEntry> {
  const { head: entry, blocks } = await unpack<CacheEntry>(bytes)
  if ('content' in entry.parsed) entry.parsed.content.blocks = blocks
  return entry
}
