import { spawn, spawnSync } from 'node:child_process'
import { once } from 'node:events'
import { existsSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { expect, onTestFinished, test, vi } from 'vitest'
import { carryOut } from '../../src/cli/doctor/check.ts'
import { mcpChecks } from '../../src/cli/doctor/mcp.ts'
import { readConfig } from '../../src/config/config.ts'
import { createLog } from '../../src/lib/log.ts'
import { callCli, runCli } from '../support/cli.ts'
import { connectTo, textsIn } from '../support/mcp-client.ts'
import { mcpConfigFile, startMcpServer } from '../support/mcp-server.ts'
import { newFolder } from '../support/storage.ts'
import { until } from '../support/workspace.ts'

// The client against servers that others wrote, in processes of their own.

const TOKEN = 'plain-words-for-a-token'
const SECRET = { KEY: `\${TOKEN}` }
const command = process.execPath
const pathOf = (path) => fileURLToPath(new URL(path, import.meta.url))
const mainOf = (name) => pathOf(`../../node_modules/@modelcontextprotocol/${name}/dist/index.js`)
const EVERYTHING = mainOf('server-everything')
const FILESYSTEM = mainOf('server-filesystem')

function isRunning(pid) {
  try {
    return process.kill(pid, 0)
  } catch {
    return false
  }
}

test('the filesystem server gives tables, no garbage and no errors, and is restarted and ended', async () => {
  const folder = newFolder()
  const [csv, pdf, pidFile, preload] = ['stock.csv', 'a.pdf', 'pid', 'pid.cjs'].map((name) =>
    join(folder, name),
  )
  writeFileSync(csv, 'city,tonnes\nPalu,12\nPoso,30\n')
  writeFileSync(pdf, Buffer.from('%PDF-1.7\n\xe2\xe3\xcf\xd3\nstream', 'latin1'))
  writeFileSync(
    preload,
    `require('fs').writeFileSync(${JSON.stringify(pidFile)}, '' + process.pid)`,
  )
  const pid = () => Number(readFileSync(pidFile, 'utf8'))
  const args = ['--require', preload, FILESYSTEM, folder]
  const client = connectTo({ files: { command, args, tools: ['read_text_file'] } })
  const read = (path) => client.call('read_text_file', { path })

  expect((await client.tools()).map(({ name }) => name)).toEqual(['files__read_text_file'])
  expect((await read(csv)).excerpts[0].table.rows).toHaveLength(2)
  expect(await read(pdf)).toMatchObject({ excerpts: [], skipped: [{ cause: 'unsupported' }] })
  expect(await read(join(folder, 'absent'))).toMatchObject({
    excerpts: [],
    refusal: expect.stringContaining('ENOENT'),
  })

  const first = pid()
  process.kill(first, 'SIGKILL')
  await until(() => !isRunning(first))
  await until(async () => (await read(csv)).excerpts.length === 1)
  expect(pid()).not.toBe(first)
  await client.close()
  expect(isRunning(pid())).toBe(false)
})

/** A server behind a shell, which ignores both the end of its input and SIGTERM. */
function stubborn() {
  const folder = newFolder()
  const [pidFile, preload] = ['pid', 'stay.cjs'].map((name) => join(folder, name))
  writeFileSync(
    preload,
    `require('fs').writeFileSync(${JSON.stringify(pidFile)}, '' + process.pid)
    process.on('SIGTERM', () => {})
    setTimeout(() => process.exit(), 90_000)`,
  )
  const args = ['-c', '"$@"; true', 'sh', command, '--require', preload, FILESYSTEM, folder]
  const pid = () => existsSync(pidFile) && Number(readFileSync(pidFile, 'utf8'))
  // An orphan stays a zombie where nothing reaps it.
  const hasEnded = () =>
    !isRunning(pid()) || /\) Z /.test(spawnSync('cat', [`/proc/${pid()}/stat`]).stdout.toString())
  return { server: { command: 'sh', args, tools: ['read_text_file'] }, pid, hasEnded }
}

test('a server behind a wrapper is ended with it', async () => {
  const { server, hasEnded } = stubborn()
  const client = connectTo({ files: server })

  expect(await client.tools()).toHaveLength(1)
  expect(hasEnded()).toBe(false)
  await client.close()
  await until(hasEnded)
})

test('a signal that ends Riset ends its servers', async () => {
  const { server, pid, hasEnded } = stubborn()
  const script = `const { ProgramTransport } = await import(process.argv[1])
    await new ProgramTransport(${JSON.stringify(server)}).start()`
  const program = pathOf('../../dist/connectors/mcp/program.js')
  const riset = spawn(command, ['--input-type=module', '-e', script, program])
  await until(pid)
  riset.kill('SIGINT')

  expect(await once(riset, 'exit')).toEqual([null, 'SIGINT'])
  await until(hasEnded)
})

