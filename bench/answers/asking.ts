import { randomUUID } from 'node:crypto'
import { mkdtemp, rm } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { Sema } from 'async-sema'
import { PLUGINS, startTerminal } from '../../src/app.ts'
import type { Config } from '../../src/config/config.ts'
import { TERMINAL_CHANNEL } from '../../src/db/tables/threads.ts'
import { startUp } from '../../src/lib/closers.ts'
import { createPlainLog } from '../../src/lib/log.ts'
import { featuresOf } from '../../src/plugins.ts'
import type { Outcome } from '../../src/report/report.ts'
import type { Depth, Request } from '../../src/report/request.ts'
import { createTerminal } from '../../src/surfaces/terminal/surface.ts'
import { createRegistry } from '../../src/threads/registry.ts'
import type { Router } from '../../src/threads/router/router.ts'

/** It holds nothing of the expected answer, so no model can be shown that. */
interface Asked {
  id: string
  question: string
  onOutcome(outcome: Outcome): void
}

const POLL_MS = 100
const UNLIMITED = { tokens: Infinity, usd: Infinity }

/** Asks each question in a thread of its own, of one Riset whose database and index are temporary. */
export async function askAll(
  all: Asked[],
  config: Config,
  { depth, concurrency }: { depth: Depth; concurrency: number },
  signal: AbortSignal,
): Promise<void> {
  const { grammar } = createRegistry(featuresOf(PLUGINS))
  const requests = all.map(({ id, question, onOutcome }) => {
    const parsed = grammar.parse(question, { depth, canAnswer: true })
    if (parsed.type === 'report') return { id, request: parsed.request, onOutcome }
    const why = parsed.type === 'refusal' ? parsed.text : 'It reads as a command.'
    throw new Error(`Question ${id} cannot be asked. ${why}`)
  })

  const outcomes = new Map<string, Outcome>()
  const surface = createTerminal({
    progress: () => undefined,
    notice: () => undefined,
    outcome: (outcome, threadId) => outcomes.set(threadId, outcome),
  })
  const { router, close } = await startUp(async (closers) => {
    const folder = await mkdtemp(join(tmpdir(), 'riset-answers-'))
    closers.add(() => rm(folder, { recursive: true }))
    const apart: Config = {
      ...config,
      storage: { type: 'embedded', folder },
      search: { ...config.search, cacheFolder: join(folder, 'library') },
      budgets: { ...config.budgets, person: UNLIMITED, channel: UNLIMITED, workspace: UNLIMITED },
      concurrentRuns: concurrency,
    }
    const core = await startTerminal(apart, surface, createPlainLog(config.logLevel ?? 'warn'))
    closers.add(core.close)
    return { router: core.router }
  })

  const seats = new Sema(concurrency)
  const asking = requests.map(async ({ id, request, onOutcome }) => {
    await seats.acquire()
    const outcome = outcomes.get(await runInThread(router, request, signal))
    if (!outcome) throw new Error(`Question ${id} ended with no outcome.`)
    onOutcome(outcome)
    seats.release()
  })
  await Promise.all(asking).finally(close)
}

/** Returns the thread's id, once it has nothing left to run or to say. */
async function runInThread(router: Router, request: Request, signal: AbortSignal): Promise<string> {
  signal.throwIfAborted()
  const sender = { channel: TERMINAL_CHANNEL, author: 'terminal', key: randomUUID(), ref: null }
  const { thread, text } = await router.command({ ...sender, text: request.topic }, request)
  if (!thread) throw new Error(`“${request.topic}” was turned away. ${text}`)
  while (!(await router.isIdle(thread.id))) {
    await sleep(POLL_MS)
    signal.throwIfAborted()
  }
  return thread.id
}
