import type { Db } from '../../../db/schema.ts'
import { listWatches } from '../../../db/tables/watches.ts'
import { messages } from '../../../i18n/messages.ts'
import type { Providers } from '../../../providers/registry.ts'
import { joinTimed } from '../../../report/times.ts'
import type { Access } from '../../../threads/access.ts'
import type { Command } from '../../../threads/commands/command.ts'
import { activityLines, stateLines } from '../activity.ts'
import { followedIn, liveliest } from '../followed.ts'

const DAYS = 7
/** Shared among the channel's watch targets. */
const MAX_LINES = 20
const MIN_LINES = 3

/** The state and the record as they are, which needs no model. */
export const activity: Command<{ db: Db; access: Access; providers: Providers }> = {
  keywords: { en: 'activity', id: 'aktivitas' },
  takes: (rest) => !rest,
  purpose: 'lists the week’s events in what this channel watches',

  async prepare({ db, access, providers }, { channel, language }) {
    const words = messages[language]
    const watches = await listWatches(db, { channel })
    if (watches.length === 0) return { text: words.watch.none }
    const all = await followedIn(db, access, channel)
    const busy = liveliest(all, providers).filter(
      ({ watchTarget }) => watchTarget.heardAt || watchTarget.providerErrors.all,
    )
    const rest = all.filter((followed) => !busy.includes(followed))
    const heard = all.filter(({ watchTarget }) => watchTarget.heardAt).flatMap((one) => one.watches)
    const idle = rest.filter((one) =>
      one.watches.some(
        ({ id, parentId }) => !parentId && !heard.some((member) => member.parentId === id),
      ),
    )
    const unshown = rest.filter(({ watchTarget }) => watchTarget.heardAt).length
    const asked = { days: DAYS, limit: Math.max(MIN_LINES, Math.ceil(MAX_LINES / busy.length)) }
    const parts = busy.map(async (followed) => {
      const state = await stateLines({ db, providers }, followed, language)
      const events = await activityLines({ db, providers }, followed, asked, language)
      return joinTimed([...state, '', ...events], '\n')
    })
    const names = idle.map(({ watchTarget }) => watchTarget.details.name).join(', ')
    const isAnyPaused = all.flatMap((followed) => followed.watches).length < watches.length
    const remarks = [
      idle.length > 0 && `${names}: ${words.watch.notHeard}`,
      unshown > 0 && words.owner.unshown(unshown),
      isAnyPaused && words.watch.paused,
    ]
    const said = joinTimed([...(await Promise.all(parts)), ...remarks], '\n\n')
    return { ...said, targetKeys: all.map(({ watchTarget }) => watchTarget.key) }
  },
}
