import { refreshesEnded } from '../connectors/mcp/oauth/sign-ins.ts'
import { openSources } from '../connectors/sources.ts'
import { endsWithin } from '../lib/closers.ts'
import { createPlainLog } from '../lib/log.ts'
import { STDIO_CALLER } from '../surfaces/mcp/caller.ts'
import type { Runs } from '../surfaces/mcp/runs.ts'
import { serverFactory } from '../surfaces/mcp/server.ts'
import { claimStdout, serveUntilGone } from '../surfaces/mcp/stdio.ts'
import { silentSurface } from '../surfaces/mcp/surface.ts'
import { EXIT, stopRequested } from './exit.ts'
import { configFor, type SearchOptions } from './options.ts'

const STOP_WITHIN_MS = 8000

export async function mcp(options: SearchOptions): Promise<void> {
  const output = claimStdout()
  const config = configFor(options)
  const log = createPlainLog(config.logLevel ?? 'warn')
  // A client would not wait for OCR.
  const sources = await openSources(config.search, log, false)

  async function start(): Promise<{ runs: Runs; close(): Promise<void> }> {
    const { startTerminal } = await import('../app.ts')
    const { createRuns } = await import('../surfaces/mcp/runs.ts')
    const { available, close } = await startTerminal(config, silentSurface, log, { sources })
    return { runs: createRuns(STDIO_CALLER, available), close }
  }

  // A client keeps this process all day, so it takes the embedded database only once it needs it.
  let starting: ReturnType<typeof start> | undefined
  async function openRuns(): Promise<Runs> {
    starting ??= start().catch((error: unknown) => {
      starting = undefined
      throw error
    })
    return (await starting).runs
  }

  async function close(): Promise<void> {
    await (await starting?.catch(() => undefined))?.close()
    await sources.close()
  }

  const factory = serverFactory({ caller: STDIO_CALLER, sources, openRuns, log })
  await Promise.race([serveUntilGone(factory, output, log), stopRequested()])
  const isClosed = await endsWithin(close(), STOP_WITHIN_MS)
  await refreshesEnded()
  // A call that is still under way would keep the process alive.
  process.exit(isClosed ? EXIT.ok : EXIT.failure)
}
