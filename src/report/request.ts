import type { Language } from '../i18n/language.ts'
import { messages } from '../i18n/messages.ts'
import { type Goal, needsVerdict } from './goal.ts'
import type { Narrowing } from './scope.ts'

export const MAX_CHARACTERS = 4000

export const DEPTHS = ['quick', 'standard', 'deep'] as const

export type Depth = (typeof DEPTHS)[number]

/** What a person wants checked. It is kept out of the topic, which counts as their own words. */
export interface Submission {
  text: string
  /** The file that the text was read from. */
  name?: string
  /** The addresses of the attachments that are part of it. */
  files?: string[]
}

/** What a person asked for, or a watch did on their behalf. It holds no text from an event. */
export interface Request {
  /** The name that its kind is registered by. */
  kind: string
  topic: string
  depth: Depth
  language: Language
  /** Whether someone is there to answer a question. */
  canAnswer: boolean
  /** The one question that Riset asked about the topic, and the reply. */
  clarification?: { question: string; answer: string }
  /** What people added during an earlier run of the same request. */
  steers?: string[]
  /** The event that woke it. */
  eventId?: string
  /** The standing instruction of the watch that the event matched. */
  instruction?: string
  /** The goal that it works on or judges, as that then stood. */
  goal?: Goal
  /** The schedule that it is an occurrence of. */
  scheduleId?: string
  /** Whether a person started it, with Retry or Run now, though it is an event's or a schedule's. */
  isByHand?: boolean
  /** The run whose report it writes anew, since its sources were revised. Of several updates, the first's. */
  updates?: string
  /** What a check is of. */
  submission?: Submission
  /** The thread before it in a direct message, of which it may be a follow-up. */
  mayContinue?: string
}

/** What was asked of one run. */
export interface Asked {
  request: Request
  /** The request's steers, and then what was said during the run. */
  replies: string[]
  narrowings: Narrowing[]
}

/** Everything that the person wrote. Their figures and links may be repeated. */
export function askerWords({ topic, clarification, steers = [], instruction }: Request): string[] {
  return [topic, clarification?.answer ?? [], instruction ?? [], steers].flat()
}

/** What to tell a person whose topic or answer is too long, if it is. */
export function lengthRefusal(text: string, language: Language): string | undefined {
  const { length } = [...text]
  return length > MAX_CHARACTERS
    ? messages[language].intake.tooLong(length, MAX_CHARACTERS)
    : undefined
}

/** The run that an active goal needs next. */
export function requestOf(goal: Goal): Request {
  const { objective: topic, language, steers } = goal
  const kind = needsVerdict(goal) ? 'verdict' : 'goal'
  return { kind, topic, language, steers, goal, depth: 'standard', canAnswer: false }
}

/** A goal does not record whether it was an event or a schedule that woke it, so both count. */
export function isWokenByEvent({ eventId, goal }: Request): boolean {
  return Boolean(eventId ?? goal?.waker?.isMachine)
}

/** Whether a machine woke it, so that nobody waits for it. */
export function isUnasked({ eventId, scheduleId, goal, isByHand }: Request): boolean {
  return !isByHand && Boolean(eventId ?? scheduleId ?? goal?.waker?.isMachine)
}
