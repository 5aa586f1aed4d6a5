import { type ChildProcess, spawn } from 'node:child_process'
import { once } from 'node:events'
import { readdirSync, readFileSync } from 'node:fs'
import { fileURLToPath } from 'node:url'
import type { Environment } from '../../src/config/settings.ts'
import type { Closers } from '../../src/lib/closers.ts'
import { until } from './measure.ts'
import type { Storage } from './storage.ts'

export const MAIN = fileURLToPath(new URL('../../dist/cli/main.js', import.meta.url))

export interface Usage {
  /** Of all its threads, and so of the embedded database too. */
  cpuMs: number
  heapBytes: number
}

export interface Server {
  port: number
  usage(when?: 'now' | 'collected'): Promise<Usage>
  /** Of the process and all that it has started. A page that they share counts for each. */
  residentBytes(): number
  stop(): Promise<void>
}

/** All that is added to the measured process. It does nothing until it is asked. */
const PROBE = `
  if (process.channel) {
    process.on('message', (when) => {
      if (when === 'collected') gc()
      const { user, system } = process.cpuUsage()
      const { heapUsed } = process.memoryUsage()
      process.send({ cpuMs: (user + system) / 1000, heapBytes: heapUsed })
    })
    process.channel.unref()
  }`
const FLAGS = ['--expose-gc', '--import', `data:text/javascript,${encodeURIComponent(PROBE)}`]
const PATIENCE_MS = 15_000
const KEPT_LOG_CHARACTERS = 4000

/** The built `riset serve`, with these settings and none of this machine's. */
export async function startServer(env: Environment & Storage, closers: Closers): Promise<Server> {
  const child = spawn(process.execPath, [...FLAGS, MAIN, 'serve'], {
    env,
    cwd: env.RISET_DATA_DIR,
    stdio: ['ignore', 'ignore', 'pipe', 'ipc'],
  })
  const stop = (): Promise<void> => end(child)
  closers.add(stop)
  return {
    port: await portOf(child),
    async usage(when = 'now') {
      child.send(when)
      const [usage] = await once(child, 'message', { signal: AbortSignal.timeout(PATIENCE_MS) })
      return usage
    },
    residentBytes: () => residentBytesOfTree(child.pid),
    stop,
  }
}

function residentBytesOfTree(root: number | undefined): number {
  const processes = readdirSync('/proc').flatMap(statusOf)
  const sumFrom = (id: number | undefined): number =>
    processes.reduce(
      (sum, { pid, parent, bytes }) =>
        sum + (pid === id ? bytes : parent === id ? sumFrom(pid) : 0),
      0,
    )
  return sumFrom(root)
}

/** Nothing for an entry of /proc that is no process, or one that has just ended. */
function statusOf(entry: string): { pid: number; parent: number; bytes: number }[] {
  if (!/^\d+$/.test(entry)) return []
  try {
    const status = readFileSync(`/proc/${entry}/status`, 'utf8')
    const field = (name: string): number =>
      Number(new RegExp(`^${name}:\\s+(\\d+)`, 'm').exec(status)?.[1] ?? 0)
    return [{ pid: Number(entry), parent: field('PPid'), bytes: field('VmRSS') * 1024 }]
  } catch {
    return []
  }
}

async function portOf(child: ChildProcess): Promise<number> {
  let log = ''
  child.stderr?.setEncoding('utf8').on('data', (text: string) => {
    log = (log + text).slice(-KEPT_LOG_CHARACTERS)
  })
  const port = (): number => Number(/"port":(\d+).*"ready"/.exec(log)?.[1])
  await until('the server to start', () => port() > 0 || hasEnded(child))
  if (hasEnded(child)) throw new Error(`The server did not start: ${log}`)
  return port()
}

function hasEnded({ exitCode, signalCode }: ChildProcess): boolean {
  return exitCode !== null || signalCode !== null
}

async function end(child: ChildProcess): Promise<void> {
  if (hasEnded(child)) return
  const timer = setTimeout(() => child.kill('SIGKILL'), PATIENCE_MS)
  child.kill('SIGTERM')
  await once(child, 'exit').finally(() => clearTimeout(timer))
}

export async function cpuMsOf(server: Server, work: () => Promise<unknown>): Promise<number> {
  const before = await server.usage()
  await work()
  return (await server.usage()).cpuMs - before.cpuMs
}
