import { z } from 'zod'
import type { Language } from '../i18n/language.ts'
import { messages } from '../i18n/messages.ts'
import { FORMATS, type Wanted } from './export.ts'
import type { Timed } from './times.ts'

const runId = z.uuid()
const slice = z.int().positive()

/** What a click asks of a thread. */
export const action = z.discriminatedUnion('type', [
  /** As if the person had typed this. */
  z.object({ type: z.literal('say'), text: z.string(), isRepeatable: z.boolean().optional() }),
  z.object({ type: z.literal('stop'), runId }),
  z.object({ type: z.literal('retry'), runId }),
  z.object({ type: z.literal('show-found'), runId }),
  z.object({ type: z.literal('dig'), runId, slice }),
  z.object({ type: z.literal('stop-worker'), runId, slice }),
  z.object({ type: z.literal('tell-worker'), runId, slice, text: z.string() }),
  z.object({
    type: z.literal('export'),
    runId,
    format: z.enum(FORMATS),
    withEvidence: z.boolean(),
  }),
  z.object({ type: z.literal('forget-thread') }),
])

export type Action = z.output<typeof action>

export interface Button {
  label: string
  action: Action
}

/** Something that code, not a model, has to say. */
export interface Notice extends Timed {
  /** Shown below the text, character for character, so that it can be copied. */
  verbatim?: string
  buttons?: Button[]
  /** The items of a list below the text, each with buttons of its own. */
  entries?: Entry[]
  /** Whether only the person who asked may see it. */
  isSecret?: boolean
  /** The watch targets that it tells of. It can wait in the outbox while its channel is shared. */
  targetKeys?: string[]
  /**
   * Whether it may hold anything that its thread rests on, library files included, as a model's words
   * may. Pending posts are stored with this name.
   */
  isFromTargets?: boolean
  /** People and channels whose ids stand in its text, and become links. Nobody is notified. */
  names?: string[]
  /** The one person whom it is addressed to, and notifies. */
  mention?: string
  /** A file to make of a run's outcome, which is posted in place of the text. */
  file?: { runId: string; wanted: Wanted; isUnasked?: boolean }
}

export interface Entry extends Timed {
  buttons: Button[]
  /** A thread that its text leads to. */
  thread?: { channel: string; root: string }
  /** Or a page. */
  url?: string
}

/** What can be done to a goal or a schedule. */
export type Verb = 'pause' | 'resume' | 'run' | 'delete'

export function manageButton(
  verb: Verb,
  { id, language }: { id: string; language: Language },
): Button {
  const { label, keyword } = messages[language].manage
  const text = `${keyword[verb]} ${id}`
  return { label: label[verb], action: { type: 'say', text, isRepeatable: verb !== 'delete' } }
}

export function proposalOf(command: string, language: Language): Notice {
  const { notice, button } = messages[language]
  const action = { type: 'say', text: command } as const
  return { text: notice.proposal(command), buttons: [{ label: button.run, action }] }
}
