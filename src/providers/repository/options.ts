import type { WatchOptions } from '../../report/watch.ts'

export const TOPICS = ['ci', 'issues', 'pulls', 'releases', 'security'] as const

export type Topic = (typeof TOPICS)[number]

export const FIELDS = ['branch', 'workflow', 'label', 'author', 'path', 'tag'] as const

export type Field = (typeof FIELDS)[number]

export interface Filter {
  field: Field
  /** As it was typed. */
  pattern: string
  isNegated: boolean
}

/** What a watch asks for. This shape is stored: add fields, and never change one. */
export interface RepositoryOptions extends WatchOptions {
  /** Empty for the default. */
  topics: Topic[]
  /** Whether `issues` stands for bug reports alone. By default it does. */
  onlyBugs?: boolean
  filters: Filter[]
  withBots: boolean
  /** The one issue or pull request that a thread follows. `head` is a pull request's branch. */
  only?: { number: number; head?: string }
}

/** The options of a repository's watch are always made by `parseWatchOptions`. */
export function ownWatchOptions(watchOptions: WatchOptions): RepositoryOptions {
  return watchOptions as RepositoryOptions
}

export const DEFAULT_TOPICS: Topic[] = ['ci', 'issues', 'security', 'releases']

export function topicsOf({ topics, only }: RepositoryOptions): Topic[] {
  if (only) return ['ci', 'issues', 'pulls']
  return topics.length > 0 ? topics : DEFAULT_TOPICS
}

/** Stored options, in the words that would ask for them again. */
export function optionsText({
  topics,
  onlyBugs,
  filters,
  withBots,
  instruction,
}: RepositoryOptions): string {
  const names = topics.map((topic) => (topic === 'issues' && onlyBugs ? 'bugs' : topic))
  const rest = [withBots && 'bots', instruction && `"${instruction}"`]
  return [...names, ...filters.map(filterText), ...rest].filter(Boolean).join(' ')
}

function filterText({ field, pattern, isNegated }: Filter): string {
  return `${isNegated ? '-' : ''}${field}:${/[\s,]|^!/.test(pattern) ? `"${pattern}"` : pattern}`
}
