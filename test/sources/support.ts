import { mkdir, mkdtemp, rm, writeFile } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { dirname, join } from 'node:path'
import { onTestFinished, vi } from 'vitest'
import { type Environment, readConfig } from '../../src/config.ts'
import { readLibrary } from '../../src/sources/library.ts'
import { passagesOf } from '../../src/sources/passages.ts'
import { openSources, type Query, type SearchResult } from '../../src/sources/search.ts'

export const log = { warn: vi.fn() }

export type Files = Record<string, string | Uint8Array>

export async function folderWith(files: Files): Promise<string> {
  const folder = await mkdtemp(join(tmpdir(), 'riset-library-'))
  onTestFinished(() => rm(folder, { recursive: true }))
  for (const [name, content] of Object.entries(files)) {
    await mkdir(dirname(join(folder, name)), { recursive: true })
    await writeFile(join(folder, name), content)
  }
  return folder
}

export async function readOne(name: string, content: string | Uint8Array) {
  const { documents, skipped } = await readLibrary([await folderWith({ [name]: content })])
  const excerpts = documents.flatMap(passagesOf).map(({ excerpt }) => excerpt)
  const texts = excerpts.map(({ text }) => text)
  return { source: documents[0]?.source, excerpts, texts, cause: skipped[0]?.cause }
}

export async function searchWith(
  environment: Environment,
): Promise<(text: string, query?: Partial<Query>) => Promise<SearchResult>> {
  const config = readConfig({ RISET_SEARCH: 'none', RISET_FETCH: '127.0.0.1', ...environment })
  const { search } = await openSources(config.search, log)
  const { signal } = new AbortController()
  return (text, query) =>
    search({ text, language: 'id', limit: 10, mayUseLibrary: true, signal, ...query })
}

export function locationsOf({ excerpts }: SearchResult): string[] {
  return excerpts.map(({ source }) => source.location)
}
