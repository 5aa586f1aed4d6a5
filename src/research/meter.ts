import { randomUUID } from 'node:crypto'
import type { Amount } from '../config/config.ts'
import { priceOf, type Tokens } from '../config/prices.ts'
import type { Db } from '../db/schema.ts'
import {
  deleteModelCall,
  listModelCalls,
  type ModelCall,
  saveModelCall,
} from '../db/tables/model-calls.ts'
import type { RunError } from '../i18n/messages.ts'
import type { Meter, MeteredCall, Role } from './agents/contract.ts'
import { sumOf } from './spend/budgets.ts'
import type { RunBudget } from './spend/run-budget.ts'
import { type CallUsage, usageOf } from './usage.ts'

export interface RunMeter extends Meter {
  /** Its cost includes the fees of the run's searches. */
  usage(): CallUsage
  /** By the researchers of those slices, or by all. */
  spent(slices?: number[]): Amount
  runErrors(): RunError[]
}

const NOTHING: Amount = { tokens: 0, usd: 0 }
const UNSPENT = { inputTokens: 0, outputTokens: 0, costUsd: 0 }

/** Counts, caps and charges a run's model calls, those of its earlier attempts included. */
export async function openMeter(
  db: Db,
  runId: string,
  capOf: (role: Role) => number,
  budget: RunBudget,
): Promise<RunMeter> {
  const calls = new Map((await listModelCalls(db, runId)).map((call) => [call.id, call]))
  const runErrors = new Set<RunError>()
  const spent = (slices?: number[]): Amount =>
    sumOf(
      [...calls.values()].filter(({ slice }) => slices?.includes(slice ?? 0) ?? true).map(amountOf),
    )

  /** Stores a call as it now stands, and charges what it has come to since it was last stored. */
  async function save(call: ModelCall): Promise<void> {
    const before = calls.get(call.id)
    calls.set(call.id, call)
    await saveModelCall(db, runId, call)
    await charge(call, before ? 0 : 1, amountOf(call), before ? amountOf(before) : NOTHING)
  }

  async function refund(call: ModelCall): Promise<void> {
    calls.delete(call.id)
    await deleteModelCall(db, call.id)
    await charge(call, -1, NOTHING, amountOf(call))
  }

  function charge(call: ModelCall, count: number, is: Amount, was: Amount): Promise<void> {
    const difference = { tokens: is.tokens - was.tokens, usd: is.usd - was.usd }
    const isUnpriced = call.costUsd === null
    return budget.charge({ item: call.model, calls: count, ...difference, isUnpriced })
  }

  return {
    spent,
    note: (runError) => void runErrors.add(runError),
    runErrors: () => [...runErrors],
    async start({ agent, role, toolContext }, model, estimate) {
      const refusal = await budget.refusal(spent(), role)
      if (refusal) return refusal
      const inRole = [...calls.values()].filter((one) => roleOf(one) === role)
      if (inRole.length >= capOf(role)) return 'out-of-budget'
      // A call that is cut short is still billed, so it is stored now, with an estimate.
      const unspent = {
        id: randomUUID(),
        agent,
        slice: toolContext?.slice ?? null,
        model,
        ...UNSPENT,
      }
      const estimated = withTokens(unspent, estimate)
      let counted: ModelCall = unspent
      await save(estimated)
      const call: MeteredCall = {
        resume: async () => (await budget.refusal(spent(), role)) ?? call,
        add(tokens) {
          counted = withTokens(counted, tokens)
          return save(counted)
        },
        cancel: () => refund(estimated),
      }
      return call
    },
    usage() {
      const usage = usageOf([...calls.values()])
      return { ...usage, costUsd: usage.costUsd === null ? null : usage.costUsd + budget.fees() }
    },
  }
}

function amountOf({ inputTokens, outputTokens, costUsd }: ModelCall): Amount {
  return { tokens: inputTokens + outputTokens, usd: costUsd ?? 0 }
}

/** Every worker, specialists included, draws on the share of `periset`. */
function roleOf({ agent, slice }: ModelCall): string {
  return slice === null ? agent : 'periset'
}

function withTokens(call: ModelCall, tokens: Tokens): ModelCall {
  const price = priceOf(call.model, tokens)
  return {
    ...call,
    inputTokens: call.inputTokens + tokens.input,
    outputTokens: call.outputTokens + tokens.output,
    costUsd: price === null ? null : (call.costUsd ?? 0) + price,
  }
}
