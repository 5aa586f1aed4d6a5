import { promisify } from 'node:util'
import { gunzip, gzip } from 'node:zlib'
import { giveWay } from '../lib/give-way.ts'
import { type Block, linesIn } from './document.ts'

const compress = promisify(gzip)
const decompress = promisify(gunzip)

/**
 * A document for storing: a line of JSON for `head`, which is all but its blocks, and one for each batch
 * of those, so that a large one takes many short steps. Gzip's checksum shows damage.
 */
export async function pack(head: unknown, blocks: Block[]): Promise<Buffer> {
  const lines: Buffer[] = []
  for (const value of [head, ...inBatches(blocks)]) {
    lines.push(Buffer.from(`${JSON.stringify(value)}\n`))
    await giveWay()
  }
  return compress(Buffer.concat(lines), { level: 1 })
}

/** Throws if the bytes are not what `pack` made. */
export async function unpack<Head>(bytes: Buffer): Promise<{ head: Head; blocks: Block[] }> {
  const [head, ...batches] = linesOf(await decompress(bytes))
  const blocks: Block[] = []
  for (const batch of batches) {
    await giveWay()
    blocks.push(...JSON.parse(batch.toString()))
  }
  return { head: JSON.parse(String(head)), blocks }
}

function* linesOf(bytes: Buffer): Generator<Buffer> {
  for (let start = 0; start < bytes.length; ) {
    const end = bytes.indexOf('\n', start) + 1 || bytes.length
    yield bytes.subarray(start, end)
    start = end
  }
}

const LINES_A_BATCH = 1000

/** Blocks in groups that can each be written or parsed as JSON without holding up the event loop. */
export function inBatches(blocks: Block[]): Block[][] {
  const batches: Block[][] = []
  let room = 0
  for (const block of blocks) {
    if (room <= 0) {
      batches.push([])
      room = LINES_A_BATCH
    }
    batches.at(-1)?.push(block)
    // A packed or a wide block fills a batch, though it has few lines.
    room -= block.kind === 'table' && block.table.isContinued ? LINES_A_BATCH : linesIn(block)
  }
  return batches
}
