import type { Envelope, ProviderError } from '../../report/event.ts'
import type { LogExcerpt } from '../../report/shown-log.ts'

// These shapes are stored: add fields, and never change one.

interface Common extends Envelope {
  author?: { name: string; isBot: boolean }
}

/**
 * A CI run, a check, a commit status or a deployment that has ended. Its subject is its pipeline
 * and branch, and its title its commit's.
 */
export interface RunEvent extends Common {
  type: 'run'
  change: 'failed' | 'passed' | 'cancelled'
  pipeline: string
  /** `owner:branch` for a fork's, so that it is never taken for one of the repository's own. */
  branch?: string
  /** On a `tag`, `branch` is the tag's name. Production counts as the default branch. */
  on: 'default-branch' | 'pull' | 'branch' | 'tag'
  /** Its provider could not be asked where it ran, so it may be on a tag or the default branch. */
  isUnplaced?: boolean
  /** Only a deployment has one. If that `passed`, `commit` went live there at `at`. */
  environment?: string
  commit?: string
  pull?: number
  /** Orders the runs of one subject: by number, and then by attempt. */
  order: [number: number, attempt: number]
  /** Whether its commit may have been run before, as opposed to being new to this trigger. */
  isRerun: boolean
  /** What its provider needs to find its jobs. */
  ref?: string
  /** What a status or a deployment says of itself. */
  description?: string
  /** The run, app or site that it came from. Other reports of the same failure share one. */
  origins?: string[]
}

interface Numbered extends Common {
  number: number
  body: string
  /** Whether it was open when this was sent. */
  isOpen: boolean
  labels: string[]
  /** For `labeled`: the label. */
  added?: string
}

export interface IssueEvent extends Numbered {
  type: 'issue'
  change: 'opened' | 'labeled' | 'closed' | 'reopened'
}

export interface PullEvent extends Numbered {
  type: 'pull'
  /** A draft is opened when it is marked ready. */
  change: 'opened' | 'labeled' | 'closed' | 'reopened' | 'merged'
  /** The branch that it is aimed at. */
  branch: string
  commit: string
}

export interface ReleaseEvent extends Common {
  type: 'release'
  change: 'published'
  isPrerelease?: boolean
  /** Absent from what 0.1.0 stored. */
  tag?: string
  body: string
}

/** A security alert. Its body has what is affected, how badly, and what mends it. */
export interface AlertEvent extends Common {
  type: 'alert'
  change: 'opened' | 'closed'
  /** Whether it is of a secret that has been exposed. */
  isLeak?: boolean
  body: string
}

/** Commits on the default branch. Its title is the newest one's. */
export interface PushEvent extends Common {
  type: 'push'
  change: 'pushed'
  branch: string
}

export type RepositoryEvent =
  RunEvent | IssueEvent | PullEvent | ReleaseEvent | AlertEvent | PushEvent

export function isRun(event: Envelope): event is RunEvent {
  return event.type === 'run'
}

export interface FailedJob {
  name: string
  step?: string
  url?: string
  /** Left out for a job whose log was not read. */
  log?: LogExcerpt
  /** Why its log could not be read. */
  providerError?: ProviderError
}

/** What a failed run's jobs and logs show. The first job is the likeliest cause. */
export interface Examination {
  jobs: FailedJob[]
  /** Where a description is all there is: what stays the same in it when the failure repeats. */
  gist?: string
  /** Why its jobs could not be listed. */
  providerError?: ProviderError
}

declare module '../../report/event-card.ts' {
  interface EventCard {
    /** Whether its thread has been given the issue's ticket. */
    hasTicket?: boolean
  }
}

declare module '../../report/report.ts' {
  interface Handover {
    /** What an issue turned out to be, for its card. */
    triage?: 'bug' | 'unknown'
  }
}

declare module '../../research/watched.ts' {
  interface EventEvidence {
    /** For an issue: how many words its author wrote. */
    wordCount?: number
    /** For an issue: whether its watch asks for no other kind. */
    isWantedOnlyIfBug?: boolean
  }
}
