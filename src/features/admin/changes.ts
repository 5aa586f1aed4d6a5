import type { Db } from '../../db/schema.ts'
import { listChanges } from '../../db/tables/changes.ts'
import { listTargets } from '../../db/tables/watch-targets.ts'
import { messages } from '../../i18n/messages.ts'
import { timeOf } from '../../lib/text.ts'
import type { Access } from '../../threads/access.ts'
import type { Command } from '../../threads/commands/command.ts'

const MAX_LISTED = 20

export const changes: Command<{ db: Db; access: Access }> = {
  keywords: { en: 'list changes', id: 'daftar perubahan' },
  aliases: { en: ['list change'] },
  takes: (rest) => !rest,
  purpose: 'shows who changed this channel’s watches, schedules, goals and notes',

  async prepare({ db, access }, { channel, language }) {
    const words = messages[language].admin
    const made = await listChanges(db, MAX_LISTED, channel)
    const watchTargets = await listTargets(
      db,
      made.flatMap(({ targetKey }) => targetKey ?? []),
    )
    const bars = await access.barsTo(watchTargets, channel)
    const visible = watchTargets.filter((_, index) => !bars[index]).map(({ key }) => key)
    const lines = made.map(({ madeAt, author, text, targetKey }) => {
      const shown = !targetKey || visible.includes(targetKey) ? text : words.hiddenWatch
      return `${timeOf(madeAt)} · ${author} · ${shown}`
    })
    const names = made.map(({ author }) => author)
    return { text: lines.join('\n') || words.noChanges, names, targetKeys: visible }
  },
}
