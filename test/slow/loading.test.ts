import { spawnSync } from 'node:child_process'
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { research, TOPIC } from '../../bench/load/workspace.ts'
import { runCli, startServe } from '../support/cli.ts'
import { newFolder } from '../support/folders.ts'
import { startStandIns } from '../support/stand-ins.ts'
import { newStorage } from '../support/storage.ts'

/** Packages and folders that a plain report has no use for. */
const HEAVY = {
  exports:
    /\/(docx|pdfmake|pptxgenjs|hucre|fontkit|papaparse|piscina)\/|export\/(pages|slides|workbook)\//,
  charts: /\/(vega|vega-lite|@resvg)\//,
  OCR: /\/(tesseract\.js-core|@hyzyla)\/|ocr\/read-page/,
  readers: /\/(unpdf|mammoth|linkedom|@mozilla|@e965|postal-mime|feedsmith|jschardet)\//,
  SQL: /\/@duckdb\//,
  MCP: /\/@modelcontextprotocol\//,
  tracing: /\/@opentelemetry\/(?!api\/)|\/@mastra\/observability\//,
  'a GitHub App': /\/@octokit\/auth-app\//,
  'emoji and cron': /\/(node-emoji|cronstrue)\//,
  'all of eld’s languages': /\/eld\/src\/ngrams\//,
  'Postgres, which has its own thread': /\/@electric-sql\//,
}

/** The debugger names every script that the main thread holds, however it was loaded. */
const LIST_AT_EXIT = `if (require('worker_threads').isMainThread) process.on('exit', () => {
  const session = new (require('inspector').Session)()
  const urls = []
  session.connect()
  session.on('Debugger.scriptParsed', ({ params }) => urls.push(params.url))
  session.post('Debugger.enable')
  require('fs').writeFileSync(__dirname + '/loaded', urls.join('\\n'))
})`

async function setUp() {
  const folder = newFolder({ 'list.cjs': LIST_AT_EXIT })
  const standIns = await startStandIns({ add: (close) => onTestFinished(() => close()) })
  const NODE_OPTIONS = `--require "${join(folder, 'list.cjs')}"`
  function loadedOf(parts) {
    const urls = readFileSync(join(folder, 'loaded'), 'utf8')
    return Object.keys(parts).filter((name) => parts[name].test(urls))
  }
  return { ...standIns, env: { ...standIns.env, ...(await newStorage()), NODE_OPTIONS }, loadedOf }
}

const NEEDED = { agents: /\/@mastra\/core\// }
const SLACK = { Bolt: /\/@slack\/bolt\// }

test('riset ask loads nothing heavy that its report does not need', async () => {
  const { env, loadedOf } = await setUp()

  expect(await runCli(['ask', '--offline', TOPIC], env)).toMatchObject({ code: 0 })
  expect(loadedOf({ ...NEEDED, ...SLACK, ...HEAVY })).toEqual(['agents'])
})

test('riset serve loads nothing heavy to start and to post a report', async () => {
  const { env, door, slack, loadedOf } = await setUp()
  const { child, port, ended } = await startServe(env)
  const sender = { team_id: 'T1', user_id: 'UYOU', trigger_id: '1', command: '/riset' }
  const command = ({ id }, text) =>
    door.send(port, 'slash_commands', { ...sender, channel_id: id, text })

  await research({ command }, slack.addChannel(), TOPIC)
  child.kill('SIGTERM')
  await ended
  expect(loadedOf({ ...NEEDED, ...SLACK, ...HEAVY })).toEqual(['agents', 'Bolt'])
})

test('a server’s young generation stays within Node 20’s 16 MiB a half, however much survives', () => {
  const heap = new URL('../../dist/cli/heap.js', import.meta.url)
  const script = `(await import('${heap}')).limitHeapGrowth()
    const kept = Array.from({ length: 2000 }, () => new Array(8192).fill(0))
    const young = (await import('node:v8')).getHeapSpaceStatistics().find((one) => one.space_name === 'new_space')
    console.log(young.space_size / 2 ** 21)`
  const { stdout, stderr } = spawnSync(process.execPath, ['--input-type=module', '-e', script], {
    env: {},
    encoding: 'utf8',
  })

  expect(stderr).toBe('')
  expect(Math.round(Number.parseFloat(stdout))).toBeLessThanOrEqual(16)
})
