import { en, type Messages } from './en.ts'
import { id } from './id.ts'
import type { Language } from './language.ts'

export const messages: Record<Language, Messages> = { en, id }

/** Why a run could not deliver a written report. */
export type RunError = keyof Messages['runError']

export function inEachLanguage(pick: (words: Messages) => string): Record<Language, string> {
  return { en: pick(messages.en), id: pick(messages.id) }
}