test('a program that speaks only the newer protocol is used', async () => {
  const script = `import { McpServer } from '@modelcontextprotocol/server'
    import { serveStdio } from '@modelcontextprotocol/server/stdio'
    serveStdio(() => {
      const server = new McpServer({ name: 'new', version: '1' })
      server.registerTool('get', {}, () => ({ content: [{ type: 'text', text: 'Cocoa' }] }))
      return server
    }, { legacy: 'reject' })`
  const args = ['--input-type=module', '-e', script]
  const client = connectTo({ wiki: { command, args, cwd: pathOf('.'), tools: ['get'] } })

  expect(textsIn(await client.call('get'))).toBe('Cocoa')
})

test('a child has only its own variables, and its resources are read', async () => {
  vi.stubEnv('SLACK_BOT_TOKEN', 'xoxb-of-riset')
  const tools = ['get-env', 'get-resource-links', 'get-resource-reference', 'get-tiny-image']
  const demo = { command, args: [EVERYTHING, 'stdio'], env: SECRET, tools }
  const client = connectTo({ demo }, { environment: { TOKEN } })

  const variables = textsIn(await client.call('get-env'))
  expect(variables).toContain('KEY: [masked]')
  expect(variables).not.toContain('SLACK_BOT_TOKEN')
  const linked = await client.call('get-resource-links', { count: 2 })
  expect(textsIn(linked)).toMatch(/Resource 1: This is a base64 blob/)
  expect(textsIn(linked)).toMatch(/Resource 2: This is a plaintext resource/)
  expect(textsIn(await client.call('get-resource-reference'))).toContain('plaintext resource')
  expect((await client.call('get-tiny-image')).skipped).toMatchObject([{ cause: 'unsupported' }])
})

test('over HTTP, tools are called, and a server that dies ends its call', async () => {
  const preload = pathOf('../support/listen-on-loopback.cjs')
  const child = spawn(command, ['--require', preload, EVERYTHING, 'streamableHttp'], { env: {} })
  onTestFinished(() => void child.kill('SIGKILL'))
  let output = ''
  child.stdout.on('data', (text) => {
    output += text
  })
  const [, port] = await until(() => /port (\d+)/.exec(output))
  const tools = ['get-sum', 'get-structured-content', 'trigger-long-running-operation']
  const demo = { type: 'http', url: `http://127.0.0.1:${port}/mcp`, tools }
  const client = connectTo({ demo }, { limits: { callMs: 600_000 } })

  expect(textsIn(await client.call('get-sum', { a: 2, b: 3 }))).toContain('is 5')
  const weather = await client.call('get-structured-content', { location: 'Chicago' })
  expect(textsIn(weather).match(/humidity: \d+/g)).toHaveLength(1)

  const slow = client.call('trigger-long-running-operation', { duration: 600, steps: 1 })
  await client.call('get-sum', { a: 1, b: 1 })
  child.kill('SIGKILL')
  await once(child, 'exit')
  expect((await slow).places).toEqual([{ name: 'demo', outage: 'down' }])
})

test('the doctor lists allowed tools, and names a missing one and a failed start', async () => {
  const files = { command, args: [FILESYSTEM, newFolder()] }
  const failing = `console.error('Refused ' + process.env.KEY); process.exit(1)`
  const RISET_MCP_CONFIG = mcpConfigFile({
    good: { ...files, tools: ['read_text_file'], channels: ['C0123'] },
    usual: files,
    broken: { command, args: ['-e', failing], env: SECRET },
    absent: { command: join(newFolder(), 'absent') },
  })
  const checks = mcpChecks(
    readConfig({ RISET_MCP_CONFIG, TOKEN, RISET_DATA_DIR: newFolder() }),
    createLog('silent'),
  )
  const results = await Promise.all(checks.map((check) => carryOut(check, 20_000)))

  expect(results.map(({ state, detail }) => `${state} ${detail}`)).toEqual([
    'ok allows read_text_file (for researchers); serves the terminal, C0123',
    expect.stringMatching(
      /^failed it has no tool named search or fetch\. It has: .*read_text_file/,
    ),
    expect.stringMatching(/^failed .*Its stderr ends: Refused \[masked\]$/),
    expect.stringMatching(/^failed .*ENOENT/),
  ])
})

test('riset search, and riset ask with no model, use a server unless they are offline', async () => {
  const text = 'Kestrel ships 420 tonnes of cocoa.'
  const wiki = await startMcpServer({ documents: [{ id: 'plan', title: 'Plan', text }] })
  onTestFinished(wiki.close)
  const settings = { RISET_MCP_CONFIG: mcpConfigFile({ wiki: { url: wiki.url } }) }

  await callCli(['search', '--offline', '--library', newFolder(), 'cocoa'], settings)
  expect(wiki.requests).toBe(0)
  const { stdout, code } = await runCli(['search', '--json', 'cocoa'], settings)
  expect([code, JSON.parse(stdout).hits]).toMatchObject([0, [{ location: 'wiki/plan', text }]])
  expect((await callCli(['ask', 'Kestrel cocoa tonnes'], settings)).stdout).toContain(text)
})
