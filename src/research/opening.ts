import { AsyncLocalStorage } from 'node:async_hooks'

// A run asks whether its channel is shared for each kind of source that it opens, and Slack answers
// about 50 times a minute. So until its models begin, those questions share one answer.

type IsShared = (channel: string, signal?: AbortSignal) => Promise<boolean>

/** The answers are by channel, and are gone once the opening is over. */
const openings = new AsyncLocalStorage<{ answers?: Map<string, boolean> }>()

/** Does a run's work, whose opening lasts until it calls `endOpening`. */
export function withOpening<Value>(work: () => Value): Value {
  return openings.run({ answers: new Map() }, work)
}

export function endOpening(): void {
  delete openings.getStore()?.answers
}

/**
 * Only for deciding what a run may read. That can leak nothing, since what it reads marks its thread,
 * and whatever then shows its text asks for itself.
 */
export function onceInOpening(isShared: IsShared): IsShared {
  return async (channel, signal) => {
    const answers = openings.getStore()?.answers
    const answer = answers?.get(channel) ?? (await isShared(channel, signal))
    answers?.set(channel, answer)
    return answer
  }
}
