import { setTimeout as sleep } from 'node:timers/promises'
import { amount, atMost, type Figure, percentile, type Trial, times } from './measure.ts'
import type { Usage } from './server.ts'
import { openWorkspace, type Riset, research, TOPIC, type Workspace } from './workspace.ts'

interface Resident {
  residentBytes: number
  peakBytes: number
}

type Sample = Usage & Resident

const RUNS = 2000
const BATCHES = 10
const AT_ONCE = 10
const LIMIT_MS = 1_500_000
/** The most that a figure may grow and still count as level. */
const LEVEL = 1.05
const MEGABYTE = 1_000_000
/** The last runs of a batch are still closing their cards when their reports arrive. */
const SETTLING_MS = 300
/** The parser's processes, which read the library at the start, end after ten seconds without work. */
const IDLE_MS = 20_000
const SAMPLE_MS = 500

export async function* heap(trial: Trial): AsyncIterable<Figure> {
  yield* runs(trial, 'Embedded', 600)
  if (trial.postgresUrl) yield* runs(trial, 'Postgres', 350, trial.postgresUrl)
  else yield { label: 'Postgres: BENCH_DATABASE_URL is not set', value: 'skipped' }
}

async function* runs(
  { closers, sized }: Trial,
  name: string,
  limitMb: number,
  postgresUrl?: string,
): AsyncIterable<Figure> {
  const workspace = await openWorkspace(closers, postgresUrl)
  const riset = await workspace.start()
  await sleep(IDLE_MS)
  yield { label: `${name}: resident when idle`, value: megabytes(riset.residentBytes()) }

  const batch = sized(RUNS / BATCHES)
  const startedAt = performance.now()
  const samples: Sample[] = []
  while (samples.length < BATCHES) {
    if (performance.now() - startedAt > LIMIT_MS) throw new Error('The runs took too long')
    const resident = await residentDuring(riset, () => runBatch(workspace, riset, batch))
    await sleep(SETTLING_MS)
    const sample = { ...(await riset.usage('collected')), ...resident }
    samples.push(sample)
    yield {
      label: `After ${samples.length * batch} runs: resident; highest; heap`,
      value: [sample.residentBytes, sample.peakBytes, sample.heapBytes].map(megabytes).join('; '),
    }
  }
  const runsAMinute = (BATCHES * batch * 60_000) / (performance.now() - startedAt)
  await riset.stop()

  // The first batch loads and compiles code, so it is the baseline.
  const [first, last] = [samples[0], samples.at(-1)] as [Sample, Sample]
  const halfway = samples[BATCHES / 2 - 1] as Sample
  const forEachRun = (key: keyof Usage): number =>
    (last[key] - first[key]) / (batch * (BATCHES - 1))
  yield atMost(`${name}: resident at the end`, last.residentBytes / MEGABYTE, limitMb, 'MB')
  yield atMost('That against halfway', last.residentBytes / halfway.residentBytes, LEVEL, 'times')
  yield atMost('The last heap against the first', last.heapBytes / first.heapBytes, LEVEL, 'times')
  yield { label: 'Kept for each run', value: amount(forEachRun('heapBytes'), 'bytes') }
  yield { label: 'CPU a run', value: amount(forEachRun('cpuMs'), 'ms') }
  yield { label: 'Throughput', value: amount(runsAMinute, 'runs a minute') }
}

function megabytes(bytes: number): string {
  return amount(bytes / MEGABYTE, 'MB')
}

/** It swings with each collection, so the figure is the median while at work. */
async function residentDuring(riset: Riset, work: () => Promise<void>): Promise<Resident> {
  const seen = [riset.residentBytes()]
  const timer = setInterval(() => seen.push(riset.residentBytes()), SAMPLE_MS)
  await work().finally(() => clearInterval(timer))
  return { residentBytes: percentile(seen, 0.5), peakBytes: Math.max(...seen) }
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
