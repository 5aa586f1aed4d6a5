import { existsSync } from 'node:fs'
import { writeFile } from 'node:fs/promises'
import { parse } from 'node:path'
import { messages } from '../../i18n/messages.ts'
import { messageOf } from '../../lib/errors.ts'
import { caveatsOf } from '../../report/event-card.ts'
import type { Notice } from '../../report/notice.ts'
import type { Outcome } from '../../report/report.ts'
import { joinTimed } from '../../report/times.ts'
import { checklist } from '../../research/progress.ts'
import { rendered, type Surface } from '../../threads/surface.ts'

export interface Screen {
  progress(line: string): void
  outcome(outcome: Outcome, threadId: string): void
  notice(notice: Notice, threadId: string): void
}

export function createTerminal(screen: Screen): Surface {
  return {
    open: async ({ thread }) => ({ card: thread.id }),

    enter: async () => undefined,
    isShared: async () => false,
    isGone: async () => false,
    personOf: async () => ({
      isGone: false,
      zone: Intl.DateTimeFormat().resolvedOptions().timeZone,
    }),

    async announce({ thread, content }) {
      const { heading, lines, status, mark } = content
      const shown = thread.root
        ? [heading, status]
        : [heading, ...lines, status, ...caveatsOf(content)]
      const said = shown.map((one) => one && { ...one, text: [one.text, one.url].join(' ').trim() })
      // A terminal edits nothing, and a run's summary would only repeat its outcome.
      const isNews = !thread.root || status || mark === 'good' || mark === 'closed'
      if (isNews) screen.notice(joinTimed(said, '\n'), thread.id)
      return { root: thread.id }
    },

    async deliver({ thread, content }) {
      rendered(() => screen.outcome(content.outcome, thread.id))
      return 'sent'
    },

    async notify({ thread, content }) {
      rendered(() => screen.notice(content, thread.id))
      return 'sent'
    },

    // Into the working folder, and never over a file that is there.
    async upload({ thread, content: { name, bytes } }) {
      const { name: stem, ext } = parse(name)
      const path = existsSync(name) ? `${stem}-${Date.now()}${ext}` : name
      try {
        await writeFile(path, bytes, { flag: 'wx' })
      } catch (error) {
        return messageOf(error)
      }
      screen.notice({ text: messages[thread.language].sharing.saved(path) }, thread.id)
      return undefined
    },

    takesUnaskedFiles: () => false,

    // No other process posts here.
    removeCopies: async () => undefined,

    async react({ content }) {
      if (content.meaning === 'noted') screen.progress('✓')
      return 'sent'
    },

    // A terminal scrolls, so each step is printed as it starts and as it ends.
    progressOf() {
      const shown = new Set<string>()
      return {
        show(progress) {
          const lines = checklist(progress.filter(({ state }) => state !== 'waiting'))
          for (const line of lines.filter((candidate) => !shown.has(candidate))) {
            shown.add(line)
            screen.progress(line)
          }
        },
        close: async () => undefined,
      }
    },
  }
}
