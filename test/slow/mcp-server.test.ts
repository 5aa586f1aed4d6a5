import { existsSync } from 'node:fs'
import { basename, join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { Client } from '@modelcontextprotocol/client'
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio'
import { expect, onTestFinished, test } from 'vitest'
import { startCli } from '../support/cli.ts'
import { callsOf } from '../support/mcp-calls.ts'
import { mcpConfigFile, startMcpServer } from '../support/mcp-server.ts'
import { hold, wellBehaved } from '../support/scripts.ts'
import { newEmbeddedStorage, newFolder } from '../support/storage.ts'
import { COMMAND_FLAGS } from '../support/v8-flags.ts'
import { SAMPLE_LIBRARY, TOPIC, until, useWorkspace } from '../support/workspace.ts'

const MAIN = fileURLToPath(new URL('../../dist/cli/main.js', import.meta.url))
const topic = `cepat: ${TOPIC}`

const riset = useWorkspace({
  transport: 'socket',
  isOnDisk: true,
  settings: { RISET_MCP_TOKEN: 'a-token' },
})

async function connect(settings) {
  const client = new Client({ name: 'test', version: '1' })
  const faults = []
  client.onerror = (error) => faults.push(error)
  await client.connect(
    new StdioClientTransport({
      command: process.execPath,
      args: [...COMMAND_FLAGS, MAIN, 'mcp'],
      env: { ...riset.env, ...settings },
      cwd: newFolder(),
    }),
  )
  onTestFinished(async () => {
    await client.close()
    expect(faults).toEqual([])
  })
  return callsOf(client)
}

test('with Slack on a socket, POST /mcp is served too', async () => {
  const { status } = await fetch(`http://127.0.0.1:${riset.port}/mcp`, { method: 'POST' })

  expect(status).toBe(401)
})

test('beside riset serve, the operator gets limited folders, MCP connectors and a whole report', async () => {
  const board = newFolder({ 'plan.md': 'Project Kestrel buys the mill.' })
  const wiki = await startMcpServer()
  onTestFinished(wiki.close)
  const { call, ended } = await connect({
    RISET_MCP_CONFIG: mcpConfigFile({ wiki: { url: wiki.url } }),
    RISET_LIBRARY: `${SAMPLE_LIBRARY},${board}=CBOARD`,
  })
  const { results } = await call('search', { query: 'Kestrel' })
  const { id } = await call('research', { topic })

  expect(results).toMatchObject([{ id: `${basename(board)}/plan.md` }])
  expect((await call('fetch', { id: results[0].id })).text).toBe('Project Kestrel buys the mill.')
  expect(await ended(id)).toMatchObject({ state: 'done', report: { mode: 'written' } })
  expect(wiki.calls.map(([name]) => name)).toContain('search')
  expect(riset.slack.calls).toEqual([])
})

test('a later process has a finished report, and says that an unfinished one was interrupted', async () => {
  const storage = newEmbeddedStorage()
  const first = await connect(storage)
  const finished = await first.call('research', { topic })
  const report = await first.ended(finished.id)
  const writer = hold(wellBehaved().penulis)
  riset.model.play({ penulis: writer.behaviour })
  const { id } = await first.call('research', { topic })
  await writer.reached
  await first.client.close()
  const { call } = await connect(storage)

  expect(await call('status', { id: finished.id })).toEqual(report)
  expect(await call('status', { id })).toMatchObject({ state: 'interrupted' })
})

test('it lists its tools with no database, prints only the protocol, and ends with its input', async () => {
  const data = newFolder()
  const settings = { RISET_DATA_DIR: data, RISET_LOG_LEVEL: 'debug' }
  const library = newFolder({ 'broken.pdf': '%PDF-1.4 and no more' })
  const { child, output, ended } = startCli(['mcp', '--offline', '--library', library], settings)
  const clientInfo = { name: 'test', version: '1' }
  const params = { protocolVersion: '2025-06-18', capabilities: {}, clientInfo }
  const send = (message) => child.stdin.write(`${JSON.stringify({ jsonrpc: '2.0', ...message })}\n`)
  send({ id: 1, method: 'initialize', params })
  send({ id: 2, method: 'tools/list' })
  await until(() => output.stdout.includes('"id":2') && output.stderr.includes('broken.pdf'))
  child.stdin.end()
  const { code, stdout } = await ended

  expect(code).toBe(0)
  expect(stdout.trimEnd().split('\n').map(JSON.parse)).toMatchObject([{ id: 1 }, { id: 2 }])
  expect(existsSync(join(data, 'postgres'))).toBe(false)
})
