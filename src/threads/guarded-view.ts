import type { Thread } from '../db/tables/threads.ts'
import type { Privacy } from '../report/privacy.ts'
import type { Progress } from '../research/progress.ts'
import type { ProgressView } from './surface.ts'

/** The slices of a round end close together. An edit may wait longer than this for its turn anyway. */
const FINDINGS_SHARE_ANSWER_MS = 3000

/**
 * Shows progress only while the channel may see what its thread rests on, since models name the
 * slices and word the findings. What arrives during one asking shares the next.
 */
export function guardedView(
  view: ProgressView,
  privacy: Privacy,
  threadNow: () => Promise<Thread | undefined>,
): ProgressView {
  // Only a new text needs asking about the channel, which Slack limits.
  const allowed = new Set<string>()
  let answeredAt = 0
  let waiting: Progress[] = []
  let showing = Promise.resolve()

  async function mayShow(steps: Progress): Promise<boolean> {
    const names = steps.flatMap(({ label, isSlice }) => (isSlice ? label : []))
    const findings = steps.flatMap(({ finding }) => finding ?? [])
    const isAllowed = (text: string): boolean => allowed.has(text)
    const isFresh = Date.now() - answeredAt < FINDINGS_SHARE_ANSWER_MS
    if (!names.every(isAllowed) || !(isFresh || findings.every(isAllowed))) {
      const thread = await threadNow()
      answeredAt = 0
      if (!thread || (await privacy.barOn(thread.channel, thread))) return false
      // For a thread with nothing private, Slack was not asked.
      if (thread.libraryFiles.length + thread.connectorIds.length > 0) answeredAt = Date.now()
    }
    for (const text of [...names, ...findings]) allowed.add(text)
    return true
  }

  async function showWaiting(): Promise<void> {
    const all = waiting
    waiting = []
    if (await mayShow(all.flat()).catch(() => false)) for (const one of all) view.show(one)
  }

  return {
    show(progress) {
      if (waiting.push(progress) === 1) showing = showing.then(showWaiting)
    },
    async close() {
      await showing
      await view.close()
    },
  }
}
