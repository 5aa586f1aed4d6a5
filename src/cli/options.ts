import { existsSync } from 'node:fs'
import { type Config, loadEnvironment, readConfig } from '../config/config.ts'
import { UsageError } from '../lib/errors.ts'

export interface SearchOptions {
  library?: string[]
  offline?: boolean
}

/** The settings, with the command line's say on where to search. */
export function settingsFor({ library, offline }: SearchOptions): Config {
  const absent = library?.find((path) => !existsSync(path))
  if (absent !== undefined) throw new UsageError(`--library names ${absent}, which does not exist.`)
  const config = readConfig(loadEnvironment())
  const search = {
    ...config.search,
    library: library?.map((path) => ({ path, channels: undefined })) ?? config.search.library,
    fetch: offline ? { allowsPublic: false, hosts: [] } : config.search.fetch,
    backEnds: offline ? [] : config.search.backEnds,
  }
  return { ...config, search, mcpServers: offline ? [] : config.mcpServers }
}

/** As `settingsFor`, for a command that needs somewhere to search. */
export function configFor(options: SearchOptions, links: string[] = []): Config {
  const config = settingsFor(options)
  const { search, mcpServers } = config
  if (
    mcpServers.length === 0 &&
    search.library.length === 0 &&
    search.backEnds?.length === 0 &&
    (options.offline || links.length === 0)
  ) {
    throw new UsageError('There is nowhere to search. Give --library DIR, or allow outside search.')
  }
  return config
}
