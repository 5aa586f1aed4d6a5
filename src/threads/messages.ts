import type { Db } from '../db/schema.ts'
import { deleteAttachmentsOf } from '../db/tables/attachments.ts'
import {
  DELETION,
  listHolders,
  type MessageAddress,
  reviseMessage,
  saveMessage,
} from '../db/tables/messages.ts'
import { findTurnByKey, insertTurn, reviseContext, type Turn } from '../db/tables/turns.ts'
import { documentsOf, type MessageContent, textIn } from '../documents/message.ts'
import { type AttachedFile, linksIn } from '../report/given.ts'

/** What a surface read in a message, beside the text that is its turn. */
export interface Posted {
  content: MessageContent
  /** Whether it names Riset, or is in a direct message. */
  isAddressed: boolean
}

/** A message after an edit. `text` is what a turn would now hold. */
export interface Edited {
  content: MessageContent
  text: string
  files: AttachedFile[]
}

/** Makes a turn's message a source of its thread. */
export async function keepMessage(
  db: Db,
  { threadId, ref }: Pick<Turn, 'threadId' | 'ref'>,
  posted: Posted | undefined,
): Promise<void> {
  if (!posted || !ref) return
  const { content, isAddressed } = posted
  await saveMessage(db, threadId, { ref, isAddressed, content, version: versionOf(content) })
}

/** Honours an edit, or with no `read` a deletion. A message that no thread holds is not read. */
export async function revise(
  db: Db,
  address: MessageAddress,
  read?: () => Promise<Edited>,
): Promise<void> {
  const holders = await listHolders(db, address)
  if (holders.length === 0) return
  const edited = await read?.()
  const revision = edited
    ? { content: edited.content, version: versionOf(edited.content) }
    : DELETION
  await db.transaction().execute(async (transaction) => {
    if (!(await reviseMessage(transaction, holders, address.ref, revision))) return
    await reviseContext(transaction, holders, address.ref, edited?.text)
    await deleteAttachmentsOf(transaction, holders, address.ref, edited ? addressesOf(edited) : [])
  })
}

/**
 * Lets an edit stand in for its message, unless Riset has acted on that. It takes the key of one that
 * has yet to arrive, which will then be a duplicate.
 */
export async function claimOriginal(db: Db, threadId: string, key: string): Promise<boolean> {
  const blank = { key, threadId, type: 'command', author: '', text: '', ref: null } as const
  if (await insertTurn(db, blank)) return true
  return (await findTurnByKey(db, key))?.type === 'aside'
}

function addressesOf({ text, content, files }: Edited): string[] {
  return [...[text, textIn(documentsOf(content))].flatMap(linksIn), ...files.map(({ url }) => url)]
}

function versionOf({ source }: MessageContent): string {
  return source.edited ?? ''
}
