import { loadEnvironment } from '../config/config.ts'
import { refreshesEnded } from '../connectors/mcp/oauth/sign-ins.ts'
import { examine } from './doctor/examine.ts'
import { EXIT } from './exit.ts'

const LINGER_MS = 1000

/** Returns the exit code. */
export async function doctor(): Promise<number> {
  const isWell = await examine(loadEnvironment(), console.log)
  await refreshesEnded()
  // A check that ran out of time can leave a connection open, which would keep the process alive.
  setTimeout(() => process.exit(), LINGER_MS).unref()
  return isWell ? EXIT.ok : EXIT.failure
}
