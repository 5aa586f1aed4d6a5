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
  history?(watchTarget: TargetDetails, signal: AbortSignal): CommitHistory
  /** A text file, at a commit or else on the default branch. Undefined if there is none. */
  file?(
    watchTarget: TargetDetails,
    at: { path: string; commit?: string },
    signal: AbortSignal,
  ): Promise<{ text: string; url: string } | undefined>
}

/** A repository's commits. Lists have the newest first, and every call may throw `Unavailable`. */
export interface CommitHistory {
  /** The commit at which a run's pipeline last passed on its branch, as far as the service knows. */
  lastPass(run: RunEvent): Promise<string | undefined>
  /** The commit that a pull request is aimed at. */
  baseOf(pull: number): Promise<string | undefined>
  /** What `head` has and `base` lacks. Undefined if either is gone, or they share no history. */
  between(base: string, head: string): Promise<CommitRange | undefined>
  /** With `path`, only those that touched it. */
  latest(head: string, limit: number, path?: string): Promise<Commit[]>
  changes(commit: Commit): Promise<Change[]>
}

export interface Commit {
  id: string
  title: string
  url: string
  /** Its author's, if they have an account. */
  login?: string
  isMerge: boolean
}

export interface CommitRange {
  /** A long range lists only its newest. */
  commits: Commit[]
  total: number
  /** The files that differ across it. */
  paths: string[]
  /** Whether its base is in its head's history, which a force push can undo. */
  isAncestor: boolean
}

export interface Change {
  path: string
  /** Left out for a binary or very large file. */
  patch?: string
  url: string
}
