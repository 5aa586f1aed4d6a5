import { afterAll, beforeAll, beforeEach, vi } from 'vitest'
import { LIMITS } from '../../src/surfaces/slack/limits.ts'
import { hold, wellBehaved } from './scripts.ts'
import { ASKER, TOPIC, until, useWorkspace } from './workspace.ts'

export const QUICK = `cepat: ${TOPIC}`

export const isStatus = ({ method }) => method === 'agents.sessions.setStatus'
export const sessionIn = ({ sessions }) => Object.values(sessions)[0]
export const shows = (channel, status) => until(() => sessionIn(channel)?.status === status)

/** A workspace in which statuses follow at once, and runs can be kept at work. */
export function useAgentView() {
  beforeAll(() => void vi.spyOn(LIMITS, 'statusIntervalMs', 'get').mockReturnValue(20))
  afterAll(() => vi.restoreAllMocks())
  const riset = useWorkspace({ settings: { RISET_ADMINS: ASKER } })
  beforeEach(() => riset.slack.liftRateLimits())

  /** Has `begin` start a run, which then works until it is released. */
  async function working(begin, behaviour = wellBehaved().supervisor) {
    const gate = hold(behaviour)
    riset.model.play({ supervisor: gate.behaviour })
    await begin()
    await gate.reached
    return async () => {
      gate.release()
      await riset.settled()
    }
  }

  async function processing(text = QUICK, { behaviour, ...details } = {}) {
    const channel = riset.slack.addChannel(details)
    const finish = await working(() => riset.command(channel, text), behaviour)
    await shows(channel, 'processing')
    return { channel, finish }
  }

  return { riset, working, processing }
}
