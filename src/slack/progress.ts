import type { Log } from '../log.ts'
import { retryAfterMs, type SlackApi } from './api.ts'
import { LIMITS } from './limits.ts'
import { edit, type Posted } from './posting.ts'
import type { Message } from './views.ts'

export interface CardEditor {
  show(message: Message): void
  close(): Promise<void>
}

/** Edits the cards of all live runs in turn, at one pace. Each edit shows its run's newest state. */
export function createCardEditors(api: SlackApi, log: Log): (card: Posted) => CardEditor {
  const waiting = new Map<Posted, Message>()
  const editing = new WeakMap<Posted, Promise<unknown>>()
  let isBusy = false

  function editNext(): void {
    const [next] = waiting
    isBusy = next !== undefined
    if (!next) return
    const [card, message] = next
    waiting.delete(card)
    const rest = (ms: number): unknown => setTimeout(editNext, ms).unref()
    const done = edit(api, card, message).then(
      () => rest(LIMITS.progressIntervalMs),
      (error: unknown) => {
        log.warn({ err: error }, 'a progress update was dropped')
        rest(retryAfterMs(error) ?? LIMITS.progressIntervalMs)
      },
    )
    editing.set(card, done)
  }

  return (card) => {
    let isClosed = false
    return {
      show(message) {
        if (isClosed) return
        waiting.set(card, message)
        if (!isBusy) editNext()
      },
      async close() {
        isClosed = true
        waiting.delete(card)
        await editing.get(card)
      },
    }
  }
}
