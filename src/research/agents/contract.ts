import type { ZodType } from 'zod'
import type { Tokens } from '../../config/prices.ts'
import type { Language } from '../../i18n/language.ts'
import type { RunError } from '../../i18n/messages.ts'
import type { OfferedFinding } from '../../report/finding.ts'
import type { Goal, Verdict } from '../../report/goal.ts'
import type { Length } from '../../report/length.ts'

// What the rest of Riset knows of the agents. No Mastra type appears here.

/** What an agent is there for. Specialists have the role of `periset`, under names of their own. */
export const ROLES = [
  'supervisor',
  'periset',
  'penulis',
  'penyunting',
  'penilai',
  'observer',
] as const

export const SUBAGENTS_AT_ONCE = 4

/** One of `ROLES`, or one that a feature's agent brings. Calls are counted and capped by it. */
export type Role = string

/** A subagent that a feature brings. It has no tools, and works from its brief alone. */
export interface FeatureAgent {
  name: string
  role: Role
  model: 'main' | 'fast'
  description: string
  instructions: string
}

/** The limits that a supervisor can put on a run's sources. */
export const SOURCE_LIMITS = ['any', 'no-web', 'thread', 'library', 'web'] as const

export type SourceLimit = (typeof SOURCE_LIMITS)[number]

/** What a supervisor can give a delegation beside its prompt. */
export interface DelegationArguments {
  sources: SourceLimit
  /** How long people want the report, and for whom. Any delegation may say so, since code may call the writer. */
  length?: Length
  audience?: string
  /** For the writer: the language that people asked for, and whether to change the current report. */
  language?: Language
  /** A follow-up, put so that it stands alone. */
  question?: string
  rewrite: boolean
  /** Whether the request is a follow-up of the conversation before it. */
  continues: boolean
  /** For a researcher: its first search, which code makes for it. */
  queries?: string[]
  /** For a researcher: the rows and the columns of a table that it is to fill. */
  subjects?: string[]
  measures?: string[]
  /** For a researcher: the days of the channel's history that it needs, as the model wrote them. */
  channelHistory?: unknown
}

export interface DelegationCall extends Partial<DelegationArguments> {
  agent: string
  prompt: string
  /** Delegations that share a step were asked for together. */
  step: number
  /** For the writer: some slice of its step has not been seen, since it was malformed or comes later. */
  isAhead?: boolean
}

export interface ThreadRef {
  id: string
  channel: string
}

export interface Team {
  /** Puts the agents to work on one run. Aborting the signal ends all their calls. */
  join(thread: ThreadRef, meter: Meter, signal: AbortSignal, options?: TeamOptions): Conversation
}

export interface TeamOptions {
  /** Asked before each call of the observer's. What it may not note now, it notes in a later run. */
  mayObserve?(): boolean
}

export interface Conversation {
  /** Relays inputs in order and wakes the supervisor with the last. Resolves when it stops. */
  relay(inputs: Input[], supervisorOptions: SupervisorOptions): Promise<Reply>
  /** Adds inputs to the supervisor's memory without waking it. */
  keep(inputs: Input[]): Promise<void>
  /** Gives a subagent a task from code, with no supervisor in between. */
  consult(agent: string, task: Task): Promise<Reply>
  /** Tells the supervisor's memory what Riset said in the thread. */
  remember(id: string, text: string): Promise<void>
  /** Brings the supervisor's objective into line with the thread's goal. */
  pursue(goal: Goal): Promise<void>
  /** Has the judge of the thread's objective decide on a round. */
  judge(request: JudgeRequest): Promise<Verdict | { runError: RunError }>
  /** The places that a researcher is limited to, if it is. */
  placesOf(agent: string): string[] | undefined
  /** Whether the operator has added skills, which only the supervisor can load. */
  hasTeamSkills: boolean
  /** A skill's instructions. */
  skill(name: string): string | undefined
}

/** What is remembered of threads. It is there with no model too, so that it can be forgotten. */
export interface ThreadMemory {
  /** The thread's working memory. */
  summaryOf(thread: ThreadRef): Promise<string | undefined>
  setSummary(thread: ThreadRef, summary: string): Promise<void>
  /** Deletes the thread's memory, and that of every agent that worked for it. */
  forget(threadId: string): Promise<void>
  /** Deletes what one subagent or judge was told and said. */
  forgetAgentThread(id: string): Promise<void>
}

