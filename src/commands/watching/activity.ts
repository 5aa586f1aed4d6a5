import { messages } from '../../i18n/messages.ts'
import { activityLines, stateLines } from '../../signals/activity.ts'
import { followedIn } from '../../signals/watched.ts'
import type { Errand } from '../errand.ts'

const DAYS = 7
/** Shared among the channel's origins. */
const MAX_LINES = 20

/** The state and the record as they are, which needs no model. */
export const activity: Errand = {
  keywords: { en: 'activity', id: 'aktivitas' },
  takes: (rest) => !rest,
  purpose: 'lists the week’s events in what this channel watches',

  async prepare({ db, access }, { channel, language }) {
    const words = messages[language]
    const all = await followedIn(db, access, channel)
    const asked = { days: DAYS, limit: Math.ceil(MAX_LINES / all.length) }
    const parts = all.map(async (followed) => {
      const state = (await stateLines(db, followed, words)).slice(0, asked.limit + 1)
      return [...state, '', ...(await activityLines(db, followed, asked, words))].join('\n')
    })
    return { text: (await Promise.all(parts)).join('\n\n') || words.watch.none }
  },
}
