import type {
  CardContent,
  NoticeContent,
  OutcomeContent,
  Post,
  ReactionContent,
} from '../db/tables/posts.ts'
import type { NewRun } from '../db/tables/runs.ts'
import type { Thread } from '../db/tables/threads.ts'
import type { EventCard } from '../report/event-card.ts'
import type { MadeFile } from '../report/export.ts'
import type { Progress } from '../research/progress.ts'

export interface Delivery<Content> {
  /** The same on every attempt. */
  id: string
  thread: Thread
  content: Content
  createdAt: Date
  /** An earlier attempt may have got through, so the surface must look before it posts. */
  isRetry: boolean
  signal: AbortSignal
}

/** A post could not be laid out. Unlike a surface's other errors, waiting will not mend that. */
export class RenderingError extends Error {}

export function rendered<Value>(render: () => Value): Value {
  try {
    return render()
  } catch (cause) {
    throw new RenderingError('A post could not be rendered', { cause })
  }
}

export interface ProgressView {
  /** Best effort: an update may be dropped in favour of the next. */
  show(progress: Progress): void
  /** Resolves when no update can arrive any more, so that none overwrites the outcome. */
  close(): Promise<void>
}

export type Opened = { card: string }
export type Announced = { root: string }
export type Delivered = 'sent' | 'refused'

/** Why Riset cannot post in a channel. With `missingScopes`, inviting it would not help. */
export interface Refusal {
  code: string
  missingScopes?: string
}

export interface Channels {
  /** Makes sure that Riset can post there. Returns why it cannot, if it cannot. */
  enter(channel: string, signal: AbortSignal): Promise<Refusal | undefined>
  /**
   * Whether another organisation can read it now. True for one that Riset can no longer see. With a
   * signal, it waits out a rate limit.
   */
  isShared(channel: string, signal?: AbortSignal): Promise<boolean>
  /** It is gone when it is archived or deleted, or Riset has been removed from it. */
  isGone(channel: string): Promise<boolean>
  /** Whether it is known not to exist. Slack says the same of a private one that has removed Riset. */
  isDeleted?(channel: string): Promise<boolean>
  /** A thread's address, where threads have one. */
  linkTo?(thread: { channel: string; root: string }): string
  /** `zone` is the IANA name of their time zone. */
  personOf(id: string): Promise<{ isGone: boolean; zone: string | undefined }>
}

/** Where people read a thread. A method that throws is called again later; 'refused' is final. */
export interface Surface extends Channels {
  /** When it refuses a card, the surface has told the asker what to do. */
  open(delivery: Delivery<CardContent>): Promise<Opened | 'refused'>
  announce(delivery: Delivery<EventCard>): Promise<Announced | 'refused'>
  deliver(delivery: Delivery<OutcomeContent>): Promise<Delivered>
  notify(delivery: Delivery<NoticeContent>): Promise<Delivered>
  /** Returns why it was refused, if it was. */
  upload(delivery: Delivery<MadeFile>): Promise<string | undefined>
  takesUnaskedFiles(thread: Thread): boolean
  react(delivery: Delivery<ReactionContent>): Promise<Delivered>
  /** Leaves one copy of a post that is settled: the thread's root or card, or else the first. */
  removeCopies(delivery: Delivery<Post['content']>): Promise<void>
  progressOf(thread: Thread, run: NewRun): ProgressView
}
