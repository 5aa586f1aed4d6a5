import { readFile, realpath, stat } from 'node:fs/promises'
import { basename, join, parse } from 'node:path'
import { isHidden, refusalAt } from '../../connectors/library/files.ts'
import { type Folder, isWithin } from '../../connectors/library/folders.ts'
import { documentOf, UnreadableError } from '../../documents/document.ts'
import type { Parser } from '../../documents/parser.ts'
import { byteLimitOf } from '../../documents/readers/registry.ts'
import { codeOf } from '../../lib/errors.ts'
import { type ReadFile, RefusedError } from './sources.ts'

/** Reads only the files that are cited, with no index and no cache, and nothing that lies outside the folders. */
export function filesOfFolders(folders: Folder[], parser: Parser): ReadFile {
  return async (location, signal) => {
    const names = location.split('/')
    if (folders.length === 0) throw new RefusedError('no-library')
    // An absolute path opens with an empty name, and ".." is a hidden one.
    if (names.some((name) => !name || isHidden(name) || name.includes('\0')))
      throw new RefusedError('outside-library')
    try {
      const path = await pathOf(names, folders)
      const real = await realpath(path)
      if (!folders.some(({ realPath }) => isWithin(real, realPath)))
        throw new RefusedError('outside-library')
      const details = await stat(real)
      const limit = byteLimitOf(path)
      const cause = details.isFile()
        ? ((await refusalAt(path)) ?? (await refusalAt(real)))
        : 'unsupported'
      if (cause || details.size > limit.maxBytes) throw new UnreadableError(cause ?? limit.cause)
      const file = { bytes: await readFile(real, { signal }), name: basename(path) }
      // If OCR fails, the pages that have text of their own are still read.
      const content = await parser
        .parseWithOcr(file, { signal })
        .catch(() => parser.parse(file, signal))
      return documentOf(content, location, parse(path).name)
    } catch (error) {
      const code = codeOf(error) ?? ''
      if (['ENOENT', 'ENOTDIR'].includes(code)) throw new UnreadableError('not-found')
      throw ['EACCES', 'EPERM', 'EBUSY'].includes(code) ? new UnreadableError('locked') : error
    }
  }
}

/** A location opens with its folder's name only if the report was made from several, and a file may stand for a folder. */
async function pathOf(names: string[], folders: Folder[]): Promise<string> {
  const below = (path: string, label: string[]): string[] =>
    label.every((name, at) => names[at] === name) ? [join(path, ...names.slice(label.length))] : []
  const paths = [
    ...folders.flatMap(({ path, label }) => below(path, label)),
    ...folders.flatMap(({ path }) => [...below(path, [basename(path)]), ...below(path, [])]),
  ]
  for (const path of paths) if (await stat(path).catch(() => undefined)) return path
  return paths[0] ?? ''
}
