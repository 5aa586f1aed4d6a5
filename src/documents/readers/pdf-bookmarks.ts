import { z } from 'zod'
import { clip } from '../../lib/text.ts'
import { MAX_HEADING_CHARACTERS, type OutlineEntry, tidy } from '../document.ts'
import type { Pdf } from './pdf-text.ts'

interface Bookmark {
  title: string
  dest: string | unknown[] | null
  items: Bookmark[]
}

const MAX_BOOKMARKS = 5000
const Reference = z.object({ num: z.number(), gen: z.number() })

/** Those that lead to a page of the file. */
export async function bookmarksOf(pdf: Pdf): Promise<OutlineEntry[]> {
  const entries: OutlineEntry[] = []
  for (const [bookmark, level] of walk((await pdf.getOutline()) ?? [], 1)) {
    const title = clip(tidy(bookmark.title), MAX_HEADING_CHARACTERS)
    // A bookmark may outlive its page, which is no reason to refuse the file.
    const page = await pageOf(bookmark, pdf).catch(() => undefined)
    if (title && page && page <= pdf.numPages) entries.push({ title, level, page })
    if (entries.length === MAX_BOOKMARKS) break
  }
  return entries
}

function* walk(bookmarks: Bookmark[], level: number): Generator<[Bookmark, number]> {
  for (const bookmark of bookmarks) {
    yield [bookmark, level]
    yield* walk(bookmark.items, level + 1)
  }
}

async function pageOf({ dest }: Bookmark, pdf: Pdf): Promise<number> {
  const [target]: unknown[] =
    (typeof dest === 'string' ? await pdf.getDestination(dest) : dest) ?? []
  return 1 + (typeof target === 'number' ? target : await pdf.getPageIndex(Reference.parse(target)))
}
