import { mkdir, mkdtemp, rm, writeFile } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { dirname, join } from 'node:path'
import { onTestFinished, TestRunner, vi } from 'vitest'
import { readConfig } from '../../src/config/config.ts'
import type { Environment } from '../../src/config/settings.ts'
import { type OperatorSearch, openSources } from '../../src/connectors/sources.ts'
import { createParser } from '../../src/documents/parser.ts'
import type { SearchResult } from '../../src/research/search.ts'
import { newFolder } from '../support/folders.ts'

export const log = { warn: vi.fn() }

/** Shared, since a parser takes a while to start. */
export const parser = createParser()

export type Files = Record<string, string | Uint8Array>

export async function folderWith(files: Files): Promise<string> {
  const folder = await mkdtemp(join(tmpdir(), 'riset-library-'))
  onTestFinished(() => rm(folder, { recursive: true, force: true }))
  for (const [name, content] of Object.entries(files)) {
    await mkdir(dirname(join(folder, name)), { recursive: true })
    await writeFile(join(folder, name), content)
  }
  return folder
}

export async function searchWith(
  environment: Environment,
): Promise<(text: string, query?: Partial<OperatorSearch>) => Promise<SearchResult>> {
  const config = readConfig({
    RISET_SEARCH: 'none',
    RISET_FETCH: '127.0.0.1',
    RISET_DATA_DIR: newFolder(),
    ...environment,
  })
  const { search, close } = await openSources(config.search, log)
  if (TestRunner.getCurrentTest()) onTestFinished(close)
  const { signal } = new AbortController()
  return (text, query) => search({ text, language: 'id', limit: 10, signal, ...query })
}

export function locationsOf({ excerpts }: SearchResult): string[] {
  return excerpts.map(({ source }) => source.location)
}
