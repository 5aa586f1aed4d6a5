import type { Slice } from '../db/tables/slices.ts'
import { messages } from '../i18n/messages.ts'
import { clip, oneLine } from '../lib/text.ts'
import { isHarmless, type VerifyContext } from '../report/checks.ts'
import { withoutAddresses } from '../report/links.ts'
import { positionOf } from '../report/source.ts'

const STAGES = ['planning', 'researching', 'writing', 'checking'] as const
const MAX_NAME_CHARACTERS = 70
const MAX_FINDINGS_SHOWN = 4
/** A longer one is left out, since half a sentence may say something else. */
const MAX_FINDING_CHARACTERS = 300

export type Stage = (typeof STAGES)[number]

export interface Step {
  label: string
  /** A slice's label may be a model's words. */
  isSlice?: true
  state: 'waiting' | 'running' | 'done' | 'failed'
  /** Something that the slice has found, with its source. */
  finding?: string
}

/** A run's checklist, in the reader's language. */
export type Progress = Step[]

const MARKS = { waiting: '○', running: '◐', done: '✓', failed: '✗' }

export function checklist(progress: Progress): string[] {
  return progress.flatMap(({ label, state, finding }) => [
    `${MARKS[state]} ${label}`,
    ...(finding ? [`    ↳ ${finding}`] : []),
  ])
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
  const found = slices
    .flatMap((slice) => {
      const finding = shownFinding(slice, verifyContext)
      return finding ? { slice, finding } : []
    })
    .slice(-MAX_FINDINGS_SHOWN)
  return [
    step(words.planning, 'planning'),
    ...slices.map(
      (slice): Step => ({
        label: nameOf(slice, verifyContext),
        isSlice: true,
        state: slice.state === 'open' ? 'running' : slice.state,
        finding: found.find((one) => one.slice === slice)?.finding,
      }),
    ),
    ...(sourcesRead > 0 ? [step(words.sourcesRead(sourcesRead), 'researching')] : []),
    step(words.writing, 'writing'),
    step(words.checking, 'checking'),
  ]
}

/** No editor has seen it yet, so only one whose figures code has checked is shown, and none from a scan. */
function shownFinding({ findings }: Slice, verifyContext: VerifyContext): string | undefined {
  const checked = findings.filter(
    ({ isChecked, text }) => isChecked && text.length <= MAX_FINDING_CHARACTERS,
  )
  if (checked.length === 0) return undefined
  const { passages, language } = verifyContext
  for (const { text, cites } of checked) {
    const cited = cites.map((id) => passages.get(id))
    const [first] = cited
    if (!first || cited.some((one) => !one || positionOf(one).isOcr)) continue
    const source = clip(oneLine(first.source.title), MAX_NAME_CHARACTERS)
    return withoutAddresses(messages[language].progress.finding(text, source))
  }
  return undefined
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
