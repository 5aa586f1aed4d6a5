import { getDocumentProxy, getMeta } from 'unpdf'
import { z } from 'zod'
import { dateOf } from '../dates.ts'
import { type Content, type FileHints, tidy, UnreadableError } from '../document.ts'
import { pdfBlocks } from './pdf-blocks.ts'
import { bookmarksOf } from './pdf-bookmarks.ts'
import { linesOf } from './pdf-lines.ts'
import { withoutMargins } from './pdf-margins.ts'
import { illustratedAmong, withScans } from './pdf-pictures.ts'
import { textItemsOf } from './pdf-text.ts'

const field = z.string().transform(tidy).catch('')
const Details = z.object({
  Title: field,
  Author: field,
  CreationDate: field,
  IsAcroFormPresent: z.boolean().catch(false),
})
const PRINT_JOB =
  /^(?:Microsoft \w+ - |untitled$|PowerPoint Presentation$)|\.(?:docx?|pdf|pptx?|xlsx?|odt|rtf|indd|dvi)$/i
/** An accession number or the like: one word, of which a third or more is digits. */
const isCode = (title: string): boolean =>
  !title.includes(' ') && title.replace(/\D/g, '').length * 3 >= title.length

export async function readPdf(bytes: Uint8Array, hints?: FileHints): Promise<Content> {
  // PDF.js refuses a Buffer, and unless silenced prints its warnings on standard output.
  const pdf = await getDocumentProxy(new Uint8Array(bytes), { verbosity: 0 }).catch(
    (error: Error) => {
      throw new UnreadableError(error.name === 'PasswordException' ? 'locked' : 'damaged')
    },
  )
  try {
    const { Title, Author, CreationDate, IsAcroFormPresent } = Details.parse(
      (await getMeta(pdf)).info,
    )
    const bookmarks = await bookmarksOf(pdf)
    const items = await textItemsOf(pdf, IsAcroFormPresent)
    const typed = withoutMargins(items.map(linesOf))
    const { pages, scannedPages, marked } = await withScans(typed, pdf, hints?.scans)
    const blocks = pdfBlocks(pages).map(marked)
    const scans = hints?.scans?.pages ?? scannedPages
    const unscanned = typed.map((lines, index) => (scans.includes(index + 1) ? [] : lines))
    const illustrated = await illustratedAmong(unscanned, pdf, bytes)
    const body = {
      ...(bookmarks.length > 0 && { bookmarks }),
      blocks,
      pageCount: pdf.numPages,
      ...(scannedPages.length > 0 && { scannedPages }),
      ...(illustrated.length > 0 && {
        omissions: [{ cause: 'pictures' as const, pages: illustrated }],
      }),
    }
    // Such details tell who printed the file and when, not who published the text.
    if (PRINT_JOB.test(Title)) return body
    const date = dateOf(CreationDate)
    return {
      title: isCode(Title) ? '' : Title,
      author: Author,
      ...(date && { date, isFileDate: true }),
      ...body,
    }
  } finally {
    await pdf.loadingTask.destroy()
  }
}
