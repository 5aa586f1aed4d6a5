import { posix } from 'node:path'
import { type Document, UnreadableError } from '../../documents/document.ts'
import { inOrder } from '../../documents/parts.ts'
import { wordsOf } from '../../documents/ranking/keys.ts'
import { messages } from '../../i18n/messages.ts'
import { unique } from '../../lib/text.ts'
import type { Excerpt, Source } from '../../report/source.ts'
import { gather, isGathered } from '../../research/evidence-groups.ts'
import type { Run } from '../../research/run.ts'
import type { Alert } from './payloads.ts'

type Wanted = Pick<Alert, 'title' | 'runbook'>

const LIBRARY = ['library']
const MAX_PASSAGES = 3

/** Adds an alert's runbook to a run, unless an earlier attempt has. Returns whether it has one. */
export async function gatherRunbook(run: Run, alert: Wanted): Promise<boolean> {
  const label = messages[run.request.language].investigation.runbook
  const earlier = run.slices.find((slice) => isGathered(slice) && slice.question === label)
  if (earlier) return earlier.findings.length > 0
  const excerpts = [...(await inLibrary(run, alert)), ...(await atAddress(run, alert))]
  await gather(run, label, [{ label, excerpts }])
  return excerpts.length > 0
}

/** A file that is named after the alert or its address, or else the passages that name either. */
async function inLibrary(run: Run, { title, runbook }: Wanted): Promise<Excerpt[]> {
  const name = spelled(title)
  const fileName = spelled(runbook ? posix.parse(new URL(runbook).pathname).name : '')
  const namesOf = ({ location, title: own }: Source): string[] =>
    [posix.parse(location).name, own].map(spelled)
  const { sources } = await run.documents.list(LIBRARY)
  const file = sources.find((source) =>
    namesOf(source).some(
      (own) => (own && own === name) || hasName(own, name) || hasName(own, fileName),
    ),
  )
  const document = await run.documents.reopen(file)
  if (document) return run.passageStore.keep(title, await partOn(document, title))

  const query = unique([...wordsOf(title), name, fileName]).join(' ')
  const { passages } = await run.passageStore.search(query, { only: LIBRARY })
  return passages
    .filter(({ source }) => !source.via)
    .filter(({ text }) => hasName(spelled(text), name) || (runbook && text.includes(runbook)))
    .slice(0, MAX_PASSAGES)
}

async function atAddress(run: Run, { title, runbook }: Wanted): Promise<Excerpt[]> {
  if (!runbook) return []
  try {
    const excerpts = await partOn(await run.documents.follow(runbook), title)
    // It came with the alert, so it stays citable, and private, once the web is ruled out.
    return excerpts.map((one) => ({ ...one, source: { ...one.source, via: 'watch' } }))
  } catch (error) {
    if (!(error instanceof UnreadableError)) throw error
    return run.passageStore.keep(runbook, [], [{ location: runbook, cause: error.reason }])
  }
}

/** One page often holds the runbooks of many alerts. */
async function partOn(document: Document, title: string): Promise<Excerpt[]> {
  const all = (await inOrder(document)).map(({ excerpt }) => excerpt)
  const start = all.findIndex(({ text }) => hasName(spelled(text), spelled(title)))
  return all.slice(Math.max(start, 0)).slice(0, MAX_PASSAGES)
}

/** The same for `HighErrorRate`, `high-error-rate` and "High error rate". */
function spelled(text: string): string {
  return wordsOf(text.replace(/(?<=\p{Ll})(?=\p{Lu})|(?<=\p{Lu})(?=\p{Lu}\p{Ll})/gu, ' ')).join(' ')
}

/** A name of one word, such as "Down", stands in too many texts that are not about it. */
function hasName(text: string, name: string): boolean {
  return name.includes(' ') && ` ${text} `.includes(` ${name} `)
}
