import type { Pages } from '../../connectors/web/pages.ts'
import type { Revisiting } from '../../connectors/web/revisit.ts'
import { UnreadableError } from '../../documents/document.ts'
import { type Control, keyOf } from '../../documents/snapshots/snapshot.ts'
import type { Cursor, LinkedFile } from './cursor.ts'
import type { NewsEntry } from './payloads.ts'

// A page does not change when a file that it links to is replaced, so each is asked for too. Only
// its bytes count: a new ETag or a new `?v=` may be the same file, deployed again.

export const MAX_LINKED_FILES = 20

type Link = Control & { url: string }
type Visit = (url: string, known?: Revisiting['known']) => ReturnType<Pages['revisitFile']>

export function linksIn(memory: Cursor['memory'] | undefined): Link[] {
  const controls = (memory?.type === 'page' && memory.controls) || []
  return controls.filter((control): control is Link => control.url !== undefined)
}

/** A file that cannot be read now, or in the time that is left, stays as it was known. */
export async function compareFiles(
  { memory, files: known = {} }: Pick<Cursor, 'memory' | 'files'>,
  visit: Visit,
  signal: AbortSignal,
): Promise<{ files: Cursor['files']; entries: NewsEntry[] }> {
  const files: Record<string, LinkedFile> = {}
  const compared = linksIn(memory)
    .slice(0, MAX_LINKED_FILES)
    .map(async ({ place, text, under, url }): Promise<NewsEntry[]> => {
      const key = keyOf(place, text)
      const before = known[key]
      const now = await readFile(url, before, visit).catch((error: unknown) => {
        if (!(error instanceof UnreadableError) && !signal.aborted) throw error
        return before
      })
      if (now) files[key] = now
      const isReplaced = before?.digest && now?.digest && now.digest !== before.digest
      return isReplaced ? [{ title: under, text, isEdit: true }] : []
    })
  return { entries: (await Promise.all(compared)).flat(), files }
}

async function readFile(
  url: string,
  known: LinkedFile | undefined,
  visit: Visit,
): Promise<LinkedFile | undefined> {
  if (known && !known.digest) return known
  const read = await visit(url, known?.validators)
  // A page in a known file's place is a login or an outage.
  if (!read || (known && !read.snapshot)) return known
  const { snapshot: digest, validators } = read
  const isSteady = !known || digest === known.digest || (await visit(url))?.snapshot === digest
  return isSteady ? { digest, validators } : {}
}
