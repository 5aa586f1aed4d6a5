import { unescape as percentDecoded } from 'node:querystring'
import type { TargetDetails } from '../../report/watch.ts'
import { isBugByLabels } from './bug-report.ts'
import { fits } from './glob.ts'
import type { Field, Filter, RepositoryOptions, Topic } from './options.ts'
import { topicsOf } from './options.ts'
import type { IssueEvent, ReleaseEvent, RepositoryEvent, RunEvent } from './payloads.ts'

// Which events a watch asks for.

const TOPIC_OF: Record<RepositoryEvent['type'], Topic | undefined> = {
  run: 'ci',
  issue: 'issues',
  pull: 'pulls',
  release: 'releases',
  alert: 'security',
  push: undefined,
}

const FIELDS_OF: Record<Topic, Field[]> = {
  ci: ['branch', 'workflow', 'author', 'path'],
  issues: ['label', 'author'],
  pulls: ['branch', 'label', 'author', 'path'],
  releases: ['tag'],
  security: [],
}

export function isBugsOnly({ topics, onlyBugs }: RepositoryOptions): boolean {
  return topics.length === 0 || onlyBugs === true
}

/** Which failures it asks for. A watch target with no default branch gives them all. */
export function reachOf(
  watchOptions: RepositoryOptions,
  { defaultBranch }: Pick<TargetDetails, 'defaultBranch'>,
): 'default-branch' | 'and-pulls' | 'any-branch' {
  if (!defaultBranch || watchOptions.filters.some(({ field }) => field === 'branch'))
    return 'any-branch'
  return watchOptions.topics.includes('pulls') ? 'and-pulls' : 'default-branch'
}

export function reachesPastDefault({ topics, filters }: RepositoryOptions): boolean {
  return topics.includes('pulls') || filters.some(({ field }) => field === 'branch')
}

/** The filters that bear on a topic. A failure on the default branch counts whoever caused it. */
export function filtersOn(
  topic: Topic,
  watchOptions: RepositoryOptions,
  watchTarget: TargetDetails,
): Filter[] {
  const isDefaultOnly = topic === 'ci' && reachOf(watchOptions, watchTarget) === 'default-branch'
  const fields = FIELDS_OF[topic].filter((field) => !(isDefaultOnly && field === 'author'))
  return watchOptions.filters.filter(({ field }) => fields.includes(field))
}

/** Whether an event belongs in a watch's record, wanted or not. */
export function concerns({ only }: RepositoryOptions, event: RepositoryEvent): boolean {
  if (!only) return true
  if (event.type !== 'run') return 'number' in event && event.number === only.number
  // GitHub attaches no pull request to a fork's run.
  const isOnHead = event.on !== 'default-branch' && only.head && event.branch === only.head
  return event.pull === only.number || Boolean(isOnHead)
}

/** Why a filter could not be applied. The event is then wanted, and its card says so. */
export type Unapplied = 'files-unlisted' | 'files-cut' | 'tag-unknown' | 'unplaced'

/** A list of changed files that is this long may have been cut. */
export const MAX_CHANGED_FILES = 100

/** `changedPaths` is asked only if it decides the matter. */
export async function wants(
  watchOptions: RepositoryOptions,
  watchTarget: TargetDetails,
  event: RepositoryEvent,
  changedPaths: () => Promise<string[] | undefined>,
): Promise<boolean | Unapplied> {
  const topic = TOPIC_OF[event.type]
  if (watchOptions.only) return true
  if (!topic || !topicsOf(watchOptions).includes(topic)) return false
  if (event.type === 'run' && !isWithinReach(event, reachOf(watchOptions, watchTarget)))
    return false
  if (
    event.type === 'issue' &&
    isWantedOnlyIfBug(watchOptions, event) &&
    isBugByLabels(event) === false
  )
    return false
  if (event.type === 'release' && event.isPrerelease && watchOptions.topics.length === 0)
    return false
  if (isUnaskedBot(watchOptions, event)) return false

  const isOnDefault = event.type === 'run' && event.on === 'default-branch'
  const filters = filtersOn(topic, watchOptions, watchTarget)
  const on = (field: Field): Filter[] => filters.filter((filter) => filter.field === field)
  const isUnplaced = event.type === 'run' && event.isUnplaced
  const branch = 'branch' in event ? event.branch : undefined
  const isPassed =
    ((isUnplaced && !branch) || passes(on('branch'), [branch ?? '?'])) &&
    passes(on('workflow'), event.type === 'run' ? [event.pipeline] : []) &&
    passes(on('label'), 'labels' in event ? event.labels : []) &&
    (isOnDefault || passes(on('author'), namesOf(event)))
  if (!isPassed) return false
  if (event.type === 'release' && on('tag').length > 0) {
    const tag = tagOf(event)
    return tag ? passes(on('tag'), [tag]) : 'tag-unknown'
  }
  if (on('path').length === 0) return isUnplaced ? 'unplaced' : true
  const paths = await changedPaths()
  if (!paths) return 'files-unlisted'
  if (paths.some((path) => passes(on('path'), [path]))) return true
  return paths.length >= MAX_CHANGED_FILES && 'files-cut'
}

/** One that was stored without its tag has it in its address. */
function tagOf({ tag, url = '' }: ReleaseEvent): string | undefined {
  return tag ?? percentDecoded(/\/releases\/tag\/([^?#]+)/.exec(url)?.[1] ?? '')
}

/** Whether one of the labels is one that the watch asks for by name. */
export function asksForLabel({ filters }: RepositoryOptions, labels: string[]): boolean {
  return isAskedFor(filters, 'label', labels)
}

/** Whether a watch asks for an issue only if that is a bug report. */
export function isWantedOnlyIfBug(
  watchOptions: RepositoryOptions,
  { labels }: IssueEvent,
): boolean {
  return isBugsOnly(watchOptions) && !asksForLabel(watchOptions, labels)
}

function isWithinReach({ on, isUnplaced }: RunEvent, reach: ReturnType<typeof reachOf>): boolean {
  return (
    on === 'default-branch' ||
    on === 'tag' ||
    isUnplaced ||
    reach === 'any-branch' ||
    (reach === 'and-pulls' && on === 'pull')
  )
}

function isUnaskedBot({ withBots, filters }: RepositoryOptions, event: RepositoryEvent): boolean {
  const isProposal =
    event.type === 'run' ? event.on === 'pull' : ['issue', 'pull'].includes(event.type)
  if (!isProposal || !event.author?.isBot) return false
  return !withBots && !isAskedFor(filters, 'author', namesOf(event))
}

/** People leave the `[bot]` off. */
function namesOf({ author }: RepositoryEvent): string[] {
  return author ? [author.name, author.name.replace(/\[bot\]$/, '')] : []
}

function isAskedFor(filters: Filter[], field: Field, values: string[]): boolean {
  return filters.some((one) => one.field === field && !one.isNegated && fitsAny(one, values))
}

/** Of one field's filters, some plain one must fit, if there are any, and no negated one. */
function passes(filters: Filter[], values: string[]): boolean {
  const plain = filters.filter(({ isNegated }) => !isNegated)
  if (filters.some((filter) => filter.isNegated && fitsAny(filter, values))) return false
  return plain.length === 0 || plain.some((filter) => fitsAny(filter, values))
}

function fitsAny(filter: Filter, values: string[]): boolean {
  return values.some((value) => fits(filter, value))
}
