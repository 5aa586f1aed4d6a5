import type { RequestListener } from 'node:http'
import { toNodeHandler } from '@modelcontextprotocol/node'
import { createMcpHandler } from '@modelcontextprotocol/server'
import type { OpenSources } from '../../connectors/sources.ts'
import type { Closers } from '../../lib/closers.ts'
import type { Log } from '../../lib/log.ts'
import { guardWithToken } from '../http/guard.ts'
import { answer, type Routes } from '../http/server.ts'
import { HTTP_CALLER } from './caller.ts'
import { createRuns, type RunNeeds } from './runs.ts'
import { serverFactory } from './server.ts'

interface Parts {
  available: RunNeeds & { log: Log; baseUrl(): string | undefined }
  sources: OpenSources
}

const maxRequestBodySize = 1024 * 1024

/** Each request stands alone, with no session, so any replica can take it. */
export function mcpRoutes(token: string, { available, sources }: Parts, closers: Closers): Routes {
  const { log, baseUrl } = available
  const runs = createRuns(HTTP_CALLER, available)
  const factory = serverFactory({ caller: HTTP_CALLER, sources, openRuns: async () => runs, log })
  const onerror = (error: Error): void => log.warn({ err: error }, 'an MCP request was not served')
  const handler = createMcpHandler(factory, { maxRequestBodySize, onerror, logger: log })
  closers.add(() => handler.close())
  const serve = toNodeHandler(handler, { maxRequestBodySize, onerror })

  const served = guardWithToken('RISET_MCP_TOKEN', token, (request, response) => {
    serve(request, response).catch(onerror)
  })
  // Only browsers send an origin. The protocol has it checked, against DNS rebinding.
  const listener: RequestListener = (request, response) => {
    const { origin } = request.headers
    if (origin === undefined || origin === URL.parse(baseUrl() ?? '')?.origin)
      return served(request, response)
    return answer(response, 403, 'Pages of other origins may not call this server.')
  }
  // Older clients try these two, and the SDK answers with the 405 that they expect.
  return { 'POST /mcp': listener, 'GET /mcp': listener, 'DELETE /mcp': listener }
}
