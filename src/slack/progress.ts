import type { Log } from '../log.ts'
import { patiently, retryAfterMs, type SlackApi } from './api.ts'
import { LIMITS } from './limits.ts'
import { edit, type Posted } from './posting.ts'
import type { Message } from './views.ts'

interface CardEditor {
  show(message: Message): void
  close(): Promise<void>
}

export interface Cards {
  editorOf(card: Posted): CardEditor
  /** Makes a card's last edit. Slack's limit on edits is shared, so all progress waits for it. */
  finish(card: Posted, message: Message, signal: AbortSignal): Promise<void>
}

/** Edits the cards of all live runs in turn, at one pace. Each edit shows its run's newest state. */
export function createCards(api: SlackApi, log: Log): Cards {
  const waiting = new Map<Posted, Message>()
  const editing = new WeakMap<Posted, Promise<unknown>>()
  let finishing = 0
  let isBusy = false

  function rest(ms: number = LIMITS.progressIntervalMs): void {
    setTimeout(editNext, ms).unref()
  }

  function editNext(): void {
    const [next] = waiting
    isBusy = next !== undefined
    if (!next) return
    if (finishing > 0) rest()
    else showNow(...next)
  }

  function showNow(card: Posted, message: Message): void {
    waiting.delete(card)
    const done = edit(api, card, message).then(
      () => rest(),
      (error: unknown) => {
        log.warn({ err: error }, 'a progress update was dropped')
        rest(retryAfterMs(error))
      },
    )
    editing.set(card, done)
  }

  function editorOf(card: Posted): CardEditor {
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

  async function finish(card: Posted, message: Message, signal: AbortSignal): Promise<void> {
    finishing += 1
    try {
      await patiently(() => edit(api, card, message), signal)
    } finally {
      finishing -= 1
    }
  }

  return { editorOf, finish }
}
