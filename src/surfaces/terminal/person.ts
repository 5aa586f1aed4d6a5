import { randomUUID } from 'node:crypto'
import { setTimeout as sleep } from 'node:timers/promises'
import { TERMINAL_CHANNEL } from '../../db/tables/threads.ts'
import type { Action, Notice } from '../../report/notice.ts'
import type { Request } from '../../report/request.ts'
import type { Router } from '../../threads/router/router.ts'

/** The person at the terminal, who is in one thread at a time. */
export interface Person {
  /** As with a slash command. A request opens a thread, and the person moves to it. */
  command(text: string, request?: Request): Promise<Notice | undefined>
  /** False when the person is in no thread. */
  reply(text: string): Promise<boolean>
  click(threadId: string, action: Action): Promise<void>
  /** Resolves when the person's threads have nothing left to run or to say. */
  idle(): Promise<void>
}

const SENDER = { channel: TERMINAL_CHANNEL, author: 'terminal' }
const IDLE_POLL_MS = 100

export function createPerson(router: Router): Person {
  const threads: string[] = []
  return {
    async command(text, request) {
      const slash = { ...SENDER, key: randomUUID(), ref: null, text }
      const { thread, ...told } = await router.command(slash, request)
      if (!thread) return told
      threads.push(thread.id)
      // A reply needs the thread's root.
      while (!(await router.find({ id: thread.id }))?.root) await sleep(IDLE_POLL_MS)
      return undefined
    },

    async reply(text) {
      const id = threads.at(-1)
      const root = id && (await router.find({ id }))?.root
      if (!root) return false
      const key = randomUUID()
      const manner = { addressee: 'riset' } as const
      await router.message({
        ...SENDER,
        ...manner,
        key,
        ref: key,
        root,
        text,
        context: async () => ({ earlier: [] }),
      })
      return true
    },

    async click(threadId, action) {
      await router.click(threadId, { author: SENDER.author, key: randomUUID() }, action)
    },

    async idle() {
      for (const id of threads) {
        while (!(await router.isIdle(id))) await sleep(IDLE_POLL_MS, undefined, { ref: false })
      }
    },
  }
}
