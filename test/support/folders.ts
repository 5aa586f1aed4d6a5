import { mkdtempSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { inject } from 'vitest'

/** A new folder with the given files, which is removed when the tests end. */
export function newFolder(files = {}) {
  const folder = mkdtempSync(join(inject('scratch'), 'folder-'))
  for (const [name, content] of Object.entries(files)) writeFileSync(join(folder, name), content)
  return folder
}
