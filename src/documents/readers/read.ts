import { MIMEType } from 'node:util'
import { clip } from '../../lib/text.ts'
import { type Content, charactersIn, type File, UnreadableError } from '../document.ts'
import { withCaptions } from '../tables/captions.ts'
import { settleNotation } from '../tables/notation.ts'
import { formatOf } from './registry.ts'
import { checkSize } from './size.ts'

const MAX_DETAIL_CHARACTERS = 300

/** Reads a file in this thread, under no limit of time or memory. */
export async function readContent(file: File): Promise<Content> {
  const { bytes, name, contentType, url, scans } = file
  const read = await formatOf(name, contentType)?.load()
  if (!read) throw new UnreadableError('unsupported')
  if (bytes.length === 0) throw new UnreadableError('no-text')
  return orUnreadable(async () =>
    checked(await read(bytes, { charset: charsetOf(contentType), url, scans })),
  )
}

/** Whatever a reader throws becomes an `UnreadableError`. */
export async function orUnreadable<Result>(read: () => Promise<Result>): Promise<Result> {
  try {
    return await read()
  } catch (error) {
    if (error instanceof UnreadableError) throw error
    // The stack, a string or a buffer has outgrown what V8 allows.
    throw new UnreadableError(error instanceof RangeError ? 'too-complex' : 'damaged')
  }
}

function checked({ title, publisher, ...content }: Content): Content {
  const blocks = withCaptions(content.blocks)
  if (blocks.every(({ kind }) => kind === 'heading'))
    throw new UnreadableError('no-text', content.scannedPages)
  checkSize(charactersIn(blocks), blocks.length)
  settleNotation(blocks)
  return {
    ...content,
    blocks,
    ...(title && { title: clip(title, MAX_DETAIL_CHARACTERS) }),
    ...(publisher && { publisher: clip(publisher, MAX_DETAIL_CHARACTERS) }),
  }
}

export function charsetOf(contentType = ''): string | undefined {
  try {
    return new MIMEType(contentType).params.get('charset') ?? undefined
  } catch {
    return undefined
  }
}
