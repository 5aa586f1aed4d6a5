import { setTimeout as sleep } from 'node:timers/promises'
import { ANOTHER_CHANNEL, addCopies, countRows } from './copies.ts'
import { amount, atMost, type Figure, type Trial, times, until } from './measure.ts'
import { cpuMsOf } from './server.ts'
import { withDatabase } from './storage.ts'
import { openWorkspace, type Workspace } from './workspace.ts'

const REPOSITORIES = 100
const COPIES = 9
const IN_A_CHANNEL = 10
/** The default with a token and a webhook. */
const POLL_INTERVAL_MS = 300_000
const SETTLING_MS = 5000
/** Long enough to hold one of pg-boss's passes. */
const WINDOW_MS = 60_000

export async function* idle({ closers, sized }: Trial): AsyncIterable<Figure> {
  const workspace = await openWorkspace(closers)
  const { storage, github, start } = workspace
  const repositories = sized(REPOSITORIES)
  await subscribe(workspace, repositories)
  const stored = await withDatabase(storage, async (pool) => {
    await addCopies(pool, { watches: ANOTHER_CHANNEL, schedules: ANOTHER_CHANNEL }, 1, COPIES)
    return countRows(pool, 'watches', 'schedules', 'origins')
  })
  yield { label: stored, value: '' }

  // A start makes every poll due, which shows what a round costs without a wait of five minutes.
  github.requests.length = 0
  const riset = await start()
  const roundMs = await cpuMsOf(riset, () => untilPolled(workspace, repositories))
  await sleep(SETTLING_MS)
  const windowMs = sized(WINDOW_MS)
  const restingPercent = (100 * (await cpuMsOf(riset, () => sleep(windowMs)))) / windowMs
  const pollingPercent = (100 * roundMs) / POLL_INTERVAL_MS
  yield { label: 'Between polls', value: amount(restingPercent, '% of a core') }
  yield { label: 'CPU for a poll', value: amount(roundMs / repositories, 'ms') }
  yield atMost(
    'With a round of polls in five minutes',
    restingPercent + pollingPercent,
    3,
    '% of a core',
  )
}

async function subscribe(workspace: Workspace, count: number): Promise<void> {
  const { slack, github, start } = workspace
  const riset = await start()
  const channels = times(Math.ceil(count / IN_A_CHANNEL), () => slack.addChannel())
  for (let index = 0; index < count; index += 1) {
    const channel = channels[index % channels.length]
    const { name } = github.addRepository({ name: `example/shop${index}` })
    await riset.command(channel, `watch ${name}`)
    await riset.command(channel, `every monday 09:00 the price of item ${index}`)
  }
  await untilPolled(workspace, count)
  await riset.stop()
}

function untilPolled({ github }: Workspace, repositories: number): Promise<void> {
  const polled = (): number =>
    github.requests.filter(({ path }) => path.includes('/releases')).length
  return until('a round of polls', () => polled() >= repositories)
}
