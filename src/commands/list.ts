import { messages } from '../i18n/messages.ts'
import type { Errand } from './errand.ts'
import { listOfWatches } from './watching/list.ts'

export const list: Errand = {
  keywords: { en: 'list', id: 'daftar' },
  aliases: { en: ['list watches', 'watch list'], id: ['daftar pantauan'] },
  takes: (rest) => !rest,
  purpose: 'shows this channel’s watches',
  async prepare(services, asker) {
    return (await listOfWatches(services, asker)) ?? { text: messages[asker.language].watch.none }
  },
}
