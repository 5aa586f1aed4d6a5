import type { McpServerConfig } from '../../config/mcp.ts'
import { openConnection, ServerDown } from '../../connectors/mcp/connection.ts'
import { inputOf } from '../../connectors/mcp/schema.ts'
import { searchToolsOf } from '../../connectors/mcp/search.ts'
import { checkServerNames } from '../../connectors/registry.ts'
import type { Log } from '../../lib/log.ts'
import { clip } from '../../lib/text.ts'
import { type Check, failed, ok, type Result } from './check.ts'

const MAX_LIST_CHARACTERS = 1500
/** Within the check's own time, so that the server's stderr can still be shown. */
const LIMITS = { startMs: 50_000, waitForStartMs: 55_000 }

export function mcpChecks(servers: McpServerConfig[], log: Log): Check[] {
  return servers.map((server) => ({
    name: `MCP, ${server.id}`,
    remedy: remedyFor(server),
    patience: 3,
    run: (signal) => judgeServer(server, log, signal),
  }))
}

function remedyFor({ transport }: McpServerConfig): string {
  return transport.type === 'stdio'
    ? 'Check its "command", "args" and "cwd". It gets no variables but those in its "env"'
    : 'See that its "url" is right and can be reached'
}

/** It lists the tools, and calls none. */
async function judgeServer(
  server: McpServerConfig,
  log: Log,
  signal: AbortSignal,
): Promise<Result> {
  checkServerNames([server])
  const connection = openConnection(server, { log, limits: LIMITS })
  try {
    const tools = await connection.tools(signal)
    const names = tools.map(({ name }) => name)
    const missing = server.tools.filter((name) => !names.includes(name))
    if (missing.length > 0) {
      const has = clip(names.join(', '), MAX_LIST_CHARACTERS) || 'none'
      const detail = `it has no tool named ${missing.join(' or ')}. It has: ${has}`
      return failed(detail, 'List in its "tools" those that Riset may call, and that only read')
    }
    const unfit = tools.find((one) => server.tools.includes(one.name) && !inputOf(one.inputSchema))
    if (unfit) {
      const detail = `the arguments of ${unfit.name} are too many, or have names that models refuse`
      return failed(detail, 'Take it out of "tools"')
    }
    const use = searchToolsOf(server.tools, tools) ? 'in every search' : 'for researchers'
    const where = ['the terminal', ...server.channels].join(', ').replace('*', 'all channels')
    return ok(`allows ${server.tools.join(', ')} (${use}); serves ${where}`)
  } catch (error) {
    if (!(error instanceof ServerDown)) throw error
    const isKey = error.outage === 'bad-key'
    return failed(error.message, isKey ? 'Check the token in its "headers"' : remedyFor(server))
  } finally {
    await connection.close()
  }
}
