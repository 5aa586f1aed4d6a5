import { randomUUID } from 'node:crypto'
import { calcPrice } from '@pydantic/genai-prices'
import type { AgentName, Meter, Tokens } from '../agents/contract.ts'
import type { Db } from '../db/schema.ts'
import {
  deleteModelCall,
  listModelCalls,
  type ModelCall,
  saveModelCall,
} from '../db/tables/model-calls.ts'
import type { Usage } from '../evidence/report.ts'

export interface RunMeter extends Meter {
  usage(): Omit<Usage, 'delegations'>
}

/** Counts and caps a run's model calls, those of its earlier attempts included. */
export async function openMeter(
  db: Db,
  runId: string,
  caps: Record<AgentName, number>,
): Promise<RunMeter> {
  const calls = new Map((await listModelCalls(db, runId)).map((call) => [call.id, call]))
  const countOf = (agent: string): number =>
    [...calls.values()].filter((call) => call.agent === agent).length

  return {
    async start(agent, model, estimate) {
      if (countOf(agent) >= caps[agent]) return undefined
      const id = randomUUID()
      const save = (tokens: Tokens): Promise<void> => {
        const call = { id, agent, model, ...priced(model, tokens) }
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

    usage() {
      const all = [...calls.values()]
      const sum = (field: 'inputTokens' | 'outputTokens' | 'costUsd'): number =>
        all.reduce((total, call) => total + (call[field] ?? 0), 0)
      return {
        modelCalls: all.length,
        inputTokens: sum('inputTokens'),
        outputTokens: sum('outputTokens'),
        costUsd: all.some((call) => call.costUsd === null) ? null : sum('costUsd'),
        calls: Object.fromEntries(all.map(({ agent }) => [agent, countOf(agent)])),
      }
    },
  }
}

function priced(name: string, tokens: Tokens): Omit<ModelCall, 'id' | 'agent' | 'model'> {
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
