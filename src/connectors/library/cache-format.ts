import { promisify } from 'node:util'
import { gunzip, gzip } from 'node:zlib'
import { type Block, type Content, inBatches } from '../../documents/document.ts'
import { giveWay } from '../../lib/give-way.ts'
import type { Unreadable } from '../../report/source.ts'

export const compress = promisify(gzip)
export const decompress = promisify(gunzip)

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

/** Lines of JSON, so that a large document takes many short steps. Gzip's checksum shows damage. */
export async function encode(entry: CacheEntry): Promise<Buffer> {
  const content = 'content' in entry.parsed ? entry.parsed.content : undefined
  const head = content ? { ...entry, parsed: { ...entry.parsed, content: { ...content, blocks: [] } } } : entry
  const lines: Buffer[] = []
  for (const value of [head, ...inBatches(content?.blocks ?? [])]) {
    lines.push(Buffer.from(`${JSON.stringify(value)}\n`))
    await giveWay()
  }
  return compress(Buffer.concat(lines), { level: 1 })
}

/** Throws if the bytes are not what `encode` made. */
export async function decode(bytes: Buffer): Promise<CacheEntry> {
  const [head, ...rest] = linesOf(await decompress(bytes))
  const entry: CacheEntry = JSON.parse(String(head))
  if (!('content' in entry.parsed)) return entry
  for (const line of rest) {
    await giveWay()
    const blocks: Block[] = JSON.parse(line.toString())
    entry.parsed.content.blocks.push(...blocks)
  }
  return entry
}

function* linesOf(bytes: Buffer): Generator<Buffer> {
  let start = 0
  for (let end = bytes.indexOf('\n'); end >= 0; end = bytes.indexOf('\n', start)) {
    yield bytes.subarray(start, end)
    start = end + 1
  }
}
