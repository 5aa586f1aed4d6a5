import { spawn } from 'node:child_process'
import { randomUUID } from 'node:crypto'
import { once } from 'node:events'
import { join } from 'node:path'
import { Readable } from 'node:stream'
import { fileURLToPath } from 'node:url'
import { format } from 'node:util'
import { onTestFinished, vi } from 'vitest'
import { newFolder } from './folders.ts'
import { moveToDisk } from './kept-postgres.ts'
import { COMMAND_FLAGS } from './v8-flags.ts'
import { until } from './workspace.ts'

const MAIN = fileURLToPath(new URL('../../dist/cli/main.js', import.meta.url))

const STOP_SIGNALS = ['SIGINT', 'SIGTERM']

/** These settings and no others. Outside search is off unless set. */
function environmentWith(settings) {
  if (settings.RISET_DATA_DIR) moveToDisk(join(settings.RISET_DATA_DIR, 'postgres'))
  return { RISET_SEARCH: 'none', RISET_FETCH: '127.0.0.1', ...settings }
}

/** Starts the built command in a process of its own. */
export function startCli(args, settings = {}, cwd = newFolder()) {
  const env = environmentWith(settings)
  const child = spawn(process.execPath, [...COMMAND_FLAGS, MAIN, ...args], { env, cwd })
  const output = { stdout: '', stderr: '' }
  for (const name of ['stdout', 'stderr']) {
    child[name].setEncoding('utf8').on('data', (text) => {
      output[name] += text
    })
  }
  onTestFinished(() => void child.kill('SIGKILL'))
  return { child, output, ended: once(child, 'close').then(([code]) => ({ code, ...output })) }
}

export const runCli = (...given) => startCli(...given).ended

/**
 * Like `runCli`, but in this process, which has loaded what a new one would take seconds to. It
 * borrows the process's environment, folder and console, so only one can run at a time.
 */
export async function callCli(args, settings = {}, { cwd = newFolder(), input = '' } = {}) {
  const { argv, exitCode } = process
  const [folder, env] = [process.cwd(), { ...process.env }]
  const listeners = STOP_SIGNALS.flatMap((name) => process.listeners(name))
  const output = { stdout: '', stderr: '' }
  const printTo =
    (name) =>
    (...values) => {
      output[name] += `${format(...values)}\n`
    }
  const spies = [
    vi.spyOn(console, 'log').mockImplementation(printTo('stdout')),
    vi.spyOn(console, 'error').mockImplementation(printTo('stderr')),
    vi.spyOn(process, 'stdin', 'get').mockReturnValue(Readable.from(Buffer.from(input))),
    ...['stdout', 'stderr'].map((name) =>
      vi.spyOn(process[name], 'write').mockImplementation((text) => {
        output[name] += text
        return true
      }),
    ),
  ]
  try {
    replaceEnvironment(environmentWith(settings))
    process.chdir(cwd)
    Object.assign(process, { argv: [process.execPath, MAIN, ...args], exitCode: 0 })
    // A module runs only once under each address.
    const main = `../../src/cli/main.ts?run=${randomUUID()}`
    await import(main)
    return { code: process.exitCode, ...output }
  } finally {
    Object.assign(process, { argv, exitCode })
    process.chdir(folder)
    replaceEnvironment(env)
    for (const spy of spies) spy.mockRestore()
    // A command leaves these behind, and vitest could no longer stop this process.
    for (const name of STOP_SIGNALS) {
      const added = process.listeners(name).filter((one) => !listeners.includes(one))
      for (const listener of added) process.off(name, listener)
    }
  }
}

function replaceEnvironment(env) {
  for (const name of Object.keys(process.env)) delete process.env[name]
  Object.assign(process.env, env)
}

/** Starts `riset serve`, and waits until it is ready. */
export async function startServe(settings) {
  const started = startCli(['serve'], settings)
  const ready = await until(() => /"port":(\d+).*"ready"/.exec(started.output.stderr))
  return { ...started, port: Number(ready[1]) }
}
