import { setTimeout as sleep } from 'node:timers/promises'
import { endsWithin } from '../../src/lib/closers.ts'
import { plans, supervises } from '../../test/support/scripts.ts'
import { holderOf, type Loss } from './claims.ts'
import { end, type Replica } from './fleet.ts'
import type { Random } from './random.ts'
import type { Stage } from './stage.ts'
import { becomes, spread } from './waiting.ts'

export interface Inflicted {
  kills: Loss[]
  freezes: Loss[]
  stops: (Loss & { seconds: number; exitCode: number | null })[]
}

interface Call {
  method: string
  input: { metadata?: { event_payload: { id: string } } }
}

const INPUTS_PER_KILL = 50
const INPUTS_PER_STOP = 200
const FREEZE_MS = 20_000
const PATIENCE_MS = 30_000
/** On a busy machine starts are slow, and faults wait in line for a victim. */
const SPARE_MS = 180_000
/** Of each kind. */
const FAULT_SHARE = 0.015
const MODEL_MS = 400

export function disturbSlack({ slack }: Stage, random: Random): void {
  const isHit = ({ method }: Call): boolean => method !== 'auth.test' && random.chance(FAULT_SHARE)
  for (const mishap of [429, 500, 'lost']) slack.suffer(mishap, isHit, Infinity)
}

export function disturbModel({ model }: Stage, random: Random): void {
  const disturbed =
    (answer: (call: unknown) => unknown) =>
    async (call: unknown): Promise<unknown> => {
      await sleep(random.next() * MODEL_MS)
      const faults = [{ status: 429 }, { status: 500 }, { text: '{', cut: 'socket' }]
      return faults.find(() => random.chance(FAULT_SHARE)) ?? answer(call)
    }
  model.play({ supervisor: supervises(plans) })
  const agents = Object.entries<(call: unknown) => unknown>(model.script)
  model.play(Object.fromEntries(agents.map(([agent, answer]) => [agent, disturbed(answer)])))
}

/** Kills, stops and freezes replicas and restarts the database, in a seeded order. */
export async function inflict(
  stage: Stage,
  random: Random,
  size: number,
  overMs: number,
): Promise<Inflicted> {
  const { fleet, cluster } = stage
  const inflicted: Inflicted = { kills: [], freezes: [], stops: [] }

  /** Never the last one that is up, or takeover would measure a start. */
  async function withVictim(harm: (victim: Replica, loss: Loss) => Promise<void>): Promise<void> {
    const hasSpare = await becomes(() => fleet.ready().length > 1, SPARE_MS)
    const victim = hasSpare && random.pick(fleet.ready())
    if (!victim) throw new Error('The replicas did not come back up.')
    await harm(victim, { replica: victim.name, at: new Date() })
  }

  const kill = (): Promise<void> =>
    withVictim(async (victim, loss) => {
      inflicted.kills.push(loss)
      await end(victim, 'SIGKILL')
    })

  const stop = (): Promise<void> =>
    withVictim(async (victim, loss) => {
      if (!(await endsWithin(end(victim, 'SIGTERM'), PATIENCE_MS))) await end(victim, 'SIGKILL')
      const seconds = (Date.now() - loss.at.getTime()) / 1000
      inflicted.stops.push({ ...loss, seconds, exitCode: victim.child.exitCode })
    })

  const freeze = async (): Promise<void> => {
    inflicted.freezes.push(await freezePoster(stage))
  }

  const every = (inputs: number, fault: typeof kill): (typeof kill)[] =>
    Array(Math.ceil(size / inputs)).fill(fault)
  const faults = [
    ...every(INPUTS_PER_KILL, kill),
    ...every(INPUTS_PER_STOP, stop),
    freeze,
    cluster.restart,
  ]
  await spread(random.shuffled(faults), overMs)
  return inflicted
}

/** Freezes a replica at the worst moment: its post is on the way, and lands only as it wakes. */
async function freezePoster(stage: Stage): Promise<Loss> {
  const { slack, cluster, fleet } = stage
  const isPost = ({ method }: Call): boolean => method === 'chat.postMessage'
  let land = (): void => undefined
  let postId: string | undefined
  const isCaught = (call: Call): boolean => {
    if (isPost(call)) postId = call.input.metadata?.event_payload.id.split(':')[0]
    return isPost(call)
  }
  slack.hold(
    isCaught,
    () =>
      new Promise<void>((resolve) => {
        land = resolve
      }),
  )
  if (!(await becomes(() => postId !== undefined, PATIENCE_MS)))
    throw new Error('No post came to freeze a replica in.')
  const holder = await holderOf(cluster, postId ?? '')
  const victim = fleet.ready().find(({ name }) => name === holder)
  if (!victim || fleet.ready().length === 1) {
    land()
    return freezePoster(stage)
  }
  const loss = { replica: victim.name, at: new Date() }
  victim.state = 'frozen'
  victim.child.kill('SIGSTOP')
  await sleep(FREEZE_MS)
  land()
  victim.child.kill('SIGCONT')
  victim.state = 'ready'
  return loss
}
