import { z } from 'zod'
import { type Document, UnreadableError } from '../../../documents/document.ts'
import { holdsCredentials } from '../../../documents/readers/credentials.ts'
import { clip, timeOf } from '../../../lib/text.ts'
import { numbered } from '../../../report/shown-log.ts'
import { cleanBody, cleanName } from '../../clean.ts'
import { providerErrorOf, Unavailable } from '../../provider.ts'
import { holdsSecrets } from '../../repository/code.ts'
import { Address, Author, Body, Name, Sha, Time } from '../fields.ts'
import { readFile } from '../files.ts'
import {
  documentOf,
  facts,
  get,
  isWithin,
  listOf,
  numberIn,
  PAGE_SIZE,
  type Reading,
  type Section,
  sourceOf,
} from './reading.ts'

// Issues, pull requests, commits and files.

const MAX_PATCH_CHARACTERS = 12_000
const MAX_LINE_CHARACTERS = 400
const LINES_AROUND = 10
/** Git allows more, but nothing here can leave a path or name another owner's branch. */
const REF = /^(?!.*\.\.)[\p{L}\p{N}_][\p{L}\p{N}_./+@#-]{0,200}$/u

export const Issue = z.object({
  number: z.number(),
  title: Name,
  body: Body,
  state: Name,
  user: Author,
  labels: listOf(z.object({ name: Name })).nullish(),
  html_url: Address,
  created_at: Time,
  closed_at: Time.nullish(),
  pull_request: z.object({ merged_at: Time.nullish() }).nullish(),
})
export type Issue = z.infer<typeof Issue>

const Side = z.object({ ref: Name })
const Pull = z.object({ head: Side.extend({ sha: Sha }), base: Side })

const Comment = z.object({ body: Body, user: Author, created_at: Time, html_url: Address })

const ChangedFile = z.object({
  filename: z.string(),
  previous_filename: z.string().nullish(),
  patch: z.string().nullish(),
  blob_url: Address,
})
type ChangedFile = z.infer<typeof ChangedFile>

export const Commit = z.object({
  sha: Sha,
  html_url: Address,
  author: Author,
  commit: z.object({
    message: Body,
    author: z.object({ name: Name.nullish() }).nullish(),
    committer: z.object({ date: Time.nullish() }).nullish(),
  }),
  files: listOf(ChangedFile).nullish(),
})
export type Commit = z.infer<typeof Commit>

export function issueTitle({ words }: Reading, { pull_request, number, title }: Issue): string {
  return `${words.lookUp[pull_request ? 'pull' : 'issue'](number)}: ${title}`
}

export function issueLine(reading: Reading, issue: Issue): string {
  const { opened, closed, merged, isOpen } = reading.words.lookUp
  const mergedAt = issue.pull_request?.merged_at
  const closedAt = issue.state === 'closed' && issue.closed_at
  return facts(
    issueTitle(reading, issue),
    issue.user?.name,
    opened(timeOf(issue.created_at)),
    mergedAt ? merged(timeOf(mergedAt)) : closedAt ? closed(timeOf(closedAt)) : isOpen,
    issue.labels?.map(({ name }) => name).join(', '),
  )
}

/** Issues and pull requests share their numbers, so either is found as the other. */
export async function readNumbered(reading: Reading, id: string): Promise<Document> {
  const number = numberIn(id)
  const issue = await get(reading, `/issues/${number}`, Issue)
  if (!isWithin(reading, issue.html_url)) throw new Unavailable('not-found')
  const title = issueTitle(reading, issue)
  const [comments, pull] = await Promise.all([
    commentsOn(reading, number, title).catch(lacking(reading, 'comments')),
    issue.pull_request ? changesOf(reading, number).catch(lacking(reading, 'changes')) : [],
  ])
  const [branches, ...diff] = pull
  return documentOf(sourceOf(reading, title, issue.html_url, issue.created_at), [
    { text: `${issueLine(reading, issue)}\n${issue.body}` },
    ...(branches ? [branches] : []),
    ...comments,
    ...diff,
  ])
}

/** For a `catch`: a part that could not be read says so in its place. */
function lacking({ words }: Reading, part: 'comments' | 'changes'): (error: unknown) => Section[] {
  return (error) => [
    { text: words.lookUp.lacks[part](words.providerError[providerErrorOf(error)]) },
  ]
}

async function commentsOn(reading: Reading, number: number, title: string): Promise<Section[]> {
  const { commentOn, onlyFirst } = reading.words.lookUp
  const path = `/issues/${number}/comments?per_page=${PAGE_SIZE}`
  const comments = await get(reading, path, listOf(Comment))
  const sections = comments.map(({ body, user, created_at: at, html_url: url }) => ({
    source: sourceOf(reading, commentOn(title), url, at),
    text: `${facts(user?.name, timeOf(at))}\n${body}`,
  }))
  return comments.length < PAGE_SIZE
    ? sections
    : [{ text: onlyFirst.comments(PAGE_SIZE) }, ...sections]
}

async function changesOf(reading: Reading, number: number): Promise<Section[]> {
  const [{ head, base }, files] = await Promise.all([
    get(reading, `/pulls/${number}`, Pull),
    get(reading, `/pulls/${number}/files?per_page=${PAGE_SIZE}`, listOf(ChangedFile)),
  ])
  const branches = facts(`${head.ref} → ${base.ref}`, head.sha.slice(0, 7))
  return [{ text: `${branches}\n${pathsOf(reading, files)}` }, ...patchesOf(reading, files)]
}

export function commitTitle({ words }: Reading, { sha, commit }: Commit): string {
  return `${words.lookUp.commit(sha.slice(0, 7))}: ${cleanName(commit.message.split('\n', 1)[0] ?? '')}`
}

export function commitLine(reading: Reading, one: Commit): string {
  const { author, committer } = one.commit
  const at = committer?.date
  return facts(commitTitle(reading, one), one.author?.name ?? author?.name, at && timeOf(at))
}

export async function readCommit(reading: Reading, ref: string): Promise<Document> {
  if (!REF.test(ref)) throw new Unavailable('not-found')
  const path = `/commits/${encodeURIComponent(ref)}?per_page=${PAGE_SIZE}`
  const found = await get(reading, path, Commit)
  const { commit, html_url: url } = found
  const files = found.files ?? []
  const [, ...body] = commit.message.split('\n')
  return documentOf(sourceOf(reading, commitTitle(reading, found), url, commit.committer?.date), [
    { text: [commitLine(reading, found), ...body, pathsOf(reading, files)].join('\n') },
    ...patchesOf(reading, files),
  ])
}

function pathsOf({ words }: Reading, files: ChangedFile[]): string {
  if (files.length === 0) return ''
  const paths = words.event.changed(files.map(({ filename }) => cleanName(filename)).join(', '))
  return files.length < PAGE_SIZE ? paths : `${words.lookUp.onlyFirst.files(PAGE_SIZE)}\n${paths}`
}

function patchesOf(reading: Reading, files: ChangedFile[]): Section[] {
  return files.flatMap(({ filename, previous_filename: former, patch, blob_url: url }) => {
    if (!patch || holdsSecrets(filename) || holdsSecrets(former ?? '')) return []
    const source = sourceOf(reading, reading.words.event.diffOf(cleanName(filename)), url)
    return { source, text: cleanBody(patch, MAX_PATCH_CHARACTERS) }
  })
}

/** `lines` are those that a link points at. They come first. */
export async function readSourceFile(
  reading: Reading,
  { path, ref, lines }: { path: string; ref?: string; lines?: [number, number] },
): Promise<Document> {
  if (holdsSecrets(path)) throw new UnreadableError('secret')
  if (ref !== undefined && !REF.test(ref)) throw new Unavailable('not-found')
  const file = await readFile(reading.api, { path, commit: ref }, reading.home)
  if (!file?.text.trim()) throw new UnreadableError('no-text-file')
  if (holdsCredentials(file.text)) throw new UnreadableError('secret')
  const all = file.text
    .trimEnd()
    .split('\n')
    .map((text, at) => ({ number: at + 1, text: clip(text, MAX_LINE_CHARACTERS) }))
  const pointed = lines ? all.slice(Math.max(lines[0] - 1, 0), lines[1] + LINES_AROUND) : []
  return documentOf(
    sourceOf(reading, cleanName(path), file.url),
    [pointed, all].map((some) => ({ text: numbered(some).join('\n') })),
  )
}
