import type { Reader } from '../document.ts'

/** Each reader, and the libraries behind it, loads when the first file needs it. */
const READERS: [extensions: string[], load: () => Promise<Reader>][] = [
  [['.md', '.markdown'], async () => (await import('./markdown.ts')).readMarkdown],
  [['.txt', '.text'], async () => (await import('./plain-text.ts')).readPlainText],
  [['.html', '.htm'], async () => (await import('./html.ts')).readHtml],
  [['.pdf'], async () => (await import('./pdf.ts')).readPdf],
]

export async function loadReader(extension: string): Promise<Reader | undefined> {
  return READERS.find(([extensions]) => extensions.includes(extension.toLowerCase()))?.[1]()
}
