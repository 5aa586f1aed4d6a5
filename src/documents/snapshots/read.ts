import { clip } from '../../lib/text.ts'
import { type File, UnreadableError } from '../document.ts'
import { charsetOf, orUnreadable, readContent } from '../readers/read.ts'
import { formatOf } from '../readers/registry.ts'
import { checkSize } from '../readers/size.ts'
import { readData } from './data.ts'
import { isFeed, readFeed } from './feed.ts'
import { mainTextOf } from './main-text.ts'
import { passagesOf } from './page.ts'
import type { Snapshot } from './snapshot.ts'

const MAX_TITLE_CHARACTERS = 200

/** Reads a feed, a page, data or a document in this thread, under no limit of time or memory. */
export function readSnapshot(file: File): Promise<Snapshot> {
  const { bytes, name, contentType, url } = file
  const charset = charsetOf(contentType)
  return orUnreadable(async () => {
    if (bytes.length === 0) throw new UnreadableError('no-text')
    // A watch gets no OCR: each misreading would look like a change.
    if (formatOf(name, contentType)?.types.includes('image/png'))
      throw new UnreadableError('unsupported')
    // Servers give feeds every type, text/html included.
    if (isFeed(bytes)) return readFeed(bytes, { charset, url })
    const root = readData(file)
    if (root) return { type: 'data', root }
    // A table of such a size has far more rows than a snapshot holds.
    if (formatOf(name, contentType)?.isTable) checkSize(bytes.length)
    const isHtml = formatOf(name, contentType)?.types.includes('text/html')
    const {
      title = '',
      blocks,
      controls,
      pictured,
    } = isHtml
      ? mainTextOf(bytes, { charset, url })
      : { ...(await readContent(file)), controls: [], pictured: [] }
    return {
      type: 'page',
      title: clip(title, MAX_TITLE_CHARACTERS),
      passages: passagesOf(blocks),
      controls,
      pictured,
    }
  })
}
