import { EventEmitter, once } from 'node:events'
import type { Outcome } from '../evidence/report.ts'
import { checklist } from '../runs/progress.ts'
import type { Surface } from '../threads/surface.ts'

export interface Terminal extends Surface {
  /** The next outcome to be delivered. Ask for it before causing it. */
  nextOutcome(): Promise<{ outcome: Outcome; root: string }>
}

export function createTerminal(showLine: (line: string) => void): Terminal {
  const outcomes = new EventEmitter<{ outcome: [{ outcome: Outcome; root: string }] }>()
  return {
    open: async ({ thread }) => ({ root: thread.id, isShared: false }),

    async deliver({ thread, content: { outcome } }) {
      outcomes.emit('outcome', { outcome, root: thread.id })
      return 'sent'
    },

    // A terminal scrolls, so each step is printed as it starts and as it ends.
    watch() {
      const shown = new Set<string>()
      return {
        show(progress) {
          const lines = checklist(progress.filter(({ state }) => state !== 'waiting'))
          for (const line of lines.filter((candidate) => !shown.has(candidate))) {
            shown.add(line)
            showLine(line)
          }
        },
        close: async () => undefined,
      }
    },

    nextOutcome: async () => (await once(outcomes, 'outcome'))[0],
  }
}
