import { extname } from 'node:path'
import type { Reader } from '../document.ts'

interface Format {
  extensions: string[]
  types: string[]
  /** A reader, and the libraries behind it, loads when the first file needs it. */
  load(): Promise<Reader>
}

const OFFICE = 'application/vnd.openxmlformats-officedocument'
const OLD_OFFICE = /^\.(?:doc|xls|ppt)$/

const FORMATS: Format[] = [
  {
    extensions: ['.md', '.markdown'],
    types: ['text/markdown', 'text/x-markdown'],
    load: async () => (await import('./markdown.ts')).readMarkdown,
  },
  {
    extensions: ['.txt', '.text'],
    types: ['text/plain'],
    load: async () => (await import('./plain-text.ts')).readPlainText,
  },
  {
    extensions: ['.html', '.htm', '.xhtml'],
    types: ['text/html', 'application/xhtml+xml'],
    load: async () => (await import('./html.ts')).readHtml,
  },
  {
    extensions: ['.pdf'],
    types: ['application/pdf', 'application/x-pdf'],
    load: async () => (await import('./pdf.ts')).readPdf,
  },
  {
    extensions: ['.csv', '.tsv'],
    types: ['text/csv', 'application/csv', 'text/tab-separated-values'],
    load: async () => (await import('./csv.ts')).readCsv,
  },
  {
    extensions: ['.docx'],
    types: [`${OFFICE}.wordprocessingml.document`],
    load: async () => (await import('./docx.ts')).readDocx,
  },
  {
    extensions: ['.pptx'],
    types: [`${OFFICE}.presentationml.presentation`],
    load: async () => (await import('./pptx.ts')).readPptx,
  },
  {
    extensions: ['.xlsx', '.xlsm'],
    types: [`${OFFICE}.spreadsheetml.sheet`],
    load: async () => (await import('./xlsx.ts')).readWorkbook,
  },
  {
    extensions: ['.png', '.jpg', '.jpeg', '.webp', '.gif', '.bmp', '.tif', '.tiff'],
    types: ['image/png', 'image/jpeg', 'image/webp', 'image/gif', 'image/bmp', 'image/tiff'],
    load: async () => (await import('./image.ts')).readImage,
  },
]

/** The type tells the format, unless it is one that servers give to anything. */
export function formatOf(name: string, contentType = ''): Format | undefined {
  const extension = extname(name).toLowerCase()
  const type = contentType.split(';')[0]?.trim().toLowerCase() ?? ''
  const named = FORMATS.find(({ extensions }) => extensions.includes(extension))
  if (type === 'text/plain' && (named || OLD_OFFICE.test(extension))) return named
  return FORMATS.find(({ types }) => types.includes(type)) ?? named
}
