import { listChanges } from '../../db/tables/changes.ts'
import { messages } from '../../i18n/messages.ts'
import { timeOf } from '../../signals/wording.ts'
import type { Errand } from '../errand.ts'

const MAX_LISTED = 20

export const changes: Errand = {
  keywords: { en: 'list changes', id: 'daftar perubahan' },
  takes: (rest) => !rest,
  purpose: 'shows who changed this channel’s watches, schedules and notes',

  async prepare({ db, channels }, { channel, language }) {
    const words = messages[language].admin
    // The record names private repositories.
    if (await channels.isShared(channel)) return { text: words.notInShared }
    const made = await listChanges(db, MAX_LISTED, channel)
    const lines = made.map(({ madeAt, author, text }) => `${timeOf(madeAt)} · ${author} · ${text}`)
    return { text: lines.join('\n') || words.noChanges, names: made.map(({ author }) => author) }
  },
}
