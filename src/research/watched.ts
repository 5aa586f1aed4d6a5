import type { Thread } from '../db/tables/threads.ts'
import type { Document } from '../documents/document.ts'
import type { Language } from '../i18n/language.ts'
import type { RunError } from '../i18n/messages.ts'
import type { NamedLog } from '../report/shown-log.ts'
import type { EvidenceGroup } from '../report/source.ts'
import type { Repository } from './look-ups.ts'

/** What code has gathered on an event. */
export interface EventEvidence {
  /** The first tells of the event itself. */
  groups: EvidenceGroup[]
  log?: NamedLog
  /** What could not be read, and why. */
  caveats: string[]
  /** Why it is not worth a model's call, if it is not. */
  needless?: RunError
  /** Whether the run starts with the security skill. */
  isSecurity?: boolean
}

export interface Reader {
  thread: Thread
  language: Language
  signal: AbortSignal
}

/** What a run may read of the watch targets that its channel watches, and is allowed to see. */
export interface Watched {
  /** How each stands now. Its label is the same from run to run. */
  state(reader: Reader): Promise<EvidenceGroup[]>
  activity(reader: Reader, days: number): Promise<EvidenceGroup[]>
  /** Undefined if its watch target is not, or no longer, one of those. */
  eventEvidence(reader: Reader, eventId: string): Promise<EventEvidence | undefined>
  /** Spends the channel's allowance on the thread's held card. False if there is none left. */
  claimPost(thread: Thread): Promise<boolean>
  /** Those in which things can be looked up. Ask again before each look-up. */
  repositories(reader: Reader): Promise<Repository[]>
  /** Those that a name or a link means under a watched owner, and that the channel could watch. Throws `UnreadableError`. */
  repositoriesNamed(reader: Reader, named: string): Promise<Repository[]>
}

export const NOTHING_WATCHED: Watched = {
  state: async () => [],
  activity: async () => [],
  eventEvidence: async () => undefined,
  claimPost: async () => false,
  repositories: async () => [],
  repositoriesNamed: async () => [],
}

/** Undefined unless the link is to an item of a repository that the thread may read. Throws `UnreadableError`. */
export async function readLink(
  watched: Watched,
  reader: Reader,
  url: string,
): Promise<Document | undefined> {
  return (
    (await readIn(await watched.repositories(reader), url)) ??
    readIn(await watched.repositoriesNamed(reader, url), url)
  )
}

async function readIn(repositories: Repository[], url: string): Promise<Document | undefined> {
  for (const repository of repositories) {
    const document = await repository.readLink(url)
    if (document) return document
  }
  return undefined
}
