import { readConfig } from '../../config/config.ts'
import type { Environment } from '../../config/settings.ts'
import { concealing, createLog } from '../../lib/log.ts'
import { oneLine } from '../../lib/text.ts'
import { type Check, carryOut, type Result, settled, skipped } from './check.ts'
import { databaseCheck } from './database.ts'
import { gitHubChecks } from './github.ts'
import { libraryChecks } from './library.ts'
import { mcpChecks } from './mcp.ts'
import { modelChecks } from './models.ts'
import { portCheck } from './port.ts'
import { searchChecks } from './search.ts'
import { judgeSettings } from './settings.ts'
import { slackChecks } from './slack.ts'

const LIMIT_MS = 20_000
const STATE_COLUMNS = 9

/** Runs all checks at once, and prints them in order. True if none failed. */
export async function examine(
  environment: Environment,
  print: (line: string) => void,
  limitMs = LIMIT_MS,
): Promise<boolean> {
  const conceal = concealing(environment)
  const checks = await checksFor(environment)
  const running = checks.map((check) => ({ name: check.name, ended: carryOut(check, limitMs) }))
  let failures = 0
  for (const { name, ended } of running) {
    const result = await ended
    if (result.state === 'failed') failures += 1
    print(conceal(describe(name, result)))
  }
  print(failures === 0 ? '\nNothing failed.' : `\n${failures} failed.`)
  return failures === 0
}

async function checksFor(environment: Environment): Promise<Check[]> {
  const results = judgeSettings(environment)
  const settings = results.map((result) => settled('Settings', result))
  // Going on with defaults in their place could send a key to a host that it is not meant for.
  if (results.some(({ state }) => state === 'failed')) {
    return [...settings, skipped('The rest', 'the settings must be mended first')]
  }
  const config = readConfig(environment)
  const log = createLog('silent')
  return [
    ...settings,
    ...slackChecks(environment, log),
    portCheck(config.http),
    databaseCheck(config.storage, log),
    ...libraryChecks(config.search, log),
    ...searchChecks(config.search),
    ...mcpChecks(config.mcpServers, log),
    ...gitHubChecks(config.github, config.privateRepositories),
    ...(await modelChecks(config.models, log, config.mcpServers)),
  ]
}

function describe(name: string, result: Result): string {
  const line = result.state.padEnd(STATE_COLUMNS) + oneLine(`${name}: ${result.detail}`)
  return 'remedy' in result ? `${line}\n${' '.repeat(STATE_COLUMNS)}→ ${result.remedy}.` : line
}
