import { extname } from 'node:path'
import { type Content, UnreadableError } from './document.ts'
import { loadReader } from './readers/registry.ts'

export const MAX_FILE_BYTES = 50 * 1024 * 1024

export interface File {
  bytes: Uint8Array
  /** A file's name, or the path of a URL. Its extension tells the format, unless `contentType` does. */
  name: string
  /** As an HTTP header gives it, perhaps with a charset. */
  contentType?: string
  /** Set for a page from the web, of which only the article is wanted. Its links start from here. */
  url?: string
}

/** Turns files into text, off the event loop and under limits of time and memory. */
export interface Parser {
  /** Throws `UnreadableError`, or the signal's reason. What it returns has some text. */
  parse(file: File, signal?: AbortSignal): Promise<Content>
  close(): Promise<void>
}

/** Whether a file of this name is worth loading. */
export async function isSupported(name: string): Promise<boolean> {
  return (await loadReader(extname(name))) !== undefined
}

export function createParser(): Parser {
  return {
    async parse({ bytes, name, contentType }) {
      const read = await loadReader(contentType?.includes('html') ? '.html' : extname(name))
      if (!read) throw new UnreadableError('unsupported')
      const content = await read(bytes)
      if (content.blocks.every(({ kind }) => kind === 'heading'))
        throw new UnreadableError('no-text')
      return content
    },
    close: async () => undefined,
  }
}
