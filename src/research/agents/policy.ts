import type { Slice } from '../../db/tables/slices.ts'
import { isRepeat } from '../../documents/repeats.ts'

export interface Round {
  slices: number
  /** Allowed only for a gap that was named. */
  onlyForGap?: true
}

/** Where a run stands, as far as the policy needs to know. */
export interface PolicyState {
  rounds: readonly Round[]
  slices: readonly Slice[]
  /** The slices of the earlier runs that this one carries on from. */
  searched: readonly string[]
  /** The round that a slice delegated now would belong to, from 1. */
  round: number
  /** Whether the run has, or is now writing, its report or its question. */
  isSettled: boolean
  /** Whether there are findings, and no draft yet has used them and all that people said. */
  needsDraft: boolean
  /** Whether a researcher, the writer or a person has named something more to look for. */
  hasGap: boolean
}

type Rule = (policyState: PolicyState, prompt: string) => string | false

const WRITE_NOW = 'Delegate to penulis now.'

const notSettled: Rule = ({ isSettled }) => isSettled && 'This run has its outcome. Stop.'

const withinRounds: Rule = (policyState) =>
  !mayStartRound(policyState) && `No more rounds of research are allowed. ${WRITE_NOW}`

const withinSlices: Rule = ({ rounds, slices, round }) =>
  slices.filter((slice) => slice.round === round).length >= (rounds[round - 1]?.slices ?? 0) &&
  'This round has all the slices that it may have.'

const noRepeat: Rule = ({ slices }, prompt) =>
  slices.some(({ question, state }) => state !== 'failed' && isRepeat(prompt, question)) &&
  'That repeats a slice of this run. Use its findings.'

const notSearched: Rule = ({ searched }, prompt) =>
  searched.some((question) => isRepeat(prompt, question)) &&
  'An earlier round researched that. Look only for what is still missing, and in other words.'

const somethingToWrite: Rule = ({ needsDraft }) =>
  !needsDraft && 'There are no new findings to write from. Only periset can find them.'

/** The limits on delegation. They hold whatever the supervisor's model does. */
const RULES = {
  research: [notSettled, noRepeat, notSearched, withinRounds, withinSlices],
  writing: [notSettled, somethingToWrite],
}

export interface Refusal {
  /** For the supervisor. */
  text: string
  /** Whether something new was asked for and will go unresearched. The reader is told of that. */
  losesResearch: boolean
}

export function refusalOf(
  agent: string,
  prompt: string,
  policyState: PolicyState,
): Refusal | undefined {
  for (const rule of agent === 'penulis' ? RULES.writing : RULES.research) {
    const text = rule(policyState, prompt)
    if (text) return { text, losesResearch: rule === withinRounds || rule === withinSlices }
  }
  return undefined
}

export const MIN_REPORT_WORDS = 20

/** Each analyst of a bug report works once. From too few words, steps could only be invented. */
export function refusalOfAnalyst(
  agent: string,
  { words, started }: { words: number; started: ReadonlySet<string> },
): string | undefined {
  if (started.has(agent)) return `${agent} has had this report.`
  return agent === 'reproduksi' && words < MIN_REPORT_WORDS
    ? 'The report is too short to reproduce. The ticket will list what to ask for.'
    : undefined
}

/**
 * Whether a slice delegated in `step` belongs to the round whose slices came in `steps`. A round is
 * one step's slices. It stays open while they come one a step, as some models can do no other.
 */
export function joinsRound(steps: readonly number[], size: number, step: number): boolean {
  if (steps[0] === step) return true
  const earlier = steps.filter((one) => one !== step)
  return earlier.length > 0 && steps.length < size && new Set(earlier).size === earlier.length
}

export function mayStartRound({
  rounds,
  round,
  hasGap,
}: Pick<PolicyState, 'rounds' | 'round' | 'hasGap'>): boolean {
  const limit = rounds[round - 1]
  return limit !== undefined && (hasGap || !limit.onlyForGap)
}

/** Unfiltered, a subagent would get the supervisor's prompt and the thread's whole history. */
export function historyForSubagent<Message>(_context: { messages: Message[] }): Message[] {
  return []
}
