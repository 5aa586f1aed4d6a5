import { startServer } from '../app.ts'
import { loadEnvironment, readConfig, readSlackConfig } from '../config/config.ts'
import { unknownSettings } from '../config/settings.ts'
import { refreshesEnded } from '../connectors/mcp/oauth/sign-ins.ts'
import { endsWithin } from '../lib/closers.ts'
import { compileCache } from '../lib/compile-cache.ts'
import { createLog } from '../lib/log.ts'
import { EXIT, stopRequested } from './exit.ts'
import { warmUp } from './warm-up.ts'

/** Docker kills a process 10 seconds after asking it to stop. */
const STOP_WITHIN_MS = 8000

export async function serve(): Promise<void> {
  const environment = loadEnvironment()
  const config = readConfig(environment)
  const slack = readSlackConfig(environment)
  const log = createLog(config.logLevel ?? 'info', environment)
  for (const name of unknownSettings(environment))
    log.warn(`${name} is not a setting, and is ignored`)

  const server = await startServer(config, slack, log)
  // After an install this takes a second, in which nothing is answered.
  compileCache.flushCompileCache?.()
  const models = config.models?.main ?? 'none (quotes only)'
  log.info({ port: server.port, transport: slack.transport.type, models }, 'ready')
  const stopping = stopRequested()
  await warmUp(server.available.grammar)
  await stopping
  const isClosed = await endsWithin(server.close(), STOP_WITHIN_MS)
  await refreshesEnded()
  if (isClosed) log.info('stopped')
  else log.error('stopped before everything had closed')
  // A call to Slack or an export whose job was handed over would keep the process alive.
  process.exit(isClosed ? EXIT.ok : EXIT.failure)
}
