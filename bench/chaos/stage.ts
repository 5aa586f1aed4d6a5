import { fileURLToPath } from 'node:url'
import type { Closers } from '../../src/closers.ts'
import { startFakeGitHub } from '../../test/support/fake-github.ts'
import { startFakeModel } from '../../test/support/fake-model.ts'
import { BOT_TOKEN, startFakeSlack } from '../../test/support/fake-slack.ts'
import { startHttpTransport } from '../../test/support/slack-transports.ts'
import { recordClaims } from './claims.ts'
import { type Cluster, startCluster } from './cluster.ts'
import { type Fleet, REPLICAS, startFleet } from './fleet.ts'
import { becomes } from './waiting.ts'

export interface Stage {
  slack: Awaited<ReturnType<typeof startFakeSlack>>
  model: Awaited<ReturnType<typeof startFakeModel>>
  github: Awaited<ReturnType<typeof startFakeGitHub>>
  door: Awaited<ReturnType<typeof startHttpTransport>>
  cluster: Cluster
  fleet: Fleet
}

const LIBRARY = fileURLToPath(new URL('../../examples/library', import.meta.url))
const START_MS = 90_000
const NO_LIMITS = Object.fromEntries(
  ['PERSON', 'CHANNEL', 'WORKSPACE'].flatMap((scope) => [
    [`RISET_${scope}_TOKENS`, '1000000000'],
    [`RISET_${scope}_USD`, '100000'],
  ]),
)

/** The replicas start together on an empty database. They read none of this machine's settings. */
export async function openStage(folder: string, closers: Closers): Promise<Stage> {
  const door = await startHttpTransport()
  const [slack, model, github] = await Promise.all([
    startFakeSlack(undefined),
    startFakeModel(),
    startFakeGitHub(),
  ])
  for (const fake of [slack, model, github]) closers.add(fake.close)
  slack.liftRateLimits()
  const cluster = await startCluster(closers)
  const settings = {
    ...door.env,
    ...model.env,
    ...github.env,
    ...NO_LIMITS,
    DATABASE_URL: cluster.url,
    SLACK_BOT_TOKEN: BOT_TOKEN,
    SLACK_API_URL: `${slack.url}/api/`,
    PORT: '0',
    RISET_LIBRARY: LIBRARY,
    RISET_SEARCH: 'none',
    RISET_FETCH: '127.0.0.1',
  }
  const fleet = startFleet(settings, folder, closers)
  const isUp = await becomes(() => fleet.ready().length === REPLICAS, START_MS)
  if (!isUp || fleet.failedStarts.length > 0) throw new Error('The replicas did not all come up.')
  await recordClaims(cluster)
  return { slack, model, github, door, cluster, fleet }
}
