import type { FeedbackButtons, KnownBlock } from '@slack/types'
import { z } from 'zod'
import { LANGUAGES, type Language } from '../../i18n/language.ts'
import { messages } from '../../i18n/messages.ts'
import { action, type Button } from '../../report/notice.ts'
import { plainText } from './blocks.ts'

const runId = z.uuid()
const slice = z.int().positive()

/** What a button carries: something to do in a thread, a slash command, a vote, or a view to open. */
const click = z.union([
  z.object({ threadId: z.uuid(), action }),
  z.object({ command: z.string() }),
  z.object({ runId, isGood: z.boolean() }),
  z.object({ view: z.literal('details'), runId }),
  z.object({ view: z.literal('evidence'), runId, page: z.int().nonnegative() }),
  z.object({ view: z.literal('export'), runId, threadId: z.uuid(), language: z.enum(LANGUAGES) }),
  z.object({ view: z.enum(['transcript', 'compose']), runId, slice }),
])

export type Click = z.output<typeof click>
export type ThreadClick = Extract<Click, { action: unknown }>

export interface SlackButton {
  label: string
  click: Click
}

export function parseClick(value: string | undefined): Click {
  return click.parse(JSON.parse(value ?? ''))
}

/** Outside a thread, a button can only give a command. */
export function inThread(threadId: string | undefined, buttons: Button[] = []): SlackButton[] {
  return buttons.flatMap(({ label, action }): SlackButton[] => {
    if (threadId) return [{ label, click: { threadId, action } }]
    return action.type === 'say' ? [{ label, click: { command: action.text } }] : []
  })
}

export function stopButton(threadId: string, runId: string, language: Language): SlackButton {
  const action = { type: 'stop', runId } as const
  return { label: messages[language].button.stop, click: { threadId, action } }
}

export function detailsButton(runId: string, language: Language): SlackButton {
  return { label: messages[language].button.details, click: { view: 'details', runId } }
}

export function reportButtons(threadId: string, runId: string, language: Language): SlackButton[] {
  const { evidence, sharing } = messages[language]
  return [
    { label: evidence.title, click: { view: 'evidence', runId, page: 0 } },
    { label: sharing.export, click: { view: 'export', runId, threadId, language } },
  ]
}

export function feedbackBlock(runId: string, language: Language): KnownBlock {
  const { good, bad } = messages[language].feedback
  const button = (label: string, isGood: boolean): FeedbackButtons['positive_button'] => ({
    text: plainText(label),
    value: JSON.stringify({ runId, isGood } satisfies Click),
  })
  const buttons: FeedbackButtons = {
    type: 'feedback_buttons',
    action_id: 'riset-feedback',
    positive_button: button(good, true),
    negative_button: button(bad, false),
  }
  return { type: 'context_actions', elements: [buttons] }
}

export function actionBlocks(buttons: SlackButton[]): KnownBlock[] {
  const elements = buttons.map(({ label, click }, index) => ({
    type: 'button' as const,
    action_id: `riset-${index}`,
    text: plainText(label),
    value: JSON.stringify(click),
  }))
  return elements.length > 0 ? [{ type: 'actions', elements }] : []
}
