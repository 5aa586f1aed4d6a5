import { setTimeout as sleep } from 'node:timers/promises'
import { all, amount, atMost, type Figure, percentile, type Trial, times } from './measure.ts'
import { type Channel, openWorkspace, research, slowDown, TOPIC } from './workspace.ts'

const EVENTS_A_SECOND = 50
const RUNS = 50
const SECONDS = 12

export async function* acknowledgements(trial: Trial): AsyncIterable<Figure> {
  yield* storm(trial, 'Embedded')
  if (trial.postgresUrl) yield* storm(trial, 'Postgres', trial.postgresUrl)
  else yield { label: 'Postgres: BENCH_DATABASE_URL is not set', value: 'skipped' }
}

async function* storm(
  { closers, sized }: Trial,
  name: string,
  postgresUrl?: string,
): AsyncIterable<Figure> {
  const { slack, model, github, start } = await openWorkspace(closers, postgresUrl)
  const riset = await start()
  const channel: Channel = slack.addChannel()
  await research(riset, channel, TOPIC)
  const root = channel.messages[0]?.ts ?? ''
  const repository = github.addRepository({ name: 'example/shop' })
  await riset.command(channel, 'watch example/shop')
  slowDown(model)

  // After the requests come events that must each be stored before they are answered.
  async function send(index: number): Promise<number> {
    if (index < RUNS) return (await riset.command(slack.addChannel(), TOPIC)).status
    if (index % 2 === 0) return github.deliver(riset.port, repository.push())
    return (await riset.reply(channel, root, `<@UOTHER> lihat nomor ${index}`)).status
  }

  const count = RUNS + sized(SECONDS - 1) * EVENTS_A_SECOND
  const delays = await Promise.all(times(count, (index) => delayOf(index, send)))
  await riset.stop()
  yield all(`${name}: acknowledged`, delays.filter(Number.isFinite).length, count)
  yield { label: `${name}: median`, value: amount(percentile(delays, 0.5), 'ms') }
  yield atMost(`${name}: 99th percentile`, percentile(delays, 0.99), 293, 'ms')
  yield atMost(`${name}: slowest`, Math.max(...delays), 3000, 'ms')
}

/** Counted from when the event was due, so that a slow answer cannot thin out the load. */
async function delayOf(index: number, send: (index: number) => Promise<number>): Promise<number> {
  const waitMs = (index * 1000) / EVENTS_A_SECOND
  const dueAt = performance.now() + waitMs
  await sleep(waitMs)
  const status = await send(index).catch(() => undefined)
  return status === 200 ? performance.now() - dueAt : Number.POSITIVE_INFINITY
}
