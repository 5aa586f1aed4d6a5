import { randomUUID } from 'node:crypto'
import { calcPrice } from '@pydantic/genai-prices'
import type { Meter, Role, Tokens } from '../agents/contract.ts'
import type { Amount } from '../config.ts'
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
import { sumOf } from './spend/budgets.ts'
import type { Purse } from './spend/purse.ts'

export interface RunMeter extends Meter {
  /** Its cost includes the fees of the run's searches. */
  usage(): Omit<Usage, 'delegations'>
  spent(): Amount
}

/** Counts, caps and charges a run's model calls, those of its earlier attempts included. */
export async function openMeter(
  db: Db,
  runId: string,
  caps: Partial<Record<Role, number>>,
  purse: Purse,
): Promise<RunMeter> {
  const calls = new Map((await listModelCalls(db, runId)).map((call) => [call.id, call]))
  const spent = (): Amount => sumOf([...calls.values()].map(amountOf))

  /** Stores a call as it now stands, or with none forgets it, and charges the difference. */
  async function account(
    before: ModelCall | undefined,
    after: ModelCall | undefined,
  ): Promise<void> {
    const { id = '', model = '', costUsd } = after ?? before ?? {}
    if (after) calls.set(id, after)
    else calls.delete(id)
    await (after ? saveModelCall(db, runId, after) : deleteModelCall(db, id))
    const [was, is] = [amountOf(before), amountOf(after)]
    const difference = { tokens: is.tokens - was.tokens, usd: is.usd - was.usd }
    const count = Number(Boolean(after)) - Number(Boolean(before))
    await purse.charge({ item: model, calls: count, ...difference, isUnpriced: costUsd === null })
  }

  return {
    spent,
    async start({ agent, role, desk }, model, estimate) {
      const refusal = await purse.refusal(spent(), role)
      if (refusal) return refusal
      const inRole = [...calls.values()].filter((call) => roleOf(call) === role)
      if (inRole.length >= (caps[role] ?? 0)) return 'out-of-budget'
      // A call that is cut short is still billed, so it is stored now, with an estimate.
      const call = {
        id: randomUUID(),
        agent,
        slice: desk?.slice ?? null,
        model,
        ...priced(model, estimate),
      }
      await account(undefined, call)
      return {
        finish: (tokens) => account(call, { ...call, ...priced(model, tokens) }),
        cancel: () => account(call, undefined),
      }
    },
    usage() {
      const usage = usageOf([...calls.values()])
      return { ...usage, costUsd: usage.costUsd === null ? null : usage.costUsd + purse.fees() }
    },
  }
}

function amountOf(call: ModelCall | undefined): Amount {
  return { tokens: (call?.inputTokens ?? 0) + (call?.outputTokens ?? 0), usd: call?.costUsd ?? 0 }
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
