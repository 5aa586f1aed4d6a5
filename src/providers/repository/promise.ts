import type { Messages } from '../../i18n/en.ts'
import type { Language } from '../../i18n/language.ts'
import { messages } from '../../i18n/messages.ts'
import { unique } from '../../lib/text.ts'
import type { TargetDetails } from '../../report/watch.ts'
import type { Plan } from '../provider.ts'
import { filtersOn, isBugsOnly, reachOf } from './matching.ts'
import type { Field, Filter, RepositoryOptions, Topic } from './options.ts'
import { ownWatchOptions, topicsOf } from './options.ts'

/** What a watch will post, in words. It reads the options with the rules that match events. */
export function promiseOf(
  watchOptions: RepositoryOptions,
  watchTarget: TargetDetails,
  words: Messages,
): string[] {
  const topics = topicsOf(watchOptions)
  const lines = topics.map((topic) => {
    const conditions = conditionsOf(filtersOn(topic, watchOptions, watchTarget), words)
    return `• ${[subjectOf(topic, watchOptions, watchTarget, words), ...conditions].join('; ')}`
  })
  const hasProposals = topics.includes('issues') || topics.includes('pulls')
  const bots = watchOptions.withBots ? words.watch.withBots : words.watch.withoutBots
  return [
    words.watch.willPost(watchTarget.name),
    ...lines,
    ...(hasProposals && !asksBy('author', watchOptions) ? [bots] : []),
  ]
}

/** Refuses a plan with a filter that would have no effect. */
export function withoutIdleFilters(plan: Plan | string, language: Language): Plan | string {
  if (typeof plan === 'string') return plan
  const { watchTarget } = plan
  const watchOptions = ownWatchOptions(plan.watchOptions)
  const used = topicsOf(watchOptions).flatMap((topic) =>
    filtersOn(topic, watchOptions, watchTarget.details),
  )
  const idle = watchOptions.filters.find((filter) => !used.includes(filter))
  return idle ? messages[language].watch.idleFilter(`${idle.field}:`) : plan
}

function subjectOf(
  topic: Topic,
  watchOptions: RepositoryOptions,
  watchTarget: TargetDetails,
  { watch }: Messages,
): string {
  if (topic === 'issues' && isBugsOnly(watchOptions) && !asksBy('label', watchOptions))
    return watch.bugs
  if (topic !== 'ci') return watch.topic[topic]
  if (asksBy('branch', watchOptions)) return watch.namedFailures
  return watch.failures[reachOf(watchOptions, watchTarget)](watchTarget.defaultBranch ?? '')
}

function asksBy(field: Field, { filters }: RepositoryOptions): boolean {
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
