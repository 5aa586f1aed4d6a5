import type { ModelCall } from '../db/tables/model-calls.ts'
import type { Checkpoint } from '../db/tables/runs.ts'
import type { Slice } from '../db/tables/slices.ts'
import type { Usage } from '../report/report.ts'

/** What model calls alone can tell of a run's usage. */
export type CallUsage = Omit<Usage, 'delegations'>

export function usageOf(calls: ModelCall[]): CallUsage {
  const sum = (field: 'inputTokens' | 'outputTokens' | 'costUsd'): number =>
    calls.reduce((total, call) => total + (call[field] ?? 0), 0)
  return {
    modelCalls: calls.length,
    inputTokens: sum('inputTokens'),
    outputTokens: sum('outputTokens'),
    costUsd: calls.some((call) => call.costUsd === null) ? null : sum('costUsd'),
    calls: tally(calls.map(({ agent }) => agent)),
  }
}

export function delegationsOf(
  slices: readonly Slice[],
  checkpoint: Checkpoint,
): Usage['delegations'] {
  const researchers = slices.filter(({ round }) => round > 0).map(({ agent }) => agent)
  return tally([...researchers, ...Array<string>(checkpoint.writings ?? 0).fill('penulis')])
}

export function totalOf(usages: Usage[]): Usage {
  const sum = (field: 'modelCalls' | 'inputTokens' | 'outputTokens' | 'costUsd'): number =>
    usages.reduce((total, usage) => total + (usage[field] ?? 0), 0)
  const merged = (field: 'calls' | 'delegations'): Record<string, number> => {
    const counts = usages.flatMap((usage) => Object.entries(usage[field]))
    return tally(counts.flatMap(([name, count]) => Array<string>(count).fill(name)))
  }
  return {
    modelCalls: sum('modelCalls'),
    inputTokens: sum('inputTokens'),
    outputTokens: sum('outputTokens'),
    costUsd: usages.some(({ costUsd }) => costUsd === null) ? null : sum('costUsd'),
    calls: merged('calls'),
    delegations: merged('delegations'),
  }
}

function tally(names: string[]): Record<string, number> {
  return Object.fromEntries(names.map((name) => [name, names.filter((n) => n === name).length]))
}
