import type { AgentsSessionsSetStatusArguments } from '@slack/web-api'
import { z } from 'zod'
import { findRun, findRunAt } from '../../db/tables/runs.ts'
import {
  claimSession,
  type DueSession,
  doubtSession,
  recordSession,
} from '../../db/tables/sessions.ts'
import { channelIdOf } from '../../db/tables/threads.ts'
import { listTurnsSince } from '../../db/tables/turns.ts'
import { type Closers, repeat } from '../../lib/closers.ts'
import { clip, oneLine } from '../../lib/text.ts'
import { untilAborted } from '../../lib/waiting.ts'
import { isUnasked } from '../../report/request.ts'
import { stops } from '../../threads/listening.ts'
import {
  finalRefusal,
  grantedScopesOf,
  NO_STOP_BUTTON,
  retryAfterMs,
  type SlackApi,
  TIMEOUT_MS,
} from './api.ts'
import { channelKey } from './channels.ts'
import type { Intake } from './intake.ts'
import { LIMITS } from './limits.ts'
import { turnAway } from './people.ts'
import { UNAVAILABLE } from './refusals.ts'
import { withoutTokens } from './text.ts'

// A status follows from what is stored, and is set apart from the runner and the outbox. So any
// replica mends it after a crash, and no answer waits for it.

type Parts = Pick<Intake, 'api' | 'db' | 'withholding' | 'log'>
type Naming = Pick<AgentsSessionsSetStatusArguments, 'title' | 'initiator_user_id'>

const AGENT_SCOPE = 'assistant:write'

/** Longer than a call can take. After a failed one, this is the wait for the next. */
const HOLD_MS = TIMEOUT_MS + 5000
/** Allows for the difference between the database's clock and Slack's. */
const CLOCK_MARGIN_MS = 30_000

export function startSessions(parts: Parts, closers: Closers): void {
  const closing = new AbortController()
  let quietUntil = 0
  const showNext = async (): Promise<unknown> =>
    Date.now() >= quietUntil && untilAborted(showNextStatus(parts), closing.signal)
  repeat(showNext, LIMITS.statusIntervalMs, closers, (error) => {
    quietUntil = Date.now() + (retryAfterMs(error) ?? 0)
    if (!closing.signal.aborted) parts.log.warn({ err: error }, 'a status was not set')
  })
  closers.add(() => closing.abort())
}

/** Brings one thread's status up to date, if any is not. */
async function showNextStatus(parts: Parts): Promise<void> {
  const { api, db, log } = parts
  const mayOpen = !api.refusals.has('sessions')
  const session = await claimSession(db, { team: api.teamId, mayOpen, holdMs: HOLD_MS })
  if (!session) return
  const naming = await namingOf(parts, session)
  let { status } = session
  try {
    await setStatus(api, session, naming)
  } catch (error) {
    const code = finalRefusal(error)
    if (isUnavailable(error)) {
      api.refusals.add('sessions', code)
      status = 'active'
    } else log.warn({ channel: session.channel, code }, 'Slack refused a status')
  }
  await recordSession(db, session, status)
}

/** Slack takes these only for a new session, so a title that someone has changed stays theirs. */
async function namingOf(
  { db, withholding }: Parts,
  { runId }: DueSession,
): Promise<Naming | undefined> {
  const run = runId && (await findRun(db, runId))
  if (!run) return undefined
  const { threadId, request, asker } = run
  const isShown = (await withholding.topic(threadId, request)) === request.topic
  const title = isShown && clip(withoutTokens(oneLine(request.topic)), LIMITS.titleCharacters)
  return {
    title: title || undefined,
    initiator_user_id: (!isUnasked(request) && asker) || undefined,
  }
}

async function setStatus(api: SlackApi, session: DueSession, naming?: Naming): Promise<void> {
  const { channel, root, status } = session
  const thread = { channel_id: channelIdOf(channel), thread_ts: root }
  try {
    const answer = await api.client.agents.sessions.setStatus({ ...thread, status, ...naming })
    if (answer.response_metadata?.warnings?.includes(NO_STOP_BUTTON))
      api.refusals.add('stop-button', NO_STOP_BUTTON)
  } catch (error) {
    if (isUnavailable(error) || !naming) throw error
    // It may be the title that is refused, or an asker who has left the channel.
    await setStatus(api, session)
  }
}

/** `not_authorized` is said both to an app that is no agent, and to an agent outside the channel. */
function isUnavailable(error: unknown): boolean {
  const code = finalRefusal(error)
  return code === 'not_authorized'
    ? !grantedScopesOf(error).includes(AGENT_SCOPE)
    : UNAVAILABLE.test(code)
}

export const stopped = z.object({
  event: z.object({
    type: z.literal('agent_session_stopped'),
    channel: z.string(),
    thread_ts: z.string(),
    user: z.string(),
    event_ts: z.string().regex(/^\d{1,11}\.\d+$/),
  }),
})

/** Slack's stop button presses Riset's own, of the run that was at work then. */
export async function takeStop(
  { api, db, router, admits }: Intake,
  { channel, thread_ts, user, event_ts }: z.output<typeof stopped>['event'],
): Promise<void> {
  const address = { channel: channelKey(api, channel), root: thread_ts }
  // Slack showed the button, and leaves it to the app to say what the status is now.
  await doubtSession(db, address)
  const thread = await router.find(address)
  if (!thread) return undefined
  if (!(await admits(user))) return turnAway(api, { channel, user, thread_ts }, thread.language)
  // The event names no run, and can come minutes late.
  const run = await findRunAt(db, thread.id, new Date(Number(event_ts) * 1000 + CLOCK_MARGIN_MS))
  if (!run) return undefined
  const since = await listTurnsSince(db, [run])
  if (since.some((turn) => stops(turn, run) && turn.slice === null)) return undefined
  const clicker = { key: `slack:stop:${channel}:${thread_ts}:${event_ts}`, author: user }
  await router.click(thread.id, clicker, { type: 'stop', runId: run.id })
  return undefined
}
