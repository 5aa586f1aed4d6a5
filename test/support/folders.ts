import { mkdirSync, mkdtempSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { inject } from 'vitest'

/** A new folder with the given files, by their paths in it, which is removed when the tests end. */
export function newFolder(files = {}) {
  const folder = mkdtempSync(join(inject('scratch'), 'folder-'))
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true })
    writeFileSync(join(folder, path), content)
  }
  return folder
}
