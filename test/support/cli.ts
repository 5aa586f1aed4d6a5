import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { onTestFinished } from 'vitest'
import { moveToDisk } from './kept-postgres.ts'
import { newFolder } from './storage.ts'
import { COMMAND_FLAGS } from './v8-flags.ts'
import { until } from './workspace.ts'

const MAIN = fileURLToPath(new URL('../../dist/cli/main.js', import.meta.url))

/** Starts the built command with these settings and no others. Outside search is off unless set. */
export function startCli(args, settings = {}, cwd = newFolder()) {
  const env = { RISET_SEARCH: 'none', RISET_FETCH: '127.0.0.1', ...settings }
  if (env.RISET_DATA_DIR) moveToDisk(join(env.RISET_DATA_DIR, 'postgres'))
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

/** Starts `riset serve`, and waits until it is ready. */
export async function startServe(settings) {
  const started = startCli(['serve'], settings)
  const ready = await until(() => /"port":(\d+).*"ready"/.exec(started.output.stderr))
  return { ...started, port: Number(ready[1]) }
}
