import { ZodObject } from 'zod'
import { badServer } from '../config/mcp.ts'
import { inOrder } from '../documents/parts.ts'
import { messageOf } from '../lib/errors.ts'
import type { Log } from '../lib/log.ts'
import { inTurn } from '../lib/text.ts'
import type { Connector, OpenTool, ResearchTool, Results, Sources } from '../research/connector.ts'
import { guarded } from '../research/guard.ts'
import { TOOL_IDS } from '../research/tools/wrapper.ts'
import type { Watched } from '../research/watched.ts'
import type { OpenSources } from './sources.ts'
import { STATISTICS } from './statistics/tool.ts'
import { BACK_END_NAMES } from './web/back-ends/registry.ts'

type Services = OpenSources & { watched: Watched; mcp?: Connector[] }

export interface ResearchPlugins {
  /** In the order in which they are asked. One of Riset's own may be made from what the process has opened. */
  connectors: (Connector | ((services: Services) => Connector))[]
  tools: ResearchTool[]
}

const ID = /^[a-z][a-z\d_-]{0,39}$/
const RESERVED = [...TOOL_IDS, ...BACK_END_NAMES, STATISTICS, 'channel']
/** For commands that open none of these. */
const BUILT_IN = ['library', 'web', 'given', 'messages', 'repository']

export function openPlugins(plugins: ResearchPlugins, services: Services, log: Log): Sources {
  const { mcp = [] } = services
  const listed = plugins.connectors.map((one) => (typeof one === 'function' ? one(services) : one))
  const ids = [...listed, ...plugins.tools].map(({ id }) => id)
  checkIds(ids)
  checkServerNames(mcp, ids)
  // Before the first that reaches outside, so that their waits overlap.
  const outside = listed.findIndex(({ isLocal }) => !isLocal)
  const connectors = listed.toSpliced(outside < 0 ? listed.length : outside, 0, ...mcp)
  return {
    connectors: connectors.map((connector) => guarded(connector, log)),
    tools: plugins.tools.map((tool) => openTool(tool, log)).concat(services.statistics ?? []),
    async toolsOf(connector, signal, context) {
      try {
        const { id, isPrivate, isLocal, isScreened, area, allows, isBuiltIn } = connector
        const rules = { id, isPrivate, isLocal, isScreened, area, allows }
        const tools = (await connector.tools?.(signal, context)) ?? []
        return tools.map((tool) => ({
          ...openTool({ ...tool, ...rules }, log, isBuiltIn),
          name: tool.name,
          maxPassages: tool.maxPassages,
          mayWrite: tool.mayWrite,
        }))
      } catch (error) {
        signal.throwIfAborted()
        log.warn(`${connector.id} offers no tools: ${messageOf(error)}`)
        return undefined
      }
    },
    sql: services.sql,
    isOffline: services.isOffline,
    isAbsent: services.library.isAbsent,
  }
}

/** The names that a specialist's `sources` may have. */
export function placesOf(
  { connectors, tools }: ResearchPlugins,
  servers: { id: string }[] = [],
): string[] {
  const added = connectors.flatMap((one) =>
    typeof one === 'function' || one.isBuiltIn ? [] : (one.places ?? one.id),
  )
  const names = [
    'library',
    ...BACK_END_NAMES,
    STATISTICS,
    ...added,
    ...[...tools, ...servers].map(({ id }) => id),
  ]
  return names.map((name) => name.toLowerCase())
}

/** A server's name is its id, and the operator chose it. */
export function checkServerNames(servers: { id: string }[], others: string[] = []): void {
  const taken = [...RESERVED, ...BUILT_IN, ...others]
  const clash = servers.find(({ id }) => taken.includes(id))
  if (clash)
    throw badServer(clash.id, 'has a name that Riset uses itself', `Call it ${clash.id}-mcp`)
}

/** Privacy and stored sources go by them. */
function checkIds(ids: string[]): void {
  const taken = new Set(RESERVED)
  for (const id of ids) {
    if (typeof id !== 'string' || !ID.test(id)) {
      throw new Error(`The plug-in id “${id}” must be up to 40 small letters, digits, - and _`)
    }
    if (taken.has(id)) throw new Error(`The plug-in id “${id}” is taken`)
    taken.add(id)
  }
}

function openTool(tool: ResearchTool, log: Log, isBuiltIn?: boolean): OpenTool {
  const { id, description, input, isPrivate, isLocal, isScreened, area } = tool
  if (!(input instanceof ZodObject))
    throw new Error(`The input of the tool ${id} must be a z.object`)
  const connector: Connector<unknown> = {
    id,
    isPrivate,
    isLocal,
    isScreened,
    isBuiltIn,
    area,
    allows: tool.allows?.bind(tool),
    read: async (location, { language, scope, channelId, signal }) =>
      tool.read?.(location, { language, scope, channelId, signal }),
    async search({ language, scope, channelId, signal }, given) {
      const results = await tool.execute(given, { language, scope, channelId, signal })
      return Array.isArray(results) ? { excerpts: results } : results
    },
  }
  const safe = guarded(connector, log)
  const search: OpenTool['search'] = async (query, given) =>
    inReadingOrder(await safe.search(query, given))
  return { ...safe, search, name: id, description, input }
}

/** A tool's input is no query to rank its documents by. */
async function inReadingOrder({ indexes: _indexes, ...results }: Results): Promise<Results> {
  const { documents = [], excerpts = [] } = results
  const passages = inTurn(await Promise.all(documents.map(inOrder)))
  return { ...results, excerpts: [...excerpts, ...passages.map(({ excerpt }) => excerpt)] }
}
