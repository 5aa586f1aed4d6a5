import { extname } from 'node:path'
import type { Unreadable } from '../../report/source.ts'
import { type File, type Reader, UnreadableError } from '../document.ts'
import { hasBinaryName, isBinary } from './binary.ts'
import { hasCredentialsName } from './credentials.ts'
import { type ByteLimit, MAX_FILE_BYTES, MAX_TABLE_BYTES } from './size.ts'

interface Format {
  extensions: string[]
  types: string[]
  /** Whether passwords and random strings in it are masked too, and not only tokens of a known form. */
  isMasked?: true
  /** It holds only tables, so it may be larger than can be searched. */
  isTable?: true
  /** A reader, and the libraries behind it, loads when the first file needs it. */
  load(): Promise<Reader>
}

const OFFICE = 'application/vnd.openxmlformats-officedocument'
const OPEN_DOCUMENT = 'application/vnd.oasis.opendocument'
/** Servers give these to files of many formats. Windows calls a CSV file Excel's. */
const VAGUE_TYPES = ['text/plain', 'application/vnd.ms-excel', 'application/msword']

/** Logs, data, code: any text that is in no format below. Its reader masks it. */
const LINES: Format = {
  extensions: [],
  types: [],
  load: async () => (await import('./lines.ts')).readLines,
}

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
    isTable: true,
    load: async () => (await import('./csv.ts')).readCsv,
  },
  {
    extensions: ['.docx'],
    types: [`${OFFICE}.wordprocessingml.document`],
    load: async () => (await import('./docx.ts')).readDocx,
  },
  {
    extensions: ['.doc'],
    types: ['application/msword'],
    isMasked: true,
    load: async () => (await import('./old-office.ts')).readOldDocument,
  },
  {
    extensions: ['.rtf'],
    types: ['application/rtf', 'text/rtf'],
    isMasked: true,
    load: async () => (await import('./old-office.ts')).readOldDocument,
  },
  {
    extensions: ['.odt'],
    types: [`${OPEN_DOCUMENT}.text`],
    isMasked: true,
    load: async () => (await import('./odt.ts')).readOdt,
  },
  {
    extensions: ['.xls'],
    types: ['application/vnd.ms-excel'],
    isMasked: true,
    isTable: true,
    load: async () => (await import('./old-office.ts')).readOldWorkbook,
  },
  {
    extensions: ['.ods'],
    types: [`${OPEN_DOCUMENT}.spreadsheet`],
    isMasked: true,
    isTable: true,
    load: async () => (await import('./ods.ts')).readOds,
  },
  {
    extensions: ['.eml'],
    types: ['message/rfc822'],
    isMasked: true,
    load: async () => (await import('./email.ts')).readEmail,
  },
  {
    extensions: ['.pptx'],
    types: [`${OFFICE}.presentationml.presentation`],
    load: async () => (await import('./pptx.ts')).readPptx,
  },
  {
    extensions: ['.xlsx', '.xlsm'],
    types: [`${OFFICE}.spreadsheetml.sheet`],
    isTable: true,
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
  if (VAGUE_TYPES.includes(type) && (named || extension === '.ppt')) return named
  return FORMATS.find(({ types }) => types.includes(type)) ?? named
}

export function byteLimitOf(name: string, contentType?: string): ByteLimit {
  return formatOf(name, contentType)?.isTable
    ? { maxBytes: MAX_TABLE_BYTES, cause: 'table-too-large' }
    : { maxBytes: MAX_FILE_BYTES, cause: 'too-large' }
}

/** Why a file of someone's own is not read, as far as its name and its first bytes tell. */
export function refusalOf(
  name: string,
  head: Uint8Array = new Uint8Array(),
): Unreadable | undefined {
  if (hasCredentialsName(name)) return 'secret'
  if (formatOf(name)) return undefined
  return hasBinaryName(name) || isBinary(head) ? 'unsupported' : undefined
}

/** Throws `UnreadableError`. From the web only known formats are read, so no script or stylesheet is. */
export function formatFor({ name, bytes, contentType, url }: File): Format {
  const format = formatOf(name, contentType)
  const cause = url || contentType ? !format && 'unsupported' : refusalOf(name, bytes)
  if (cause) throw new UnreadableError(cause)
  return format ?? LINES
}
