import { mkdtemp, rm } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { openStage, type Stage } from '../test/tour/stage.ts'

// How long the real app takes to store and answer a webhook, while it reads a 100 MB log.

const LINE = '2025-01-01T00:00:00.0000000Z worker built src/module.ts in 12 ms\n'
const CHUNK = Buffer.alloc(100_000, LINE)
const PAUSE_MS = 50

async function* bigLog(): AsyncGenerator<Uint8Array> {
  for (let count = 0; count < 1000; count += 1) yield CHUNK
  yield Buffer.from('\nTypeError: total is not a function\n')
}

async function measure({ github, server, channel, command, deliver }: Stage): Promise<void> {
  const repo = github.addRepository({ name: 'example/shop' })
  await command('watch example/shop ci')

  async function probe(name: string, isOver: (count: number) => boolean): Promise<void> {
    const times: number[] = []
    while (!isOver(times.length)) {
      const start = performance.now()
      const status = await github.deliver(server.port, repo.push())
      if (status !== 200) throw new Error(`A delivery was answered with ${status}`)
      times.push(Math.round(performance.now() - start))
      await sleep(PAUSE_MS)
    }
    times.sort((a, b) => a - b)
    const median = times[Math.floor(times.length / 2)]
    console.log(
      `${name}: ${times.length} deliveries, median ${median} ms, slowest ${times.at(-1)} ms`,
    )
  }

  await probe('Idle', (count) => count === 100)
  const failure = deliver(repo.run({ jobs: [{ name: 'test', log: bigLog }] }))
  await probe('Reading 100 MB', () => channel.messages.length === 2)
  await failure
}

const folder = await mkdtemp(join(tmpdir(), 'riset-bench-'))
const noModel = { RISET_MODEL: '', RISET_MODEL_URL: '', RISET_MODEL_KEY: '' }
const stage = await openStage({ RISET_DATA_DIR: folder, ...noModel })
await measure(stage).finally(stage.close)
await rm(folder, { recursive: true })
