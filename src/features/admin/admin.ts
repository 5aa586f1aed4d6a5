import { listChanges, recordChange } from '../../db/tables/changes.ts'
import { findPause, setPause } from '../../db/tables/pauses.ts'
import { listSchedules } from '../../db/tables/schedules.ts'
import { channelIdOf, TERMINAL_CHANNEL } from '../../db/tables/threads.ts'
import { LANGUAGES, type Language } from '../../i18n/language.ts'
import { messages } from '../../i18n/messages.ts'
import { clip, timeOf } from '../../lib/text.ts'
import type { Providers } from '../../providers/registry.ts'
import type { Notice } from '../../report/notice.ts'
import type { Asker, Command } from '../../threads/commands/command.ts'
import { scheduleEntry } from '../schedules/manage.ts'
import { listWatchesWithTargets } from '../watches/followed.ts'
import { spendOf, type UsageNeeds } from './usage.ts'

export interface AdminNeeds extends UsageNeeds {
  admins: string[]
  providers: Providers
}

type View = (needs: AdminNeeds) => Promise<Row[]>

interface Row {
  channel: string
  author: string
  text: string
}

/** A command's answer can have five messages. */
const ROWS_IN_A_PAGE = 40
const MAX_ROW_CHARACTERS = 200
const MAX_CHANGES = 1000

const watches: View = async ({ db, providers }) =>
  (await listWatchesWithTargets(db))
    .filter(({ parentId }) => !parentId)
    .map((one) => ({
      ...one,
      text: providers.commandOf(one.watchTarget, one.watchOptions),
    }))

const schedules: View = async ({ db }) =>
  (await listSchedules(db)).map((one) => ({ ...one, text: scheduleEntry(one).text }))

const changes: View = async ({ db }) =>
  (await listChanges(db, MAX_CHANGES)).map((one) => ({
    ...one,
    text: `${timeOf(one.madeAt)} · ${one.text}`,
  }))

const VIEWS = { watches, schedules, changes }

/** What it shows spans channels, so only its asker sees it. */
export const admin: Command<AdminNeeds> = {
  keywords: { en: 'admin', id: 'admin' },
  worksAnywhere: true,
  takes: (rest) => !rest || orderIn(rest) !== undefined,

  async prepare(needs, given, text) {
    const { order = 'overview', page = 1, language } = orderIn(text) ?? {}
    const asker = language === 'id' ? { ...given, language } : given
    const words = messages[asker.language].admin
    const isAdmin = needs.admins.includes(asker.author) || asker.channel === TERMINAL_CHANNEL
    if (!isAdmin) return { text: words.notAdmin }
    if (order === 'overview') return { ...(await overview(needs, asker)), isSecret: true }
    if (order === 'pause' || order === 'resume') {
      return async ({ db }) => {
        await setPause(db, order === 'pause' ? asker.author : undefined)
        await recordChange(db, asker, `admin ${order}`)
        return { text: order === 'pause' ? words.paused : words.resumed }
      }
    }
    return { ...pageOf(await VIEWS[order](needs), order, page, asker), isSecret: true }
  },
}

async function overview(needs: AdminNeeds, asker: Asker): Promise<Notice> {
  const words = messages[asker.language].admin
  const pause = await findPause(needs.db)
  const { lines, names } = await spendOf(needs, asker)
  const scheduled = await listSchedules(needs.db)
  const counts = words.counts((await watches(needs)).length, scheduled.length)
  const state = pause ? words.pausedBy(pause.author) : words.running
  const text = [state, counts, '', ...lines].join('\n')
  return { text, names: [...names, pause?.author ?? ''] }
}

function pageOf(rows: Row[], view: string, page: number, { language }: Asker): Notice {
  const words = messages[language]
  const shown = rows.slice((page - 1) * ROWS_IN_A_PAGE, page * ROWS_IN_A_PAGE)
  const lines = shown.map(
    ({ channel, author, text }) =>
      `${channelIdOf(channel)} · ${author} · ${clip(text, MAX_ROW_CHARACTERS)}`,
  )
  const next = {
    label: words.evidence.next,
    action: { type: 'say', text: `admin ${view} ${page + 1}` },
  } as const
  return {
    text: lines.join('\n') || words.admin.nothing,
    names: shown.flatMap(({ channel, author }) => [channelIdOf(channel), author]),
    buttons: rows.length > page * ROWS_IN_A_PAGE ? [next] : [],
  }
}

const ORDERS = ['overview', 'pause', 'resume', 'watches', 'schedules', 'changes'] as const

type Order = (typeof ORDERS)[number]

/** Near misses count, or "admin unpause" would start a report. "Admin fees" is still a topic. */
const WORDS: Record<Language, Record<Order, string>> = {
  en: {
    overview: 'help|status|usage|list|stop',
    pause: 'pause',
    resume: 'resume|unpause|continue',
    watches: 'watch(?:es)?',
    schedules: 'schedules?',
    changes: 'changes?',
  },
  id: {
    overview: 'bantuan|pemakaian|daftar|berhenti',
    pause: 'jeda',
    resume: 'lanjut(?:kan)?',
    watches: 'pantau(?:an)?',
    schedules: 'jadwal',
    changes: 'perubahan',
  },
}
const ENDING = '(?: (?:([1-9]\\d{0,3})|now|all|riset|please|sekarang|semua|dulu))?[.!?]*'

/** Reads what follows "admin". */
function orderIn(text: string): { order: Order; page: number; language: Language } | undefined {
  for (const language of LANGUAGES) {
    for (const order of ORDERS) {
      const found = new RegExp(`^(?:${WORDS[language][order]})${ENDING}$`, 'i').exec(text)
      if (found) return { order, page: Number(found[1] ?? 1), language }
    }
  }
  return undefined
}
