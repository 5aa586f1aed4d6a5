import { isForRiset, isFromPerson, type Turn } from '../db/tables/turns.ts'
import type { EvidenceGroup } from '../report/source.ts'
import type { Input } from './agents/contract.ts'
import { paragraphs } from './agents/prompt.ts'
import { showGaps } from './brief.ts'
import { isGathered } from './evidence-groups.ts'
import type { Evidence, RunState, ThreadContext } from './run.ts'
import { nextRound, openGap } from './run-state.ts'

/** How watched things stand, and the run's turns. */
export function heardIn(run: RunState & ThreadContext): Input[] {
  return [...run.state.map(stateInput), ...run.turns.map(inputOf)]
}

/** The same, and where the run stands if it is not at its start. */
export function inputsFor(run: RunState & ThreadContext & Evidence, cue?: string): Input[] {
  const cues = cue ? [cueOf(run, cue)] : []
  const said = [...heardIn(run), ...cues]
  if (run.attempt === 1 && run.slices.every(isGathered)) return said
  const id = `${run.id}:attempt-${run.attempt}`
  return [...said, { type: 'signal', id, text: recapOf(run) }]
}

export function inputOf(turn: Turn): Input {
  const { id, author, text } = turn
  if (!isFromPerson(turn)) return { type: 'signal', id, text }
  return { type: 'message', id, author, text, isAside: !isForRiset(turn) }
}

export function cueOf({ id, attempt }: RunState, text: string): Input {
  return { type: 'signal', id: `${id}:cue-${attempt}`, text }
}

function stateInput({ label, excerpts }: EvidenceGroup): Input {
  return { type: 'state', id: label, text: excerpts.map(({ text }) => text).join('\n') }
}

function recapOf(run: RunState & Evidence): string {
  if (run.slices.every(isGathered)) return 'The run was interrupted. Start on the request above.'
  const rounds = nextRound(run) - 1
  const findings = run.findings().map(({ text }) => `- ${text}`)
  const gap = openGap(run)
  return paragraphs(
    rounds === 0
      ? 'Start from these findings, and research what they leave open.'
      : `Research done: ${rounds} round(s). Do not repeat it. Carry on from here.`,
    `The findings, which come from documents:\n${findings.join('\n')}`,
    run.slices.flatMap(showGaps).join('\n'),
    gap && `penulis named this gap: ${gap}`,
  )
}
