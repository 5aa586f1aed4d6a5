import type { Db } from '../db/schema.ts'
import type { Checkpoint, StoredRun } from '../db/tables/runs.ts'
import type { Slice } from '../db/tables/slices.ts'
import type { Thread } from '../db/tables/threads.ts'
import type { Turn } from '../db/tables/turns.ts'
import type { VerifyContext } from '../report/checks.ts'
import type { Finding } from '../report/finding.ts'
import type { Notice } from '../report/notice.ts'
import type { EvidenceGroup, Place } from '../report/source.ts'
import type { LoadedAttachments } from './attachments.ts'
import type { ChannelHistory } from './channel-history/channel-history.ts'
import type { OpenTool } from './connector.ts'
import type { Limits } from './depths.ts'
import type { Documents } from './documents.ts'
import type { History } from './history.ts'
import type { ShownMessages, ThreadMessages } from './messages.ts'
import type { PassageStore } from './passage-store.ts'
import type { Progress, Stage } from './progress.ts'
import type { Screen } from './screen.ts'
import type { SourcePolicy } from './source-policy.ts'
import type { Shares } from './spend/shares.ts'
import type { Submitted } from './submissions.ts'

/** What people do while a run is live. */
export interface RunInbox {
  /** The replies that have arrived since the run was made. */
  heard(): Turn[]
  /** Aborted when someone stops the run. */
  stop: AbortSignal
  /** Aborted when someone stops that worker. */
  stopOf(slice: number): AbortSignal
}

/** One attempt at a run, as the runner hands it over. */
export interface Attempt {
  thread: Thread
  stored: StoredRun
  /** Aborted when this attempt must end, with no outcome. */
  signal: AbortSignal
  runInbox: RunInbox
  onProgress(progress: Progress): void
  /** Adds a post to the thread, as part of a transaction. */
  announce(transaction: Db, notice: Notice): Promise<void>
}

/** The commands that a supervisor may propose. */
export interface Commands {
  /** A line for each. */
  described: string
  isCommand(text: string): boolean
}

/** What was asked and how far the work has come: loaded when an attempt starts, and stored at every change. */
export interface RunState extends Readonly<StoredRun> {
  thread: Thread
  limits: Limits
  shares: Shares
  workerTimeoutMs: number
  /** What woke it, after what was said around Riset since the last run. */
  turns: Turn[]
  runInbox: RunInbox
  slices: readonly Slice[]
  /** Both of these change the run at once, before they are stored, so the policy sees it. */
  saveSlice(slice: Slice): Promise<void>
  note(entries: Checkpoint, notice?: Notice): Promise<void>
  /** Shows its progress as being at that stage. */
  enter(stage: Stage): void
}

/** What the thread and its channel knew before the run. */
export interface ThreadContext {
  history: History
  /** The channel's notes, and the thread's working memory. */
  notes: string[]
  summary: string | undefined
  commands: Commands
  /** How the watch targets that the channel watches stand now. */
  state: EvidenceGroup[]
  activity(days: number): Promise<EvidenceGroup[]>
  /** The evidence on the event that opened the thread, if one did. */
  openingEvent(): Promise<EvidenceGroup[]>
}

/** Where a run may look, and what it may send there. */
export interface SourceAccess {
  sourcePolicy: SourcePolicy
  screen: Screen
  documents: Documents
  channelHistory: ChannelHistory
  tools: OpenTool[]
  expectSearch(): void
  /** Whether what that place is asked stays within the team. */
  isLocal: (place: Place) => boolean
  /** The thread's links and files, as they were when it began. */
  attached: LoadedAttachments
  messages: ThreadMessages
  shownMessages: ShownMessages
  /** The drafts that were given to be checked, which are no evidence. */
  submitted: Submitted
  /** Whether people can attach files where it runs. */
  takesFiles: boolean
}

/** What a run has read and found, and what its claims are checked against. */
export interface Evidence {
  passageStore: PassageStore
  verifyContext: VerifyContext
  findings(): Finding[]
  /** Those whose sources are all within its bounds. */
  usable(findings: Finding[]): Finding[]
}

/** All that a kind of run is given. A function that needs less names the parts that it uses. */
export interface Run extends RunState, ThreadContext, SourceAccess, Evidence {}

/** A checkpoint as one kind of run sees it, with the optional entries that only that kind reads. */
export interface OwnEntries<Entries> {
  readonly checkpoint: Checkpoint & Entries
  note(entries: Checkpoint & Entries): Promise<void>
}
