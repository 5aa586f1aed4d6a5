import type { Checkpoint } from '../db/tables/runs.ts'
import type { Depth } from '../report/request.ts'
import type { Role } from './agents/contract.ts'
import type { Round } from './agents/policy.ts'

export interface Limits {
  rounds: readonly Round[]
  /**
   * Each agent has its own share, so research can never use up the calls to write and review. The
   * supervisor's has a call for every slice, for a model that delegates one at a time.
   */
  calls: Partial<Record<Role, number>>
  /** How often one researcher may call its tools. */
  toolCalls?: number
  /** How many parts of documents may be read whole, each by a researcher of its own. */
  parts?: number
  /** How many passages a quotes-only answer lists. */
  quotes: number
  /** The most that it lists of the passages behind findings. By default it lists them all. */
  maxCitedQuotes?: number
  /** Whether the findings of the thread's earlier runs may be written from. */
  buildsOnThread?: true
  /** What the writer is told of the report's form. */
  form?: string
  /** What it is told of the length, unless people asked for one. */
  length?: string
  /** Whether many findings make it a long report, though nobody asked for one. */
  mayBeLong?: true
}

interface DepthLimits extends Limits {
  /** Its rounds in words, for the supervisor. */
  plan: string
}

/** What a run may call beyond its limits once it has an outline, since each section is written and edited apart. */
const CALLS_FOR_SECTIONS: Limits['calls'] = { penulis: 36, penyunting: 30 }

export function callsAllowed({ calls }: Limits, { draft }: Checkpoint, role: Role): number {
  return (calls[role] ?? 0) + (draft?.outline ? (CALLS_FOR_SECTIONS[role] ?? 0) : 0)
}

export const DEPTH_LIMITS: Record<Depth, DepthLimits> = {
  quick: {
    rounds: [{ slices: 1 }],
    calls: { supervisor: 4, periset: 42, penulis: 3, penyunting: 2, observer: 1 },
    toolCalls: 6,
    parts: 16,
    quotes: 3,
    plan: 'exactly one slice',
    length: 'One paragraph: two to five statements in "answer", and "sections": [].',
  },
  standard: {
    rounds: [{ slices: 4 }, { slices: 2, onlyForGap: true }, { slices: 2, onlyForGap: true }],
    calls: { supervisor: 14, periset: 170, penulis: 8, penyunting: 4, observer: 2 },
    toolCalls: 10,
    parts: 48,
    quotes: 6,
    plan: 'one round of up to four slices, and two more of up to two for what was not found',
    length:
      'At most a page: up to four statements in "answer", then up to three short sections. A question on one fact needs no section.',
  },
  deep: {
    rounds: [{ slices: 1 }, { slices: 8 }, { slices: 8 }],
    calls: { supervisor: 24, periset: 370, penulis: 8, penyunting: 4, observer: 4 },
    toolCalls: 12,
    parts: 96,
    quotes: 12,
    mayBeLong: true,
    plan: 'one broad slice to scout, with no penulis in its step, and then up to two rounds of up to eight slices, on what is still open',
    length:
      'A full report: up to five statements in "answer", then the sections and tables that the findings can fill.',
  },
}
