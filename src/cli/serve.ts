import { startServer } from '../app.ts'
import { loadEnvironment, readConfig, readSlackConfig } from '../config.ts'
import { createLog } from '../log.ts'
import { stopRequested } from './exit.ts'

export async function serve(): Promise<void> {
  const environment = loadEnvironment()
  const config = readConfig(environment)
  const slack = readSlackConfig(environment)
  const log = createLog(config.logLevel ?? 'info')

  const server = await startServer(config, slack, log)
  const models = config.models?.main ?? 'none (quotes only)'
  log.info({ port: server.port, transport: slack.transport.type, models }, 'ready')
  await stopRequested()
  await server.close()
  log.info('stopped')
}
