import { onTestFinished } from 'vitest'
import { readMcpServers } from '../../src/config/mcp.ts'
import { openMcpServers } from '../../src/connectors/mcp/connector.ts'
import { openPlugins } from '../../src/connectors/registry.ts'
import { readContent } from '../../src/documents/readers/read.ts'
import { ANYWHERE } from '../../src/report/scope.ts'
import { searchAll } from '../../src/research/search.ts'
import { mcpConfigFile } from './mcp-server.ts'

/** Riset's client of these `mcpServers` for one test, as a run sees it, with a parser in this thread. */
export function connectTo(mcpServers, { environment, limits } = {}) {
  const logged = []
  const log = { warn: (line) => logged.push(line) }
  const servers = readMcpServers({ ...environment, RISET_MCP_CONFIG: mcpConfigFile(mcpServers) })
  const mcp = openMcpServers(servers, { parser: { parse: readContent }, log, limits })
  onTestFinished(mcp.close)
  const services = { library: {}, mcp: mcp.connectors }
  const { connectors, toolsOf } = openPlugins({ connectors: [], tools: [] }, services, log)
  const { signal } = new AbortController()
  const query = { text: '', language: 'en', limit: 12, scope: ANYWHERE, signal }
  const tools = () => toolsOf(connectors[0], signal)
  return {
    logged,
    tools,
    close: mcp.close,
    search: (text) => searchAll(connectors, { ...query, text }),
    read: (key) => connectors[0].read(key, query),
    async call(name, input = {}) {
      const tool = (await tools()).find((one) => one.name.endsWith(`__${name}`))
      return searchAll([tool], query, tool.input.parse(input))
    },
  }
}

export const textsIn = ({ excerpts }) => excerpts.map(({ text }) => text).join('\n')
