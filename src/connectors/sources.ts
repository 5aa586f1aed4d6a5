import type { SearchConfig } from '../config/config.ts'
import { createParser, type Parser } from '../documents/parser.ts'
import { createSql, type Sql } from '../documents/sql/sql.ts'
import type { Log } from '../lib/log.ts'
import { ANYWHERE } from '../report/scope.ts'
import type { Connector, OpenTool, Sources } from '../research/connector.ts'
import { type Search, type SearchResult, searchAll } from '../research/search.ts'
import { libraryConnector } from './library/connector.ts'
import { type Library, openLibrary } from './library/library.ts'
import { openStatistics } from './statistics/tool.ts'
import { webConnector } from './web/connector.ts'
import { type Outside, openOutside } from './web/web.ts'

export type OperatorSearch = Omit<Search, 'scope'> & Partial<Pick<Search, 'scope'>>

/** The library and the web, which one process opens once. */
export interface OpenSources
  extends Pick<Sources, 'isOffline'>,
    Pick<Outside, 'revisit' | 'revisitFile'> {
  library: Library
  web: Outside
  /** Undefined if no publisher of statistics is on. */
  statistics: OpenTool | undefined
  parser: Parser
  sql: Sql
  /** Whether searches wait for the library's scans, as those of a one-off command do. */
  waitsForOcr: boolean
  /** Searches both, and any others, outside any run. */
  search(search: OperatorSearch, others?: Connector<unknown>[]): Promise<SearchResult>
  close(): Promise<void>
}

export async function openSources(
  config: SearchConfig,
  log: Log,
  waitsForOcr = true,
): Promise<OpenSources> {
  const parser = createParser()
  const sql = createSql()
  const web = openOutside(config, parser, log)
  const statistics = openStatistics(config, log)
  const library = await openLibrary(config, parser, log)
  const connectors = [libraryConnector({ library, waitsForOcr }), webConnector({ web, parser })]
  return {
    library,
    web,
    statistics,
    parser,
    sql,
    waitsForOcr,
    revisit: web.revisit,
    revisitFile: web.revisitFile,
    isOffline: (channelId = '') => config.offlineChannels.includes(channelId),
    search: (search, others = []) =>
      searchAll(connectors.toSpliced(1, 0, ...others), { scope: ANYWHERE, ...search }, undefined),
    async close() {
      await Promise.all([library.close(), web.close(), sql.close()])
      await parser.close()
    },
  }
}
