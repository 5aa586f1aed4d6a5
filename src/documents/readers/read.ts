import { MIMEType } from 'node:util'
import { clip } from '../../lib/text.ts'
import { type Block, type Content, type File, UnreadableError } from '../document.ts'
import { withCaptions } from '../tables/captions.ts'
import { sizeOf, withLongTablesPacked } from '../tables/long.ts'
import { settleNotation } from '../tables/notation.ts'
import { masked, withoutTokens } from './credentials.ts'
import { formatFor } from './registry.ts'
import { checkSize, MAX_SEARCHED } from './size.ts'

const MAX_DETAIL_CHARACTERS = 300
/** Of e-mails attached to e-mails. */
const MAX_DEPTH = 5
const OPENING_BLOCKS = 60

/** Reads a file in this thread, under no limit of time or memory. */
export function readContent(file: File): Promise<Content> {
  return readAs(file, 0, (read) => {
    const whole = settled(read)
    const content = formatFor(file).isTable ? withLongTablesPacked(whole, MAX_SEARCHED) : whole
    const { characters, lines } = sizeOf(content.blocks)
    checkSize(characters, lines)
    return content
  })
}

async function readAs(
  file: File,
  depth: number,
  finish = (content: Content) => content,
): Promise<Content> {
  const { bytes, contentType, url, scans, keepsLines } = file
  const format = formatFor(file)
  const read = await format.load()
  if (bytes.length === 0) throw new UnreadableError('no-text')
  if (depth > MAX_DEPTH) throw new UnreadableError('too-complex')
  // Within another file, a table has only the limits of text.
  if (depth > 0 && format.isTable) checkSize(bytes.length)
  const readInner = (inner: File): Promise<Content> => readAs(inner, depth + 1)
  return orUnreadable(async () => {
    const charset = charsetOf(contentType)
    const content = await read(bytes, { charset, url, scans, keepsLines, readInner })
    if (format.isMasked || scans) return finish(masked(content))
    return finish(url ? content : withoutTokens(content))
  })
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

function settled({ title, author, publisher: stated, ...content }: Content): Content {
  const blocks = withCaptions(content.blocks)
  const publisher = author && isNamedIn(blocks, author) ? author : stated
  if (blocks.every(({ kind }) => kind === 'heading'))
    throw new UnreadableError('no-text', content.scannedPages)
  settleNotation(blocks)
  return {
    ...content,
    blocks,
    ...(title && { title: clip(title, MAX_DETAIL_CHARACTERS) }),
    ...(publisher && { publisher: clip(publisher, MAX_DETAIL_CHARACTERS) }),
  }
}

/** Whether the opening of a text has a name as words of its own. */
function isNamedIn(blocks: Block[], name: string): boolean {
  const spaced = (text: string): string =>
    ` ${text
      .toLowerCase()
      .match(/[\p{L}\d]+/gu)
      ?.join(' ')} `
  return blocks
    .slice(0, OPENING_BLOCKS)
    .flatMap((block) => (block.kind === 'table' ? block.table.caption : block.text))
    .some((text) => spaced(text).includes(spaced(name)))
}

export function charsetOf(contentType = ''): string | undefined {
  try {
    return new MIMEType(contentType).params.get('charset') ?? undefined
  } catch {
    return undefined
  }
}
