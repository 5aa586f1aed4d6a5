import { move, transferableSymbol, valueSymbol } from 'piscina'
import type { Unreadable } from '../report/source.ts'
import { type Content, type File, UnreadableError } from './document.ts'
import { inBatches } from './packing.ts'
import { readContent } from './readers/read.ts'
import type { Snapshot } from './snapshots/snapshot.ts'

/** Blocks are handed over as batches of JSON: cloning them at once would stall the main thread. */
export interface Reply {
  details: Omit<Content, 'blocks'>
  batches: Uint8Array[]
}

export interface Refusal {
  cause: Unreadable
  scannedPages?: number[]
}

export default async function reply(file: File): Promise<unknown> {
  try {
    const { blocks, ...details } = await readContent(file)
    const batches = inBatches(blocks).map((batch) =>
      new TextEncoder().encode(JSON.stringify(batch)),
    )
    return move({
      [valueSymbol]: { details, batches } satisfies Reply,
      [transferableSymbol]: batches.map(({ buffer }) => buffer),
    })
  } catch (error) {
    return refusalOf(error)
  }
}

/** A snapshot's size is bounded, so it is handed over whole. */
export async function snapshot(file: File): Promise<Snapshot | Refusal> {
  const { readSnapshot } = await import('./snapshots/read.ts')
  return readSnapshot(file).catch(refusalOf)
}

/** An error loses its class on the way to the main thread. */
function refusalOf(error: unknown): Refusal {
  if (error instanceof UnreadableError)
    return { cause: error.reason, scannedPages: error.scannedPages }
  throw error
}
