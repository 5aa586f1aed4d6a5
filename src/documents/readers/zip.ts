import { Unzip, UnzipInflate, unzipSync, zipSync } from 'fflate'
import { UnreadableError } from '../document.ts'
import type { ByteLimit } from './size.ts'

const UNPACKED: ByteLimit = { maxBytes: 200 * 1024 * 1024, cause: 'too-complex' }
/** Deflate packs about a thousand to one at most, so a step overshoots the limit by 16 MB. */
const STEP_BYTES = 16 * 1024
const TEXT_PART = /\.(?:xml|rels)$/i

export type Parts = Map<string, Uint8Array>

/** The XML files in a zip. Their size is counted as they unpack, since a zip can lie about it. */
export function unzipParts(bytes: Uint8Array, limit = UNPACKED): Parts {
  const parts: Parts = new Map()
  let size = 0
  const unzip = new Unzip((file) => {
    if (!TEXT_PART.test(file.name)) return
    const chunks: Uint8Array[] = []
    file.ondata = (error, chunk, isLast) => {
      if (error) throw error
      size += chunk.length
      if (size > limit.maxBytes) throw new UnreadableError(limit.cause)
      chunks.push(chunk)
      if (isLast) parts.set(file.name, Buffer.concat(chunks.splice(0)))
    }
    file.start()
  })
  unzip.register(UnzipInflate)
  for (let start = 0; start < bytes.length; start += STEP_BYTES) {
    unzip.push(bytes.subarray(start, start + STEP_BYTES), start + STEP_BYTES >= bytes.length)
  }
  const isMissing = (name: string): boolean => TEXT_PART.test(name) && !parts.has(name)
  if (namesIn(bytes).some(isMissing)) throw new UnreadableError('damaged')
  return parts
}

/** A library that unzips for itself is given only the bytes that were counted. */
export function zipParts(parts: Parts): Uint8Array {
  return zipSync(Object.fromEntries(parts), { level: 0 })
}

function namesIn(bytes: Uint8Array): string[] {
  const names: string[] = []
  unzipSync(bytes, {
    filter({ name }) {
      names.push(name)
      return false
    },
  })
  return names
}
