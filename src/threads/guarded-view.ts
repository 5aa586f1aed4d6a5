import type { Thread } from '../db/tables/threads.ts'
import type { Privacy } from '../report/privacy.ts'
import type { Progress } from '../research/progress.ts'
import type { ProgressView } from './surface.ts'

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
  let waiting: Progress[] = []
  let showing = Promise.resolve()

  async function mayShow(steps: Progress): Promise<boolean> {
    const texts = steps.flatMap(({ label, isSlice, finding = label }) =>
      isSlice ? [label, finding] : [],
    )
    if (texts.every((text) => allowed.has(text))) return true
    const thread = await threadNow()
    if (!thread || (await privacy.barOn(thread.channel, thread))) return false
    for (const text of texts) allowed.add(text)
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
