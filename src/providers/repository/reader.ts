import type { TargetDetails } from '../../report/watch.ts'
import type { Examination, PullEvent, RunEvent } from './payloads.ts'

/** What a service can tell of its runs and its code. */
export interface RepositoryReader {
  /** Never throws `Unavailable`: what could not be read is part of the answer. */
  examine?(watchTarget: TargetDetails, run: RunEvent, signal: AbortSignal): Promise<Examination>
  /** The files that a pull request, or a run's commit or pull request, changed. */
  changes?(
    watchTarget: TargetDetails,
    event: RunEvent | PullEvent,
    signal: AbortSignal,
  ): Promise<Change[]>
  /** A text file, at a commit or else on the default branch. Undefined if there is none. */
  file?(
    watchTarget: TargetDetails,
    at: { path: string; commit?: string },
    signal: AbortSignal,
  ): Promise<{ text: string; url: string } | undefined>
}

export interface Change {
  path: string
  /** Left out for a binary or very large file. */
  patch?: string
  url: string
}
