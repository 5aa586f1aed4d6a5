import type { Db } from '../db/schema.ts'
import { hasUnlisted, listMessages, type StoredMessage } from '../db/tables/messages.ts'
import type { NewRun } from '../db/tables/runs.ts'
import { isForRiset, listRelayedTurns, type Turn } from '../db/tables/turns.ts'
import type { Document } from '../documents/document.ts'
import {
  documentsOf,
  givenWith,
  MAX_THREAD_MESSAGES,
  type MessageContent,
  textIn,
} from '../documents/message.ts'
import { indexDocuments, type PassageIndex } from '../documents/passage-index.ts'
import { passagesOf } from '../documents/passages.ts'
import { isSmallTalk } from '../i18n/small-talk.ts'
import { unique, uniqueBy } from '../lib/text.ts'
import { askerWords } from '../report/request.ts'
import { type Excerpt, identityOf, type Passage, type Source } from '../report/source.ts'
import type { Submitted } from './submissions.ts'

/** A message or a forward. `ref` names the message that it came in. */
export interface MessageDocument extends Document {
  ref: string
}

/** The messages of a run's thread that are evidence. */
export interface ThreadMessages {
  /** Reads them again, since people post, edit and delete during a run. */
  load(): Promise<MessageDocument[]>
  /** As they were when they were last read. */
  all(): MessageDocument[]
  index(): Promise<PassageIndex>
  /** How many were read, if the thread has more. */
  cutAt(): number | undefined
  /** False for a message that has since been edited or deleted. */
  isCurrent(source: Source): boolean
}

/** What every agent is shown of them, so that a short thread needs no search. */
export interface ShownMessages {
  passages: Passage[]
  /** Those that were pasted into the request, or forwarded with it. */
  withRequest: Passage[]
  /** The messages of which nothing was left out. */
  refs: string[]
  isWhole: boolean
}

/** One sentence that ends in a question mark. */
const QUESTION = /^(?:(?![.!]\s).)*\?\s*$/

const MAX_SHOWN_CHARACTERS = 4000
const MAX_PASSAGES_SHOWN_OF_ONE = 3

export async function openMessages(
  db: Db,
  run: NewRun,
  { isCopy }: Submitted,
): Promise<ThreadMessages> {
  let documents: MessageDocument[] = []
  let index: Promise<PassageIndex> | undefined
  let seen = ''
  let cutAt: number | undefined

  async function load(): Promise<MessageDocument[]> {
    const stored = (await listMessages(
      db,
      run.threadId,
      MAX_THREAD_MESSAGES,
    )) as StoredMessage<MessageContent>[]
    // After the messages, each of which is stored with its turn.
    const asking = (await listRelayedTurns(db, run.threadId)).filter((turn) => asks(turn, run))
    const refs = new Set(asking.map(({ ref }) => ref))
    const evidence = stored.flatMap((one) => evidenceIn(one, one.isAddressed || refs.has(one.ref)))
    const isCut = await hasUnlisted(db, run.threadId, MAX_THREAD_MESSAGES)
    cutAt = isCut ? stored.length : undefined
    const now = JSON.stringify(evidence)
    if (now === seen) return documents
    seen = now
    index = undefined
    documents = uniqueBy(evidence, ({ source }) => source.location).filter(
      (one) => !isCopy({ source: one.source, text: textIn([one]) }),
    )
    return documents
  }

  await load()
  return {
    load,
    all: () => documents,
    cutAt: () => cutAt,
    index() {
      index ??= indexDocuments(documents)
      return index
    },
    isCurrent: (source) => documents.some((one) => identityOf(one.source) === identityOf(source)),
  }
}

/** Any reply in Riset's own thread is passed on to it. To later runs, one that only told something is evidence. */
function asks(turn: Turn, { id, request }: NewRun): boolean {
  const { runId, text } = turn
  const isOwn = runId === id || (runId === null && isForRiset(turn))
  // A Retry, or the answer to a question of Riset's, has the words of an earlier run's turns.
  const isRepeated = askerWords(request).some((words) => `\n${words}\n`.includes(`\n${text}\n`))
  return isOwn || isRepeated || QUESTION.test(text) || isSmallTalk(text)
}

/** A request is no evidence for itself. What was pasted into it or forwarded with it is. */
function evidenceIn(
  { ref, content }: StoredMessage<MessageContent>,
  isRequest: boolean,
): MessageDocument[] {
  return (isRequest ? givenWith(content) : documentsOf(content)).map(({ source, blocks }) => ({
    ref,
    blocks,
    source: { ...source, via: 'message' },
  }))
}

/** What came with the request has first claim on the room, then the root, then the newest. */
export async function showableOf(
  all: MessageDocument[],
  { turns, root }: { turns: Turn[]; root: string | null },
  admit: (excerpts: Excerpt[]) => Promise<Passage[]>,
): Promise<ShownMessages> {
  const asked = turns.filter(isForRiset).map(({ ref }) => ref)
  const given = all.filter(({ ref }) => asked.includes(ref))
  const opening = all.filter(({ ref }) => ref === root)
  const chosen = new Map<MessageDocument, Excerpt[]>()
  const cut = new Set<string>()
  let room = MAX_SHOWN_CHARACTERS
  for (const document of unique([...given, ...opening, ...all.toReversed()])) {
    const excerpts: Excerpt[] = []
    for (const { excerpt } of passagesOf(document)) {
      room -= excerpts.length < MAX_PASSAGES_SHOWN_OF_ONE ? excerpt.text.length : 0
      if (room < 0 || excerpts.length === MAX_PASSAGES_SHOWN_OF_ONE) {
        cut.add(document.ref)
        break
      }
      excerpts.push(excerpt)
    }
    chosen.set(document, excerpts)
  }
  const excerpts = all.flatMap((document) => chosen.get(document) ?? [])
  const passages = excerpts.length > 0 ? await admit(excerpts) : []
  const isGiven = ({ source }: Passage): boolean =>
    given.some((one) => one.source.location === source.location)
  return {
    passages,
    withRequest: passages.filter(isGiven),
    refs: all.map(({ ref }) => ref).filter((ref) => !cut.has(ref)),
    isWhole: cut.size === 0,
  }
}
