import type { Amount } from '../../config/config.ts'
import type { Db } from '../../db/schema.ts'
import { countVotes } from '../../db/tables/feedback.ts'
import { listSpend, type Share, type SpendTable, sharesOf } from '../../db/tables/spend.ts'
import { channelIdOf } from '../../db/tables/threads.ts'
import type { Language } from '../../i18n/language.ts'
import { messages } from '../../i18n/messages.ts'
import { DAY_MS } from '../../lib/durations.ts'
import { grouped } from '../../lib/text.ts'
import {
  type BudgetScope,
  dayIn,
  reached,
  SCOPES,
  spentBy,
  sumOf,
} from '../../research/spend/budgets.ts'
import type { BudgetConfig } from '../../research/spend/run-budget.ts'
import { amountText } from '../../research/spend/wording.ts'
import type { Asker, Command } from '../../threads/commands/command.ts'

export interface UsageNeeds {
  db: Db
  budgetConfig: BudgetConfig
}

const DAYS = 30
const MAX_LISTED = 8

export const usage: Command<UsageNeeds> = {
  keywords: { en: 'usage', id: 'pemakaian' },
  takes: (rest) => /^(?:today|this month|hari ini|bulan ini)?[.!?]*$/i.test(rest),
  // Under a report on electricity, “pemakaian bulan ini?” is a question about that.
  inTalk: (rest) => (rest ? 'talk' : 'command'),
  purpose: 'shows what has been spent, and the limits',

  async prepare(needs, asker) {
    const { lines, names } = await spendOf(needs, asker, asker.channel)
    return { text: lines.join('\n'), names }
  },
}

/** Today against the limits, and then where a month's spending went and how its answers were rated: in one channel, or in all. */
export async function spendOf(
  { db, budgetConfig: { budgets, now } }: UsageNeeds,
  { channel, author: person, language }: Asker,
  only?: string,
): Promise<{ lines: string[]; names: string[] }> {
  const words = messages[language].spend
  const shares = await sharesOf(db, { day: dayIn(budgets.zone, now()), channel, person })
  const today = SCOPES.toReversed().flatMap((scope) =>
    standingOf(scope, shares, budgets[scope], language),
  )
  const since = dayIn(budgets.zone, new Date(now().getTime() - (DAYS - 1) * DAY_MS))
  const rows = await listSpend(db, since, only)
  const whose = (row: SpendTable): string => (row.isUnasked ? words.unasked : row.person)
  const what = ({ item, isUnpriced }: SpendTable): string =>
    isUnpriced ? words.unpriced(item) : item
  const where = (row: SpendTable): string => channelIdOf(row.channel)
  const month = [whose, what, ...(only ? [] : [where])].flatMap((nameOf) => [
    '',
    ...largest(rows, nameOf, language),
  ])
  const total = words.month(DAYS, Boolean(only), textOf(sumOf(rows), language))
  const { good, bad } = await countVotes(db, since, only)
  const votes = good + bad > 0 ? ['', messages[language].feedback.counts(good, bad)] : []
  return {
    lines: [
      `${words.today} ${words.resets(budgets.zone)}`,
      ...today,
      '',
      total,
      ...month.slice(1),
      ...votes,
    ],
    names: rows.flatMap((row) => [row.person, where(row)]),
  }
}

/** What unasked work has used of its half is shown once there is any. */
function standingOf(
  scope: BudgetScope,
  shares: Share[],
  budget: Amount,
  language: Language,
): string[] {
  const words = messages[language].spend
  const line = (name: string, spent: Amount, limit: Amount): string => {
    const text = `${name}: ${words.of(textOf(spent, language), textOf(limit, language))}`
    return reached(scope, spent, limit, 1) ? `${text} (${words.isReached})` : text
  }
  const unasked = spentBy(
    scope,
    shares.filter(({ isUnasked }) => isUnasked),
  )
  const half = { tokens: budget.tokens / 2, usd: budget.usd / 2 }
  const all = `• ${line(words.by[scope], spentBy(scope, shares), budget)}`
  return unasked.tokens + unasked.usd > 0
    ? [all, `    ◦ ${line(words.unasked, unasked, half)}`]
    : [all]
}

function largest(
  rows: SpendTable[],
  nameOf: (row: SpendTable) => string,
  language: Language,
): string[] {
  const totals = grouped(rows, nameOf)
    .map((group) => ({ name: group.map(nameOf)[0], ...sumOf(group) }))
    .sort((a, b) => b.usd - a.usd || b.tokens - a.tokens)
  const lines = totals.slice(0, MAX_LISTED).map((one) => `• ${one.name}: ${textOf(one, language)}`)
  const more = totals.length - lines.length
  return more > 0 ? [...lines, messages[language].caveat.andMore(more)] : lines
}

function textOf({ usd, tokens }: Amount, language: Language): string {
  return `${amountText('usd', usd, language)}, ${amountText('tokens', tokens, language)}`
}
