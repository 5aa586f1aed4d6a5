import type { Log } from '../log.ts'
import { retryAfterMs, type SlackApi } from './api.ts'
import { LIMITS } from './limits.ts'
import { type Destination, edit } from './posting.ts'
import type { Message } from './views.ts'

export interface RootEditor {
  show(message: Message): void
  close(): Promise<void>
}

/** Edits the roots of all live runs in turn, at one pace. Each edit shows its run's newest state. */
export function createRootEditors(
  api: SlackApi,
  log: Log,
): (root: Required<Destination>) => RootEditor {
  const waiting = new Map<Required<Destination>, Message>()
  const editing = new WeakMap<Required<Destination>, Promise<unknown>>()
  let isBusy = false

  function editNext(): void {
    const [next] = waiting
    isBusy = next !== undefined
    if (!next) return
    const [root, message] = next
    waiting.delete(root)
    const rest = (ms: number): unknown => setTimeout(editNext, ms).unref()
    const done = edit(api, root, message).then(
      () => rest(LIMITS.progressIntervalMs),
      (error: unknown) => {
        log.warn({ err: error }, 'a progress update was dropped')
        rest(retryAfterMs(error) ?? LIMITS.progressIntervalMs)
      },
    )
    editing.set(root, done)
  }

  return (root) => {
    let isClosed = false
    return {
      show(message) {
        if (isClosed) return
        waiting.set(root, message)
        if (!isBusy) editNext()
      },
      async close() {
        isClosed = true
        waiting.delete(root)
        await editing.get(root)
      },
    }
  }
}
