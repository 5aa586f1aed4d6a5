import { randomUUID } from 'node:crypto'
import type { Db } from '../db/schema.ts'
import { addAttachments } from '../db/tables/attachments.ts'
import type { NoticeContent } from '../db/tables/posts.ts'
import { type Checkpoint, findOpenRun, insertRun } from '../db/tables/runs.ts'
import { type Slice, saveSlice } from '../db/tables/slices.ts'
import {
  type NewThread,
  type Thread,
  type ThreadAddress,
  updateThread,
} from '../db/tables/threads.ts'
import {
  isForRiset,
  listWaitingTurns,
  type NewTurn,
  type Turn,
  updateTurns,
} from '../db/tables/turns.ts'
import type { Messages } from '../i18n/en.ts'
import type { Obstacle } from '../report/channel-history.ts'
import type { EventCard } from '../report/event-card.ts'
import { type AttachedFile, linksIn } from '../report/given.ts'
import { isUnasked, type Request } from '../report/request.ts'
import type { TraitsOf } from '../research/kind-traits.ts'
import { keepMessage, type Posted } from './messages.ts'
import type { Outbox, Showing } from './outbox.ts'
import type { Queue } from './queue.ts'

/** One input, as its sender gave it. A second input with the same key changes nothing. */
export type Input = Omit<NewTurn, 'threadId' | 'type'> & { files?: AttachedFile[]; posted?: Posted }

export type Earlier = Input & { type: 'aside' | 'event' }

/** What was said in a thread before Riset was brought in. */
export interface Context {
  earlier: Earlier[]
  /** Whether some of it was not fetched. */
  isCut?: boolean
  /** Why none of it was. */
  obstacle?: Obstacle
}

/** Where an input goes: to a thread that must exist, or to one that is made if need be. */
export type Destination =
  { existing: ThreadAddress } | { opening: Omit<NewThread, 'id'>; context?: Context }

export type Take = (to: Destination, input: Input) => Promise<ThreadTransaction | undefined>

/** What a new run has in hand, and where a refusal of its card can be explained. */
export interface Start {
  slices?: Slice[]
  checkpoint?: Checkpoint
  replyTo?: string
  /** The card that is to open the thread first, for a run that an event wakes. */
  eventCard?: EventCard
}

/** A thread, as it is now that a transaction holds its lock. */
export interface Locked {
  db: Db
  thread: Thread
  outbox: Outbox
  runs: Queue
}

/** Whether the work that is stopped may be taken up again. */
export type StopReason = 'stopped' | 'deleted'

/** What an input can do to its thread. All of it commits with the input, or none. */
export interface ThreadTransaction extends Locked {
  turn: Turn
  files: AttachedFile[]
  posted: Posted | undefined
  features: readonly ThreadHooks[]
  /** Brings an input to another thread, in the same transaction. */
  elsewhere: Take
  /** Keeps it as context. */
  keep(type?: 'aside' | 'event'): Promise<void>
  /** Passes it on to the agents: to a live run if it is a `message`, and else to the next. */
  relay(type: 'message' | 'later' | 'signal', text: string, slice?: number): Promise<void>
  /** Returns the run's id. */
  start(request: Request, start?: Start): Promise<string>
  isRunning(): Promise<boolean>
  /** Ends the thread's runs, and drops its waiting messages. Returns how many of those. */
  stop(reason?: StopReason): Promise<number>
  /** Stops one run, or only one of its workers. */
  stopRun(runId: string, slice?: number): Promise<void>
  /** Deletes the thread, once its run has ended. */
  forget(): Promise<void>
  change(changes: Parameters<typeof updateThread>[2]): Promise<void>
  say(notice: Omit<NoticeContent, 'type'>): Promise<void>
  show(changes: Partial<EventCard>, showing?: Showing): Promise<void>
}

/** Work that goes on in a thread from one run to the next. */
export interface Ongoing {
  /** Whether it will make another run with nothing more being said. */
  isActive: boolean
  /** Whether a waiting turn gets an answer of its own, and is no input to this work. */
  leaves(turn: Turn): boolean
  /** Makes its next run if one is due, and returns that run's id. */
  nextRun(db: Db, waiting: Turn[]): Promise<string | undefined>
  /** Records that someone stopped it with the command or a run's button. */
  recordStop(tx: ThreadTransaction): Promise<void>
}

