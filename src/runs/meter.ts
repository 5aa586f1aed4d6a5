import { randomUUID } from 'node:crypto'
import { calcPrice } from '@pydantic/genai-prices'
import type { Meter, Role, Tokens } from '../agents/contract.ts'
import type { Db } from '../db/schema.ts'
import {
  deleteModelCall,
  listModelCalls,
  type ModelCall,
  saveModelCall,
} from '../db/tables/model-calls.ts'
import type { Notebook } from '../db/tables/runs.ts'
import type { Slice } from '../db/tables/slices.ts'
import type { Usage } from '../evidence/report.ts'

export interface RunMeter extends Meter {
  usage(): Omit<Usage, 'delegations'>
}

/** Counts and caps a run's model calls, those of its earlier attempts included. */
export async function openMeter(
  db: Db,
  runId: string,
  caps: Partial<Record<Role, number>>,
): Promise<RunMeter> {
  const calls = new Map((await listModelCalls(db, runId)).map((call) => [call.id, call]))

  return {
    async start({ agent, role, desk }, model, estimate) {
      const inRole = [...calls.values()].filter((call) => roleOf(call) === role)
      if (inRole.length >= (caps[role] ?? 0)) return undefined
      const id = randomUUID()
      const save = (tokens: Tokens): Promise<void> => {
        const call = { id, agent, slice: desk?.slice ?? null, model, ...priced(model, tokens) }
        calls.set(id, call)
        return saveModelCall(db, runId, call)
      }
      // A call that is cut short is still billed, so it is stored now, with an estimate.
      await save(estimate)
      return {
        finish: save,
        cancel: () => {
          calls.delete(id)
          return deleteModelCall(db, id)
        },
      }
    },

    usage: () => usageOf([...calls.values()]),
  }
}

export function usageOf(calls: ModelCall[]): Omit<Usage, 'delegations'> {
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

export function delegationsOf(slices: readonly Slice[], notebook: Notebook): Usage['delegations'] {
  const researchers = slices.filter(({ round }) => round > 0).map(({ agent }) => agent)
  return tally([...researchers, ...Array<string>(notebook.writings ?? 0).fill('penulis')])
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

/** Every worker, specialists included, draws on the share of `periset`. */
function roleOf({ agent, slice }: ModelCall): string {
  return slice === null ? agent : 'periset'
}

function priced(name: string, tokens: Tokens): Omit<ModelCall, 'id' | 'agent' | 'slice' | 'model'> {
  const [providerId, ...model] = name.split('/')
  const usage = {
    input_tokens: tokens.input,
    cache_read_tokens: Math.min(tokens.cachedInput, tokens.input),
    output_tokens: tokens.output,
  }
  const price = calcPrice(usage, model.join('/'), { providerId })
  return {
    inputTokens: tokens.input,
    outputTokens: tokens.output,
    costUsd: price?.total_price ?? null,
  }
}
