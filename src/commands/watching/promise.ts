import type { Filter, OriginDetails, Topic, Wish } from '../../evidence/watch.ts'
import type { Messages } from '../../i18n/en.ts'
import { filtersOn, reachOf, topicsOf } from '../../signals/matching.ts'
import { unique } from '../../text.ts'

/** What a watch will post, in words. It reads the wish with the rules that match events. */
export function promiseOf(wish: Wish, origin: OriginDetails, words: Messages): string[] {
  const topics = topicsOf(wish)
  const lines = topics.map((topic) => {
    const conditions = conditionsOf(filtersOn(topic, wish, origin), words)
    return `• ${[subjectOf(topic, wish, origin, words), ...conditions].join('; ')}`
  })
  const hasProposals = topics.includes('issues') || topics.includes('pulls')
  const isAskedByName = wish.filters.some(
    ({ field, isNegated }) => field === 'author' && !isNegated,
  )
  const bots = wish.withBots ? words.watch.withBots : words.watch.withoutBots
  return [
    words.watch.willPost(origin.name),
    ...lines,
    ...(hasProposals && !isAskedByName ? [bots] : []),
  ]
}

/** The first filter that would have no effect. */
export function idleFilterOf(wish: Wish, origin: OriginDetails): Filter | undefined {
  const used = topicsOf(wish).flatMap((topic) => filtersOn(topic, wish, origin))
  return wish.filters.find((filter) => !used.includes(filter))
}

function subjectOf(topic: Topic, wish: Wish, origin: OriginDetails, { watch }: Messages): string {
  if (topic === 'ci') return watch.failures[reachOf(wish, origin)](origin.defaultBranch ?? '')
  const hasLabel = wish.filters.some(({ field, isNegated }) => field === 'label' && !isNegated)
  return topic === 'issues' && wish.topics.length === 0 && !hasLabel
    ? watch.bugs
    : watch.topic[topic]
}

function conditionsOf(filters: Filter[], { watch }: Messages): string[] {
  const phrases = filters.map(({ field, isNegated }) => {
    const alike = filters.filter((one) => one.field === field && one.isNegated === isNegated)
    const values = alike.map(({ pattern }) => `“${pattern}”`).join(` ${watch.or} `)
    return watch[isNegated ? 'unless' : 'where'](watch.field[field], values)
  })
  return unique(phrases)
}
