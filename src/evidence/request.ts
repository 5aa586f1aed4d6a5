import type { Language } from '../i18n/language.ts'

import { messages } from '../i18n/messages.ts'

const MAX_CHARACTERS = 4000

export const DEPTHS = ['quick', 'standard', 'deep'] as const

export type Depth = (typeof DEPTHS)[number]

/** What a person asked for. */
export interface Request {
  /** Each has its file in runs/kinds. */
  kind: 'report' | 'dig' | 'reply' | 'quotes'
  topic: string
  depth: Depth
  language: Language
  /** Whether someone is there to answer a question. */
  canAnswer: boolean
  /** The one question that Riset asked about the topic, and the reply. */
  clarification?: { question: string; answer: string }
  /** What people added during an earlier run of the same request. */
  steers?: string[]
}

/** Everything that the person wrote. Their figures and links may be repeated. */
export function askerWords({ topic, clarification, steers = [] }: Request): string[] {
  return [topic, ...(clarification ? [clarification.answer] : []), ...steers]
}

/** What to tell a person whose topic or answer is too long, if it is. */
export function lengthRefusal(text: string, language: Language): string | undefined {
  const { length } = [...text]
  return length > MAX_CHARACTERS
    ? messages[language].intake.tooLong(length, MAX_CHARACTERS)
    : undefined
}
