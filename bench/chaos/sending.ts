import { randomUUID } from 'node:crypto'
import { setTimeout as sleep } from 'node:timers/promises'
import type { Random } from './random.ts'
import type { Stage } from './stage.ts'

/** One request to one replica. Resolves with whether it was acknowledged. */
export type Request = (port: number) => Promise<boolean>

export interface Sender {
  once(request: Request): Promise<boolean>
  /** Goes on until it is acknowledged, within bounds. */
  insist(attempt: () => Promise<boolean>): Promise<boolean>
  counts: { unacknowledged: number; duplicated: number }
}

const ACKNOWLEDGE_MS = 3000
const RETRY_MS = 1000
const MAX_TRIES = 20
const DUPLICATE_SHARE = 0.1

/** Like a load balancer with no health check, it also sends to replicas that are frozen or dead. */
export function createSender({ fleet }: Stage, random: Random): Sender {
  const counts = { unacknowledged: 0, duplicated: 0 }

  async function send(request: Request): Promise<boolean> {
    const port = random.pick(fleet.replicas.flatMap((replica) => replica.port ?? []))
    const isAcknowledged =
      port !== undefined &&
      (await Promise.race([request(port).catch(() => false), sleep(ACKNOWLEDGE_MS, false)]))
    if (!isAcknowledged) counts.unacknowledged += 1
    return isAcknowledged
  }

  return {
    counts,
    async once(request) {
      if (!random.chance(DUPLICATE_SHARE)) return send(request)
      counts.duplicated += 1
      return (await Promise.all([send(request), send(request)])).includes(true)
    },
    async insist(attempt) {
      for (let tries = 0; tries < MAX_TRIES; tries += 1) {
        if (await attempt()) return true
        await sleep(RETRY_MS)
      }
      return false
    },
  }
}

export function slashCommand(channel: string, user: string, text: string): object {
  return {
    command: '/riset',
    team_id: 'T1',
    channel_id: channel,
    user_id: user,
    trigger_id: randomUUID(),
    text,
  }
}
