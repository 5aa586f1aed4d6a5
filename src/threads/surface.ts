import type { OutcomeContent, RootContent } from '../db/tables/posts.ts'
import type { NewRun } from '../db/tables/runs.ts'
import type { Thread } from '../db/tables/threads.ts'
import type { Progress } from '../runs/progress.ts'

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

export interface ProgressView {
  /** Best effort: an update may be dropped in favour of the next. */
  show(progress: Progress): void
  /** Resolves when no update can arrive any more, so that none overwrites the outcome. */
  close(): Promise<void>
}

/** Where people read a thread. A method that throws is called again later. */
export interface Surface {
  /** Posts the root. 'refused' is final, and the surface has then told the asker what to do. */
  open(delivery: Delivery<RootContent>): Promise<{ root: string; isShared: boolean } | 'refused'>
  deliver(delivery: Delivery<OutcomeContent>): Promise<'sent' | 'refused'>
  watch(thread: Thread, run: NewRun): ProgressView
}
