import { Marked } from 'marked'
import type { Content, FileHints } from '../document.ts'
import { decode } from './decode.ts'
import { parseHtml } from './dom.ts'
import { splitFrontMatter } from './front-matter.ts'
import { htmlBlocks } from './html-blocks.ts'
import { targetsIn } from './links.ts'

const markdown = new Marked({
  // Single tildes would strike out the middle of "10~20 or 30~40". False means "as usual".
  tokenizer: { del: (rest) => (rest.startsWith('~~') ? false : undefined) },
})

export async function readMarkdown(bytes: Uint8Array, hints?: FileHints): Promise<Content> {
  const { body, ...details } = await splitFrontMatter(decode(bytes, 'text', hints?.charset))
  const page = parseHtml(markdown.parse(body, { async: false }))
  return {
    ...details,
    blocks: htmlBlocks(page, { keepsLines: hints?.keepsLines }),
    ...targetsIn(page),
  }
}
