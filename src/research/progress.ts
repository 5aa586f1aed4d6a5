import type { Slice } from '../db/tables/slices.ts'
import { messages } from '../i18n/messages.ts'
import { clip, oneLine } from '../lib/text.ts'
import { isHarmless, type VerifyContext } from '../report/checks.ts'

const STAGES = ['planning', 'researching', 'writing', 'checking'] as const
const MAX_NAME_CHARACTERS = 70

export type Stage = (typeof STAGES)[number]

export interface Step {
  label: string
  /** A slice's label may be a model's words. */
  isSlice?: true
  state: 'waiting' | 'running' | 'done' | 'failed'
}

/** A run's checklist, in the reader's language. */
export type Progress = Step[]

const MARKS = { waiting: '○', running: '◐', done: '✓', failed: '✗' }

export function checklist(progress: Progress): string[] {
  return progress.map(({ label, state }) => `${MARKS[state]} ${label}`)
}

export function progressOf(
  stage: Stage,
  slices: readonly Slice[],
  sourcesRead: number,
  verifyContext: VerifyContext,
): Progress {
  const words = messages[verifyContext.language].progress
  const step = (label: string, own: Stage): Step => {
    const ahead = STAGES.indexOf(own) - STAGES.indexOf(stage)
    return { label, state: ahead > 0 ? 'waiting' : ahead < 0 ? 'done' : 'running' }
  }
  return [
    step(words.planning, 'planning'),
    ...slices.map(
      (slice): Step => ({
        label: nameOf(slice, verifyContext),
        isSlice: true,
        state: slice.state === 'open' ? 'running' : slice.state,
      }),
    ),
    ...(sourcesRead > 0 ? [step(words.sourcesRead(sourcesRead), 'researching')] : []),
    step(words.writing, 'writing'),
    step(words.checking, 'checking'),
  ]
}

/** The first line of a slice's question, unless the model put a link or a figure of its own in it. */
export function nameOf({ question, number }: Slice, verifyContext: VerifyContext): string {
  return (
    shownName(question, verifyContext) ?? messages[verifyContext.language].progress.slice(number)
  )
}

export function shownName(text: string, verifyContext: VerifyContext): string | undefined {
  const name = clip(oneLine(text.split('\n')[0] ?? ''), MAX_NAME_CHARACTERS)
  return name && isHarmless(name, verifyContext) ? name : undefined
}
