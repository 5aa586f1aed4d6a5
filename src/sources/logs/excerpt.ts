import type { LogExcerpt } from '../../evidence/event.ts'

export async function excerptOf(_log: AsyncIterable<Uint8Array>): Promise<LogExcerpt> {
  throw new Error('unwritten')
}
