import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { toNodeHandler } from '@modelcontextprotocol/node'
import { createMcpHandler, McpServer } from '@modelcontextprotocol/server'
import { z } from 'zod'
import { newFolder } from './folders.ts'
import { startLoopbackServer } from './loopback-server.ts'

export const textResult = (value) => ({
  content: [{ type: 'text', text: typeof value === 'string' ? value : JSON.stringify(value) }],
})

/** Writes a file for RISET_MCP_CONFIG, and returns its path. */
export function mcpConfigFile(mcpServers) {
  const file = join(newFolder(), 'mcp.json')
  writeFileSync(file, JSON.stringify({ mcpServers }))
  return file
}

/**
 * The official MCP server on loopback, with `search` and `fetch` over `documents`, each
 * `{ id, title, text, url?, metadata? }`. `tools` adds or replaces some: `{ name: { input, run, description?, annotations? } }`.
 * With a `token`, any other gets 401. Setting `status` makes it answer every request with that.
 */
export async function startMcpServer({ documents = [], tools = {}, token } = {}) {
  const has = (query) => (one) =>
    (query.toLowerCase().match(/\p{L}{4,}/gu) ?? []).some((word) =>
      `${one.title} ${one.text}`.toLowerCase().includes(word),
    )
  const all = {
    search: {
      input: z.object({ query: z.string() }),
      run: ({ query }) =>
        textResult({
          results: documents.filter(has(query)).map(({ id, title, url }) => ({ id, title, url })),
        }),
    },
    fetch: {
      input: z.object({ id: z.string() }),
      run({ id }) {
        const found = documents.find((one) => one.id === id)
        return found ? textResult(found) : { ...textResult(`No document ${id}`), isError: true }
      },
    },
    ...tools,
  }
  const state = { calls: [], requests: 0, status: undefined }
  const handle = toNodeHandler(
    createMcpHandler(() => {
      const server = new McpServer({ name: 'wiki', version: '1.0.0' })
      for (const [name, { input = z.object({}), description, annotations, run }] of Object.entries(
        all,
      )) {
        server.registerTool(
          name,
          { description, annotations, inputSchema: input },
          (given, context) => {
            state.calls.push([name, given])
            return run(given, context)
          },
        )
      }
      return server
    }),
  )
  const { url, close } = await startLoopbackServer((request, response, body) => {
    state.requests += 1
    const isRefused = token && request.headers.authorization !== `Bearer ${token}`
    if (isRefused || state.status) return response.writeHead(state.status ?? 401).end()
    return handle(request, response, body ? JSON.parse(body) : undefined)
  })
  return Object.assign(state, { url: `${url}/mcp`, close })
}
