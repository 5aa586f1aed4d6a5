import type { Messages } from '../../i18n/en.ts'
import type { Language } from '../../i18n/language.ts'
import { messages } from '../../i18n/messages.ts'
import { unique } from '../../lib/text.ts'
import type { OriginDetails } from '../../report/watch.ts'
import type { Plan } from '../provider.ts'
import { filtersOn, isBugsOnly, reachOf } from './matching.ts'
import type { Field, Filter, RepositoryWish, Topic } from './options.ts'
import { ownWish, topicsOf } from './options.ts'

/** What a watch will post, in words. It reads the wish with the rules that match events. */
export function promiseOf(wish: RepositoryWish, origin: OriginDetails, words: Messages): string[] {
  const topics = topicsOf(wish)
  const lines = topics.map((topic) => {
    const conditions = conditionsOf(filtersOn(topic, wish, origin), words)
    return `• ${[subjectOf(topic, wish, origin, words), ...conditions].join('; ')}`
  })
  const hasProposals = topics.includes('issues') || topics.includes('pulls')
  const bots = wish.withBots ? words.watch.withBots : words.watch.withoutBots
  return [
    words.watch.willPost(origin.name),
    ...lines,
    ...(hasProposals && !asksBy('author', wish) ? [bots] : []),
  ]
}

/** Refuses a plan with a filter that would have no effect. */
export function withoutIdleFilters(plan: Plan | string, language: Language): Plan | string {
  if (typeof plan === 'string') return plan
  const { origin } = plan
  const wish = ownWish(plan.wish)
  const used = topicsOf(wish).flatMap((topic) => filtersOn(topic, wish, origin.details))
  const idle = wish.filters.find((filter) => !used.includes(filter))
  return idle ? messages[language].watch.idleFilter(`${idle.field}:`) : plan
}

function subjectOf(
  topic: Topic,
  wish: RepositoryWish,
  origin: OriginDetails,
  { watch }: Messages,
): string {
  if (topic === 'issues' && isBugsOnly(wish) && !asksBy('label', wish)) return watch.bugs
  if (topic !== 'ci') return watch.topic[topic]
  if (asksBy('branch', wish)) return watch.namedFailures
  return watch.failures[reachOf(wish, origin)](origin.defaultBranch ?? '')
}

function asksBy(field: Field, { filters }: RepositoryWish): boolean {
  return filters.some((filter) => filter.field === field && !filter.isNegated)
}

function conditionsOf(filters: Filter[], { watch }: Messages): string[] {
  const phrases = filters.map(({ field, isNegated }) => {
    const alike = filters.filter((one) => one.field === field && one.isNegated === isNegated)
    const values = alike.map(({ pattern }) => `“${pattern}”`).join(` ${watch.or} `)
    return watch[isNegated ? 'unless' : 'where'](watch.field[field], values)
  })
  return unique(phrases)
}
