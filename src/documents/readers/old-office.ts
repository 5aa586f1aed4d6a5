import { legacyHookDecode } from '@exodus/bytes/encoding.js'
import { type Content, type FileHints, UnreadableError } from '../document.ts'
import { HEAD_BYTES, isBinary } from './binary.ts'
import { isOffice97 } from './office.ts'

// Programs save all sorts of things as .doc and .xls, since Word and Excel open them all the same.

const ZIP = /^PK\p{Cc}{2}/u
const RTF = /^\s*\{\\rtf/
const WEB_ARCHIVE = /^MIME-Version:/i
const MARKUP = /^\s*</
const EXCEL_2003_XML = /<(?:\w+:)?Workbook\s[^>]*office:spreadsheet/
const WORD_XML = /<(?:w:wordDocument|pkg:package)\s/

export async function readOldDocument(bytes: Uint8Array, hints?: FileHints): Promise<Content> {
  if (isOffice97(bytes)) return (await import('./doc.ts')).readDoc(bytes)
  const head = headOf(bytes)
  if (RTF.test(head)) return (await import('./rtf.ts')).readRtf(bytes)
  if (ZIP.test(head)) return (await import('./docx.ts')).readDocx(bytes)
  if (WORD_XML.test(head) || isBinary(bytes)) throw new UnreadableError('unsupported')
  const page = await readAsPage(bytes, head, hints)
  return page ?? (await import('./plain-text.ts')).readPlainText(bytes, hints)
}

export async function readOldWorkbook(bytes: Uint8Array, hints?: FileHints): Promise<Content> {
  const head = headOf(bytes)
  if (ZIP.test(head)) return (await import('./xlsx.ts')).readWorkbook(bytes)
  // Excel 2 to 4 wrote their records with no container around them.
  const isBare = bytes[0] === 0x09 && isBinary(bytes)
  if (isOffice97(bytes) || isBare || EXCEL_2003_XML.test(head)) {
    return (await import('./xls.ts')).readXls(bytes)
  }
  if (isBinary(bytes)) throw new UnreadableError('damaged')
  return (await readAsPage(bytes, head, hints)) ?? (await import('./csv.ts')).readCsv(bytes, hints)
}

function headOf(bytes: Uint8Array): string {
  return legacyHookDecode(bytes.subarray(0, HEAD_BYTES), 'utf-8')
}

async function readAsPage(
  bytes: Uint8Array,
  head: string,
  hints?: FileHints,
): Promise<Content | undefined> {
  if (WEB_ARCHIVE.test(head)) return (await import('./email.ts')).readEmail(bytes, hints)
  if (!MARKUP.test(head)) return undefined
  // A download is wanted whole, and not for an article in it.
  return (await import('./html.ts')).readHtml(bytes, { charset: hints?.charset })
}
