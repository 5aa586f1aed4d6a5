import type { McpServerConfig } from '../../config/mcp.ts'
import { type Document, UnreadableError } from '../../documents/document.ts'
import type { Connector } from '../../research/connector.ts'
import { type ConnectionOptions, openConnection, Refusal, ServerDown } from './connection.ts'
import { causeOf, type Server } from './results.ts'
import { FETCHED, fetchHit, searchNamesIn, searchServer, searchToolsOf } from './search.ts'
import { failureOf, toolOf } from './tools.ts'

export interface McpServers {
  /** One for each server. */
  connectors: Connector<unknown>[]
  close(): Promise<void>
}

/** Nothing is started or connected until a connector is used. */
export function openMcpServers(
  servers: McpServerConfig[],
  { parser, ...options }: ConnectionOptions & Pick<Server, 'parser'>,
): McpServers {
  const connections = servers.map((server) => openConnection(server, options))
  return {
    connectors: connections.map((connection) => connectorOf({ connection, parser }, options.log)),
    async close() {
      await Promise.all(connections.map((connection) => connection.close()))
    },
  }
}

function connectorOf(server: Server, log: ConnectionOptions['log']): Connector<unknown> {
  const { connection } = server
  const { id, tools: allowed, channels } = connection.server
  /** By run, which a query's `originals` stand for: its searches often find the same documents. */
  const fetchedIn = new WeakMap<object, Map<string, Promise<Document>>>()

  async function allowedTools(signal: AbortSignal): ReturnType<typeof connection.tools> {
    const tools = (await connection.tools(signal)).filter(({ name }) => allowed.includes(name))
    if (tools.length === 0) throw new ServerDown('it has none of the allowed tools')
    return tools
  }

  return {
    id,
    // It holds the team's own documents, but what it is asked may leave the machine.
    area: 'library',
    isLocal: false,
    isConcurrent: true,
    places: searchNamesIn(allowed) ? [id] : [],
    allows: (channelId) =>
      channels.some(
        (one) => one === '*' || one === channelId || (one === 'dm' && channelId.startsWith('D')),
      ),

    async search({ text, originals, signal }) {
      const fetched = (originals && fetchedIn.get(originals)) ?? new Map()
      if (originals) fetchedIn.set(originals, fetched)
      try {
        const tools = searchToolsOf(allowed, await allowedTools(signal))
        if (!tools) return { places: [] }
        if (!text.trim()) return {}
        const read = await searchServer(server, tools, text, { fetched, signal })
        const isLost =
          read.documents.length === 0 && read.skipped.some(({ cause }) => cause === 'unreachable')
        return isLost ? { ...read, places: [{ name: id, outage: 'down' }] } : read
      } catch (error) {
        if (error instanceof Refusal)
          log.warn(`MCP server ${id} refused a search: “${error.message}”`)
        return failureOf(id, error)
      }
    },

    async read(key, { signal }) {
      if (!key.startsWith(FETCHED)) return undefined
      try {
        const tools = searchToolsOf(allowed, await allowedTools(signal))
        return tools && (await fetchHit(server, tools, { id: key.slice(FETCHED.length) }, signal))
      } catch (error) {
        throw new UnreadableError(causeOf(error))
      }
    },

    async tools(signal) {
      const tools = await allowedTools(signal)
      const searching = Object.values(searchToolsOf(allowed, tools) ?? {}).map(({ name }) => name)
      return tools
        .filter(({ name }) => !searching.includes(name))
        .flatMap((tool) => {
          const offered = toolOf(server, tool)
          if (!offered) log.warn(`MCP server ${id}: the schema of ${tool.name} cannot be offered`)
          return offered ?? []
        })
    },
  }
}
