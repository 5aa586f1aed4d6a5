import { setTimeout as sleep } from 'node:timers/promises'
import { amount, atMost, type Figure, type Trial, times } from './measure.ts'
import type { Usage } from './server.ts'
import { openWorkspace, type Riset, research, TOPIC, type Workspace } from './workspace.ts'

const RUNS = 2000
const BATCHES = 10
const AT_ONCE = 10
const LIMIT_MS = 600_000
const MEGABYTE = 1_000_000
/** The last runs of a batch are still closing their cards when their reports arrive. */
const SETTLING_MS = 300

export async function* heap({ closers, sized, postgresUrl }: Trial): AsyncIterable<Figure> {
  const workspace = await openWorkspace(closers, postgresUrl)
  const riset = await workspace.start()
  const batch = sized(RUNS / BATCHES)
  const startedAt = performance.now()
  const samples: Usage[] = []
  yield { label: 'Database', value: postgresUrl ? 'Postgres' : 'embedded' }

  while (samples.length < BATCHES) {
    if (performance.now() - startedAt > LIMIT_MS) throw new Error('The runs took too long')
    await runBatch(workspace, riset, batch)
    await sleep(SETTLING_MS)
    const sample = await riset.usage('collected')
    samples.push(sample)
    yield {
      label: `Heap after ${samples.length * batch} runs`,
      value: amount(sample.heapBytes / MEGABYTE, 'MB'),
    }
  }

  // The first batch loads and compiles code, so it is the baseline.
  const [first, last] = [samples[0], samples.at(-1)] as [Usage, Usage]
  const runsAMinute = (BATCHES * batch * 60_000) / (performance.now() - startedAt)
  const forEachRun = (key: keyof Usage): number =>
    (last[key] - first[key]) / (batch * (BATCHES - 1))
  yield atMost('The last heap against the first', last.heapBytes / first.heapBytes, 1.05, 'times')
  yield { label: 'Kept for each run', value: amount(forEachRun('heapBytes'), 'bytes') }
  yield { label: 'Resident at the end', value: amount(last.residentBytes / MEGABYTE, 'MB') }
  yield { label: 'CPU a run', value: amount(forEachRun('cpuMs'), 'ms') }
  yield { label: 'Throughput', value: amount(runsAMinute, 'runs a minute') }
}

async function runBatch({ slack, model }: Workspace, riset: Riset, count: number): Promise<void> {
  let left = count
  async function askInTurn(): Promise<void> {
    while (left > 0) {
      left -= 1
      await research(riset, slack.addChannel(), `cepat: ${TOPIC}`)
    }
  }
  await Promise.all(times(AT_ONCE, askInTurn))
  // The stand-ins keep every call.
  model.play()
  slack.calls.length = 0
}