/** How a feature takes part in a thread's life between runs. */
export interface ThreadHooks {
  ongoingIn?(thread: Thread): Ongoing | undefined
  /** Commits with the stop of a thread's work. */
  onStop?(tx: ThreadTransaction, reason: StopReason): Promise<void>
  /** For someone who said `stop` where nothing runs: what of this feature's goes on. */
  outlastsStop?(tx: ThreadTransaction, words: Messages): Promise<string | undefined>
}

export function ongoingIn(features: readonly ThreadHooks[], thread: Thread): Ongoing | undefined {
  return features.map((feature) => feature.ongoingIn?.(thread)).find(Boolean)
}

/** What a transaction needs of the registry. */
interface Registered {
  features: readonly ThreadHooks[]
  kindOf: TraitsOf
}

/** For a turn that has no words, and that no sender could deliver twice. */
export function blankInput(purpose: string, author = ''): Input {
  return { key: `${purpose}:${randomUUID()}`, author, text: '', ref: null }
}

/** A message becomes a source, with its files and a person's links. What a command or a machine names does not. */
export async function keepSources(
  db: Db,
  turn: Turn,
  { files = [], posted }: Pick<Input, 'files' | 'posted'>,
): Promise<void> {
  const isSaid = turn.type === 'message' || turn.type === 'later' || turn.type === 'aside'
  if (!isSaid && turn.type !== 'event') return
  await addAttachments(db, turn, [...(isSaid ? linksIn(turn.text) : []), ...files])
  await keepMessage(db, turn, posted)
}

export function threadTransactionOf(
  parts: Locked & Pick<ThreadTransaction, 'turn' | 'files' | 'posted' | 'elsewhere'>,
  { features, kindOf }: Registered,
): ThreadTransaction {
  const { db, thread, turn, files, posted, runs, outbox } = parts

  async function become(changes: Parameters<typeof updateTurns>[2]): Promise<void> {
    const { type, text } = { ...turn, ...changes }
    await updateTurns(db, [turn], { ...changes, text })
    await keepSources(db, { ...turn, type, text }, { files, posted })
  }

  const wake = (isMachine = false): Promise<void> =>
    runs.add(db, thread.id, thread.id, { lane: { name: thread.channel, isUnasked: isMachine } })

  async function acknowledge(): Promise<void> {
    const { ref } = turn
    if (ref) await outbox.add(db, thread.id, { type: 'reaction', ref, meaning: 'received' })
  }

  /** A run that needs a card starts once that is up, and any other at once. */
  async function release(
    runId: string,
    request: Request,
    { replyTo, eventCard }: Start,
  ): Promise<void> {
    if (eventCard) await outbox.show(db, thread.id, eventCard, { runId })
    if (eventCard && !eventCard.isHeld) return undefined
    if (!thread.card && kindOf(request).ownsCard) {
      return outbox.add(db, thread.id, {
        type: 'card',
        asker: turn.author,
        request,
        runId,
        replyTo,
      })
    }
    await acknowledge()
    return wake(isUnasked(request))
  }

  const tx: ThreadTransaction = {
    ...parts,
    features,
    isRunning: async () => (await findOpenRun(db, thread.id)) !== undefined,
    keep: (type = 'aside') => become({ type }),
    show: (changes, showing) => outbox.show(db, thread.id, changes, showing),
    change: (changes) => updateThread(db, thread.id, changes),
    say: (notice) => outbox.add(db, thread.id, { type: 'notice', ...notice }),
    stopRun: (runId, slice) => become({ type: 'stop', runId, slice }),

    async relay(type, text, slice) {
      await become({ type, text, slice })
      await acknowledge()
      await wake(type === 'signal')
    },

    async start(request, { slices = [], checkpoint, ...opening } = {}) {
      const run = { id: randomUUID(), threadId: thread.id, asker: turn.author, request }
      await insertRun(db, { ...run, lastTurn: turn.id }, checkpoint)
      for (const slice of slices) await saveSlice(db, run.id, slice)
      await become(
        request.eventId || request.scheduleId
          ? { type: 'signal', runId: run.id, text: turn.text || request.topic }
          : { type: 'message', runId: run.id, text: request.topic },
      )
      await release(run.id, request, opening)
      return run.id
    },

    async stop(reason = 'stopped') {
      const waiting = (await listWaitingTurns(db, thread.id)).filter(isForRiset)
      await updateTurns(db, waiting, { type: 'dropped' })
      await become({ type: 'stop' })
      await updateThread(db, thread.id, { pendingQuestion: null })
      for (const feature of features) await feature.onStop?.(tx, reason)
      return waiting.length
    },

    async forget() {
      await become({ type: 'forget' })
      await wake()
    },
  }
  return tx
}
