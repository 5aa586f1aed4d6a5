import { basename } from 'node:path/posix'
import { hasCredentialsName, holdsCredentials } from '../../documents/readers/credentials.ts'
import type { Messages } from '../../i18n/en.ts'
import { clip, unique } from '../../lib/text.ts'
import { numbered } from '../../report/shown-log.ts'
import type { EvidenceGroup, Excerpt } from '../../report/source.ts'
import type { Change } from './reader.ts'

// Which of a repository's code is read for an event, and how much of it.

export type ReadFile = (path: string) => Promise<{ text: string; url: string } | undefined>

interface Mention {
  path: string
  line: number | undefined
}

const MAX_PATCHES = 5
const MAX_PATHS_LISTED = 30
const MAX_FILES = 3
const MAX_FILES_TRIED = 6
const LINES_AROUND = 25
const LINES_FROM_TOP = 100
const MAX_LINE_CHARACTERS = 200

/** As in `src/a.ts:12:3`, `src/a.ts(12,3)` and `"src/a.py", line 12`. */
const PATH =
  /(?<![\w@.:/-])(?:file:\/\/|[a-z]:)?([\w@./-]{1,200}\.[a-z][a-z\d]{0,9})\b(?:(?:[:(]|", line )(\d{1,6}))?/gi
/** Where runners check a repository out. */
const WORKSPACE = /^.*\/(?:_?work|__w|a)\/([^/]+)\/\1\/|^\/github\/workspace\/|^\.\//
const NOT_THE_TEAMS = /^\/|\.\.|node_modules|site-packages|(?:^|\/)vendor\//
const HOLDS_SECRETS = /(?:^|\/)\.(?:env|npmrc|netrc)\b|\.(?:env|pem|key|p12|pfx|tfvars)$/i
const GENERATED = /(?:\.lock|-lock\.\w+|\.sum|\.min\.\w+|\.map)$/

export function holdsSecrets(path: string): boolean {
  // A path that ends in `/.` still names the file before it.
  const plain = path.replace(/(?:\/\.?)+$/, '')
  return HOLDS_SECRETS.test(plain) || hasCredentialsName(basename(plain))
}

/** The list of changed files, and the patches likeliest to matter: first those that `text` names. */
export function diffEvidence(changes: Change[], text: string, words: Messages): EvidenceGroup {
  const shown = likeliestFirst(changes, text).filter(isShowable)
  return {
    label: pathsText(changes, text, words),
    excerpts: shown.slice(0, MAX_PATCHES).map(({ path, patch, url }) => ({
      source: { location: url, title: words.event.diffOf(path) },
      text: patch,
    })),
  }
}

/** 0 for a file that `text` names, 2 for a generated one, and 1 for any other. */
function rankOf(path: string, text: string): number {
  if (GENERATED.test(path)) return 2
  return text.includes(path.split('/').at(-1) ?? path) ? 0 : 1
}

export function likeliestFirst<One extends Change>(changes: One[], text: string): One[] {
  return changes.toSorted((a, b) => rankOf(a.path, text) - rankOf(b.path, text))
}

export function isShowable(change: Change): change is Required<Change> {
  return Boolean(change.patch) && !holdsSecrets(change.path)
}

export function pathsText(changes: Change[], text: string, words: Messages): string {
  const listed = likeliestFirst(changes, text).slice(0, MAX_PATHS_LISTED)
  return words.event.changed(listed.map(({ path }) => path).join(', '))
}

/** The files that a text names. Those known to have changed come first. */
export function pathsNamedIn(text: string, changed: string[]): string[] {
  const mentioned = mentionsIn(text, changed).map(({ path }) => path)
  const known = changed.filter((path) => rankOf(path, text) === 0)
  return unique([...mentioned.filter((path) => known.includes(path)), ...known, ...mentioned])
}

/** The few files that a text names, each around the line that it names. */
export async function filesNamedIn(
  text: string,
  changed: string[],
  read: ReadFile,
): Promise<Excerpt[]> {
  const tried = mentionsIn(text, changed).slice(0, MAX_FILES_TRIED)
  const found = await Promise.all(
    tried.map(async (mention) => {
      const file = await read(mention.path)
      return file?.text.trim() && !holdsCredentials(file.text) ? excerptOf(file, mention) : []
    }),
  )
  return found.flat().slice(0, MAX_FILES)
}

/** The likeliest first. A log may name a file from a subfolder, which the changed paths resolve. */
function mentionsIn(text: string, changed: string[]): Mention[] {
  const mentions = [...text.replaceAll('\\', '/').matchAll(PATH)].map(([, written = '', line]) => {
    const given = written.replace(WORKSPACE, '')
    const known = changed.find(
      (path) => `/${path}`.endsWith(`/${given}`) || given.endsWith(`/${path}`),
    )
    return { path: known ?? given, line: line ? Number(line) : undefined }
  })
  const rank = ({ path, line }: Mention): number =>
    Number(!line) * 2 + Number(!changed.includes(path) && !path.includes('/'))
  return mentions
    .filter(({ path }) => !NOT_THE_TEAMS.test(path) && !holdsSecrets(path))
    .sort((a, b) => rank(a) - rank(b))
    .filter(({ path }, index, all) => all.findIndex((other) => other.path === path) === index)
}

function excerptOf({ text, url }: { text: string; url: string }, { path, line }: Mention): Excerpt {
  const lines = text.trimEnd().split('\n')
  const middle = line && line <= lines.length ? line : undefined
  const start = middle ? Math.max(0, middle - 1 - LINES_AROUND) : 0
  const shown = lines.slice(start, middle ? middle + LINES_AROUND : LINES_FROM_TOP)
  const listed = shown.map((one, n) => ({
    number: start + n + 1,
    text: clip(one, MAX_LINE_CHARACTERS),
  }))
  const location = middle ? `${url}#L${middle}` : url
  return { source: { location, title: path, via: 'watch' }, text: numbered(listed).join('\n') }
}
