import type { Progress } from '../runs/progress.ts'
import type { ProgressView } from './surface.ts'

/** Shows progress only while `mayShow` says so. What arrives during one asking shares the next. */
export function guardedView(view: ProgressView, mayShow: () => Promise<boolean>): ProgressView {
  let waiting: Progress[] = []
  let showing = Promise.resolve()

  async function showWaiting(): Promise<void> {
    const steps = waiting
    waiting = []
    if (await mayShow().catch(() => false)) for (const progress of steps) view.show(progress)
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
