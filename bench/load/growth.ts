import { setTimeout as sleep } from 'node:timers/promises'
import { ANOTHER_CHANNEL, addCopies, countRows, type Recipe } from './copies.ts'
import { amount, atMost, type Figure, type Trial } from './measure.ts'
import { cpuMsOf } from './server.ts'
import { withDatabase } from './storage.ts'
import {
  type Channel,
  openWorkspace,
  type Riset,
  research,
  TOPIC,
  type Workspace,
} from './workspace.ts'

type Operation = (riset: Riset) => Promise<unknown>

const COPIES = 200
const EVENTS_A_COPY = 5
const SETTLING_MS = 200

const renamed = (column: string): string => `original.${column} || '-' || copy`

/** Threads and events pile up where the operations happen. A channel may have only 25 watches. */
const RECIPE: Recipe = {
  threads: { root: renamed('root') },
  runs: {},
  turns: { key: renamed('key') },
  posts: {},
  slices: {},
  searches: {},
  passages: {},
  model_calls: {},
  origins: { key: renamed('key'), poll_at: 'null' },
  watches: { ...ANOTHER_CHANNEL, origin_key: renamed('origin_key') },
  events: { key: renamed('key') },
  'mastra.mastra_threads': {},
  'mastra.mastra_messages': {},
  'pgboss.job': {},
}
const NOTE_EVENTS = `insert into notifications (watch_id, event_id, channel, fate, received_at)
  select watches.id, events.id, channel, 'minor', received_at
  from events join watches using (origin_key) on conflict do nothing`

export async function* growth({ closers, sized }: Trial): AsyncIterable<Figure> {
  const workspace = await openWorkspace(closers)
  const operations = await begin(workspace)
  const costs: Map<string, number>[] = []
  const small = sized(COPIES)
  for (const [from, to] of [
    [1, small - 1],
    [small, small * 10 - 1],
  ] as const) {
    const stored = await withDatabase(workspace.storage, async (pool) => {
      await addCopies(pool, RECIPE, from, to)
      await pool.query(NOTE_EVENTS)
      return countRows(pool, 'threads', 'events', 'watches')
    })
    yield { label: stored, value: '' }
    costs.push(await costsOf(await workspace.start(), operations))
  }
  for (const name of Object.keys(operations)) {
    const [before = Number.NaN, after = Number.NaN] = costs.map((cost) => cost.get(name))
    const label = `${name}: ${amount(before, 'ms')}, then ${amount(after, 'ms')}`
    yield atMost(label, after / before, 1.5, 'times')
  }
}

/** Has Riset write the rows to be copied. Returns each operation, with how often to repeat it. */
async function begin({
  slack,
  github,
  start,
}: Workspace): Promise<Record<string, [Operation, number]>> {
  const channel: Channel = slack.addChannel()
  const repository = github.addRepository({ name: 'example/shop' })
  const run: Operation = (riset) => research(riset, channel, `cepat: ${TOPIC}`)
  const deliver: Operation = ({ port }) => github.deliver(port, repository.push())

  const first = await start()
  await run(first)
  const root = channel.messages[0]?.ts ?? ''
  await first.command(channel, 'watch example/shop')
  for (let count = 0; count < EVENTS_A_COPY; count += 1) await deliver(first)
  await sleep(1000)
  await first.stop()
  return {
    'A quick run': [run, 6],
    'A reply': [(riset) => riset.reply(channel, root, '<@UOTHER> lihat ini'), 40],
    'An event': [deliver, 30],
    list: [(riset) => riset.command(channel, 'list'), 30],
    activity: [(riset) => riset.command(channel, 'activity'), 15],
  }
}

async function costsOf(
  riset: Riset,
  operations: Record<string, [Operation, number]>,
): Promise<Map<string, number>> {
  async function repeat(operation: Operation, count: number): Promise<void> {
    for (let done = 0; done < count; done += 1) await operation(riset)
    await sleep(SETTLING_MS)
  }
  const costs = new Map<string, number>()
  for (const [name, [operation, count]] of Object.entries(operations)) {
    await repeat(operation, count / 2)
    costs.set(name, (await cpuMsOf(riset, () => repeat(operation, count))) / count)
  }
  await riset.stop()
  return costs
}
