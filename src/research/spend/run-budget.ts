import type { Amount, Budgets } from '../../config/config.ts'
import type { Db } from '../../db/schema.ts'
import type { StoredRun } from '../../db/tables/runs.ts'
import { listSearches } from '../../db/tables/searches.ts'
import { type Account, addSpend, type Charge, sharesOf } from '../../db/tables/spend.ts'
import type { Thread } from '../../db/tables/threads.ts'
import { isForRiset, isFromPerson, listTurnsOf } from '../../db/tables/turns.ts'
import { claimWarning } from '../../db/tables/warnings.ts'
import type { Language } from '../../i18n/language.ts'
import type { RunError } from '../../i18n/messages.ts'
import { isLong } from '../../report/length.ts'
import { isUnasked } from '../../report/request.ts'
import type { Place } from '../../report/source.ts'
import type { Role } from '../agents/contract.ts'
import type { Connector, Sources } from '../connector.ts'
import type { KindTraits } from '../kind-traits.ts'
import { dailyLimitOn, dayIn, type Reached, reached, sumOf } from './budgets.ts'
import type { Spending } from './shares.ts'
import { limitNotice } from './wording.ts'

export interface BudgetConfig {
  budgets: Budgets
  now(): Date
  isPaused(): boolean
}

export type Hold = 'paused' | 'daily-limit'

/** One run's door to the budgets. Everything that costs is asked about first, and charged after. */
export interface RunBudget {
  /** Why nothing more may be spent, if it may not. `spent` is what the run's models have used. */
  refusal(spent: Amount, use?: Role | 'section'): Promise<RunError | undefined>
  /** The part of the run's limit that research may use. */
  forResearch(): Amount
  charge(charge: Charge): Promise<void>
  chargeSearch(places: Place[]): Promise<void>
  /** What the run's searches have cost. */
  fees(): number
  /** What has refused it that is no fault of the run's, and will pass. */
  hold(): Hold | undefined
  /** What to say of a limit that it met, unless another run has said that today. */
  notice(language: Language): Promise<string | undefined>
}

/** What a run's searches ask of its budget. Past a limit, only the places that cost nothing are searched. */
export interface Fees {
  mayPay(): Promise<boolean>
  charge(places: Place[]): Promise<void>
}

/** The rest of a run's budget is kept back, to write and review what was found. */
const RESEARCH_PART = 0.75
const RESEARCH_PART_IF_LONG = 0.6
/** The rest is for a long report's summary and its editor. */
const SECTIONS_PART = 0.85

export async function openRunBudget(
  { db, budgetConfig, sources }: { db: Db; budgetConfig: BudgetConfig; sources: Sources },
  thread: Thread,
  run: StoredRun,
  kind: KindTraits,
): Promise<RunBudget> {
  const { budgets, now, isPaused } = budgetConfig
  const whose = {
    channel: thread.channel,
    person: run.asker,
    isUnasked: await wasUnasked(db, run, kind),
  }
  const account = (): Account => ({ ...whose, day: dayIn(budgets.zone, now()) })
  const costOf = (place: Place): Amount => costAmong(sources.connectors, place)
  const earlier = run.attempt > 1 ? await listSearches(db, run.id) : []
  let searches = sumOf(earlier.flatMap(({ places }) => places).map(costOf))
  let met: Reached | undefined
  let hold: Hold | undefined

  function partFor(use: Role): number {
    if (use === 'section') return SECTIONS_PART
    if (use !== 'supervisor' && use !== 'periset') return 1
    const length = run.checkpoint.writeRequest?.length
    const mayBeLong = length ? isLong(length) : run.request.depth === 'deep'
    return mayBeLong ? RESEARCH_PART_IF_LONG : RESEARCH_PART
  }

  return {
    forResearch: () => ({
      tokens: budgets.run.tokens * partFor('periset'),
      usd: budgets.run.usd * partFor('periset'),
    }),
    fees: () => searches.usd,
    hold: () => hold,
    charge: (charge) => addSpend(db, account(), charge),

    async refusal(spent, use = 'periset') {
      if (isPaused()) {
        hold = 'paused'
        return hold
      }
      const daily = dailyLimitOn(account(), await sharesOf(db, account()), budgets)
      if (daily) hold = 'daily-limit'
      const limit = daily ?? reached('run', sumOf([spent, searches]), budgets.run, partFor(use))
      met = limit ?? met
      return limit && 'spend-limit'
    },

    async chargeSearch(places) {
      for (const place of places.filter((one) => costOf(one).usd > 0)) {
        const cost = costOf(place)
        searches = sumOf([searches, cost])
        await addSpend(db, account(), { item: place.name, calls: 1, ...cost, isUnpriced: false })
      }
    },

    async notice(language) {
      if (!met) return undefined
      const { day, channel, person } = account()
      const key = [met.scope, met.isHalf, channel, met.scope === 'person' && person].join()
      const isFirst = met.scope === 'run' || (await claimWarning(db, { day, key, runId: run.id }))
      return isFirst ? limitNotice(met, budgets.zone, language) : undefined
    },
  }
}

export function feesOf(budget: RunBudget, spent: () => Amount): Fees {
  return { mayPay: async () => !(await budget.refusal(spent())), charge: budget.chargeSearch }
}

export function spendingOf(budget: RunBudget, spent: Spending['spent']): Spending {
  return {
    get allowed() {
      return budget.forResearch()
    },
    spent,
    refusalOfSection: () => budget.refusal(spent(), 'section'),
  }
}

/** A search that got no answer is not billed, unless its place says that it was. */
function costAmong(connectors: Connector[], place: Place): Amount {
  const owner = connectors.find(({ id, places = [id] }) => places.includes(place.name))
  return place.cost ?? { tokens: 0, usd: place.outage ? 0 : (owner?.feeOf?.(place) ?? 0) }
}

async function wasUnasked(db: Db, { id, request }: StoredRun, kind: KindTraits): Promise<boolean> {
  if (isUnasked(request)) return true
  return (
    kind.isFollowUp === true && !(await listTurnsOf(db, id)).filter(isForRiset).some(isFromPerson)
  )
}
