import { isUtf8 } from 'node:buffer'
import { z } from 'zod'
import { maskSecrets } from '../../lib/secrets.ts'
import { oneLine, plainLines } from '../../lib/text.ts'
import { cleanBody } from '../clean.ts'
import { holdsSecrets } from '../repository/code.ts'
import type { PullEvent, RunEvent } from '../repository/payloads.ts'
import type { Change } from '../repository/reader.ts'
import { parseAnswer, type RepositoryApi } from './api.ts'
import { Address } from './fields.ts'
import { isProviderError } from './requests.ts'

const MAX_CHANGES = 100
const MAX_PATCH_CHARACTERS = 4000
const MAX_FILE_BYTES = 1024 * 1024

const Files = z.array(
  z.object({
    filename: z.string(),
    previous_filename: z.string().nullish(),
    patch: z.string().nullish(),
    blob_url: Address,
  }),
)

const Commit = z.object({ files: Files.nullish() }).transform(({ files }) => files ?? [])

/** A folder, a submodule and a file of over a megabyte have other shapes. */
const Contents = z.object({
  type: z.literal('file'),
  encoding: z.literal('base64'),
  content: z.string(),
  html_url: Address,
})

export async function readChanges(
  api: RepositoryApi,
  event: RunEvent | PullEvent,
  repositoryUrl: string,
): Promise<Change[]> {
  const url = event.url ?? repositoryUrl
  const pull = event.type === 'pull' ? event.number : event.pull
  if (!pull) return event.commit ? readCommitChanges(api, event.commit, url) : []
  const { data } = await api.get(`/pulls/${pull}/files?per_page=${MAX_CHANGES}`)
  return changesIn(parseAnswer(Files, data), url)
}

export async function readCommitChanges(
  api: RepositoryApi,
  commit: string,
  url: string,
): Promise<Change[]> {
  const { data } = await api.get(`/commits/${commit}?per_page=${MAX_CHANGES}`)
  return changesIn(parseAnswer(Commit, data), url)
}

export async function readFile(
  api: RepositoryApi,
  { path, commit }: { path: string; commit?: string },
  repositoryUrl: string,
): Promise<{ text: string; url: string } | undefined> {
  const encoded = encodePath(path)
  if (!encoded) return undefined
  const query = commit ? `?${new URLSearchParams({ ref: commit })}` : ''
  const answer = await api.get(`/contents/${encoded}${query}`).catch((error: unknown) => {
    if (!isProviderError(error, 'not-found')) throw error
  })
  const file = Contents.safeParse(answer?.data).data
  if (!file) return undefined
  const bytes = Buffer.from(file.content, 'base64')
  if (bytes.length > MAX_FILE_BYTES || bytes.includes(0) || !isUtf8(bytes)) return undefined
  return {
    text: maskSecrets(plainLines(bytes.toString())),
    url: file.html_url ?? `${repositoryUrl}/blob/${commit ?? 'HEAD'}/${encoded}`,
  }
}

/** `url` is for a submodule, which has no blob. */
function changesIn(files: z.infer<typeof Files>, url: string): Change[] {
  return files
    .slice(0, MAX_CHANGES)
    .map(({ filename, previous_filename: former, patch, blob_url }) => ({
      path: maskSecrets(oneLine(filename)),
      patch:
        patch && !holdsSecrets(former ?? '') ? cleanBody(patch, MAX_PATCH_CHARACTERS) : undefined,
      url: blob_url ?? url,
    }))
}

/** Undefined for a path that could lead out of the repository. */
function encodePath(path: string): string | undefined {
  const parts = path.split('/').filter((part) => part !== '.')
  if (/[\\\p{Cc}\p{Cs}]/u.test(path) || parts.includes('') || parts.includes('..')) return undefined
  return parts.map(encodeURIComponent).join('/')
}
