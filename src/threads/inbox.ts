import { randomUUID } from 'node:crypto'
import type { Db } from '../db/schema.ts'
import { saveGap } from '../db/tables/messages.ts'
import { hasPendingPost } from '../db/tables/posts.ts'
import { findOpenRun } from '../db/tables/runs.ts'
import {
  deleteThread,
  findThread,
  insertThread,
  lockThread,
  type NewThread,
  type Thread,
  type ThreadAddress,
} from '../db/tables/threads.ts'
import { insertTurn, isForRiset, listWaitingTurns } from '../db/tables/turns.ts'
import type { Outbox } from './outbox.ts'
import type { Queue } from './queue.ts'
import type { Registry } from './registry.ts'
import {
  type Context,
  type Destination,
  type Input,
  keepSources,
  ongoingIn,
  type Take,
  type ThreadTransaction,
  threadTransactionOf,
} from './transaction.ts'

// Input is stored here before Mastra gets it. Mastra loses accepted messages on `kill -9`, and two
// processes would both run one thread.

export interface Inbox {
  find(address: ThreadAddress): Promise<Thread | undefined>
  /**
   * Stores an input, and whatever `decide` makes of it, in one transaction. Acknowledge the sender
   * only afterwards. Undefined when the input is a duplicate or its thread is unknown.
   */
  take(
    to: Destination,
    input: Input,
    decide: (tx: ThreadTransaction) => Promise<void>,
    /** For a lock that must be taken before the thread's. */
    first?: (transaction: Db) => Promise<unknown>,
  ): Promise<Thread | undefined>
  /** As `take`, for several inputs that must commit together. */
  takeTogether<Value>(work: (transaction: Db, take: Take) => Promise<Value>): Promise<Value>
  /** Whether a root in the channel may be up already, though that is not yet recorded. */
  isOpeningIn(channel: string): Promise<boolean>
  /** Whether a thread has nothing left to run or to post. */
  isIdle(threadId: string): Promise<boolean>
}

export function createInbox(db: Db, runs: Queue, outbox: Outbox, registry: Registry): Inbox {
  async function take(
    transaction: Db,
    to: Destination,
    { files = [], posted, ...input }: Input,
  ): Promise<ThreadTransaction | undefined> {
    const id = randomUUID()
    if ('opening' in to) await insertThread(transaction, { ...to.opening, id })
    const thread = await lockThread(
      transaction,
      'opening' in to ? addressOf(to.opening, id) : to.existing,
    )
    if (!thread) return undefined
    const isNew = thread.id === id
    if (isNew && 'opening' in to && to.context) await keepContext(transaction, id, to.context)
    // Its words are stored only if it becomes more than a command, since one can hold a secret.
    const row = { ...input, text: '', threadId: thread.id, type: 'command' } as const
    const stored = await insertTurn(transaction, row)
    const turn = stored && { ...stored, text: input.text }
    const elsewhere: Take = (other, given) => take(transaction, other, given)
    if (turn)
      return threadTransactionOf(
        { db: transaction, thread, turn, files, posted, elsewhere, runs, outbox },
        registry,
      )
    if (isNew) await deleteThread(transaction, id)
    return undefined
  }

  async function together<Value>(
    work: (transaction: Db, take: Take) => Promise<Value>,
  ): Promise<Value> {
    const value = await db
      .transaction()
      .execute((transaction) => work(transaction, (to, input) => take(transaction, to, input)))
    outbox.poke()
    runs.poke()
    return value
  }

  async function hasActiveWork(id: string): Promise<boolean> {
    const thread = await findThread(db, { id })
    return thread !== undefined && ongoingIn(registry.features, thread)?.isActive === true
  }

  return {
    find: (address) => findThread(db, address),
    takeTogether: together,

    take: (to, input, decide, first) =>
      together(async (transaction, takeOne) => {
        await first?.(transaction)
        const tx = await takeOne(to, input)
        if (tx) await decide(tx)
        return tx?.thread
      }),

    isOpeningIn: (channel) => hasPendingPost(db, { channel }),

    // In the order in which work moves, so that none slips between two of these questions.
    isIdle: async (threadId) =>
      !(await hasActiveWork(threadId)) &&
      !(await listWaitingTurns(db, threadId)).some(
        (turn) => isForRiset(turn) || turn.type === 'forget',
      ) &&
      !(await findOpenRun(db, threadId)) &&
      !(await hasPendingPost(db, { threadId })),
  }
}

async function keepContext(db: Db, threadId: string, context: Context): Promise<void> {
  if (context.isCut) await saveGap(db, threadId)
  for (const { files, posted, ...earlier } of context.earlier) {
    const turn = await insertTurn(db, { ...earlier, threadId })
    if (turn) await keepSources(db, turn, { files, posted })
  }
}

function addressOf({ channel, root }: Omit<NewThread, 'id'>, id: string): ThreadAddress {
  return root === null ? { id } : { channel, root }
}