/** People's words are messages and machines' words are signals, never the other way round. */
export type Input =
  | { type: 'message'; id: string; author: string; text: string; isAside: boolean }
  | { type: 'signal'; id: string; text: string }
  /** How something stands. It is passed on only if it differs from the last with the same id. */
  | { type: 'state'; id: string; text: string }

export type Reply = { text: string } | { runError: RunError }

export interface JudgeRequest {
  /** The signal that tells the supervisor that the round is over. */
  cue: Input
  /** All that the judge is shown. */
  brief: string
}

/** What a run lets the supervisor do. */
export interface SupervisorOptions {
  /** This run's particulars, added to the supervisor's prompt. */
  briefing: string
  maxSteps: number
  /** The supervisor is offered the subagents of these roles, and no others. */
  delegates: readonly Role[]
  delegate(call: DelegationCall): Promise<Delegation | { refusal: string }>
  /** Present where it may research. It is called before any delegation of the step that asks for it. */
  limitSources?(limits: SourceLimit[]): Promise<void>
  /** Keeps what a delegation says of the report. It too is called before any delegation of that step. */
  noteAsked(asked: Pick<DelegationArguments, 'length' | 'audience'>): Promise<void>
  /** Present where a delegation may ask for the channel's history: the day that it is there. */
  historyToday?: string
  /** Present where the request may be a follow-up. It is called first, in a step that says it is. */
  carryOn?(): Promise<void>
  /** Present when the supervisor may ask a question. Returns what the supervisor is told. */
  ask: ((question: string) => Promise<string>) | undefined
  /** Present when a person spoke. Puts a command to people, with a button. */
  propose: ((command: string) => Promise<string>) | undefined
  /** Present in a channel with watches. Adds what they heard to the run's findings. */
  activity: ((days: number) => Promise<string>) | undefined
  /** Ends the run with nothing posted, if it may. Returns what the supervisor is told. */
  staySilent(): Promise<string>
  onSkill(name: string, instructions: string): Promise<void>
  isOver(): boolean
  /** Why the supervisor may not stop with these words, if it may not. */
  unfinished(said: string): string | undefined
}

export interface Task {
  brief: string
  /** Its model calls. By default one. */
  maxSteps?: number
  toolContext?: ToolContext
}

export interface Delegation {
  /** Called when the subagent has its seat. */
  begin(): Promise<Task>
  /** Takes the subagent's reply and returns what the supervisor is told. */
  finish(reply: Reply): Promise<string>
}

/** A researcher's tools, bound to its slice. Each returns what the researcher is told. */
export interface ToolContext {
  slice: number
  /** Aborted, with a `RunError` as its reason, when this worker alone must stop. */
  signal(): AbortSignal
  tools(): Promise<OfferedTool[]>
  record(recording: Recording): Promise<string>
  isDone(): boolean
}

/** What a researcher hands in. */
export interface Recording {
  findings: OfferedFinding[]
  /** What it looked for and did not find. */
  gaps: string[]
  /** The readings of the request between which it cannot choose. */
  ambiguity?: string
  /** Whether it has more to do. */
  isPartial: boolean
}

export interface OfferedTool {
  id: string
  description: string
  input: ZodType
  /** Takes what `input` has parsed. */
  call(input: unknown): Promise<string>
}

export interface Caller {
  agent: string
  role: Role
  toolContext?: Pick<ToolContext, 'slice' | 'signal'>
}

export interface Meter {
  /** Counts a call before it is made. Returns why it may not be, if it may not. */
  start(caller: Caller, model: string, estimate: Tokens): Promise<MeteredCall | RunError>
  /** Records why a call came to nothing. */
  note(runError: RunError): void
}

export interface MeteredCall {
  /** Counts what a request came to. The first takes the estimate's place. */
  add(tokens: Tokens): Promise<void>
  /** For another request of the same call. Returns why there may be none, if there may not. */
  resume(): Promise<MeteredCall | RunError>
  /** The provider turned the request away, so nothing was spent. */
  cancel(): Promise<void>
}
