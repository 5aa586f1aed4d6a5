import type { Db } from '../db/schema.ts'
import { recordChange } from '../db/tables/changes.ts'
import { listNotes, lockNotes, setNotes } from '../db/tables/notes.ts'
import { listSchedules } from '../db/tables/schedules.ts'
import { sitesBannedIn } from '../evidence/banned-sites.ts'
import { isLive } from '../evidence/goal.ts'
import { siteNamesIn } from '../evidence/links.ts'
import type { Notice } from '../evidence/notice.ts'
import type { Messages } from '../i18n/en.ts'
import type { Language } from '../i18n/language.ts'
import type { Taking } from '../threads/taking.ts'

interface InChannel {
  db: Db
  channel: string
  author: string
  words: Messages
}

interface InThread extends InChannel {
  taking: Taking
}

/** A command that code carries out at intake. Listing one here also lets the supervisor propose it. */
export type Control = {
  keywords: Record<Language, string>
  /** What follows the colon, for one that has one. */
  argument?: string
  /** For the supervisor. Left out for one that it has no reason to propose. */
  purpose?: string
  /** Whether it is obeyed in a muted thread with no mention. */
  piercesMute?(taking: Taking): Promise<boolean>
} & (
  | { needsThread: false; run(context: InChannel, argument: string): Promise<Notice> }
  | { needsThread: true; run(context: InThread, argument: string): Promise<Notice | undefined> }
)

const MAX_NOTES = 20
const MAX_NOTE_CHARACTERS = 300

export const stop: Control = {
  keywords: { en: 'stop', id: 'berhenti' },
  purpose: 'halts the work in this thread',
  piercesMute: async (taking) => isLive(taking.thread.goal) || taking.isRunning(),
  needsThread: true,
  async run({ db, channel, taking, words }) {
    const dropped = await taking.stop()
    if (dropped > 0) return { text: words.notice.dropped(dropped) }
    if (isLive(taking.thread.goal)) return undefined
    if (taking.thread.pendingQuestion) return { text: words.outcome.stopped(0) }
    if (await taking.isRunning()) return undefined
    const hasSchedule = (await listSchedules(db, channel)).some(({ pause }) => !pause)
    return {
      text: [words.notice.nothingRunning, ...(hasSchedule ? [words.schedule.goesOn] : [])].join(
        ' ',
      ),
    }
  },
}

const muting = (isMuted: boolean, keywords: Control['keywords'], purpose: string): Control => ({
  keywords,
  purpose,
  piercesMute: async () => !isMuted,
  needsThread: true,
  async run({ taking, words }) {
    await taking.change({ isMuted })
    return { text: isMuted ? words.notice.muted : words.notice.unmuted }
  },
})

const later: Control = {
  keywords: { en: 'later', id: 'nanti' },
  argument: 'question',
  needsThread: true,
  run: ({ taking }, text) => taking.relay('later', text).then(() => undefined),
}

const forgetThread: Control = {
  keywords: { en: 'forget', id: 'lupakan' },
  purpose: 'deletes all that Riset holds on this thread',
  needsThread: true,
  run: async ({ words }) => ({
    text: words.notice.confirmForget,
    buttons: [{ label: words.button.forget, action: { type: 'forget-thread' } }],
  }),
}

const remember: Control = {
  keywords: { en: 'remember', id: 'ingat' },
  argument: 'note',
  purpose:
    'adds a lasting note for this channel, such as its audience, language or style, or "never cite example.com"',
  needsThread: false,
  async run({ db, channel, author, words }, note) {
    if (note.length > MAX_NOTE_CHARACTERS)
      return { text: words.intake.tooLong(note.length, MAX_NOTE_CHARACTERS) }
    const notes = await lockNotes(db, channel)
    if (!notes.includes(note)) {
      if (notes.length >= MAX_NOTES) return { text: words.notice.notesFull(MAX_NOTES) }
      await setNotes(db, channel, [...notes, note])
      await recordChange(db, { channel, author }, `remember: ${note}`)
    }
    const banned = sitesBannedIn(note).join(', ')
    const [site] = siteNamesIn(note)
    const effect = banned ? words.notice.banned(banned) : site && words.notice.notBanned(site)
    return { text: [words.notice.remembered(note), effect].join('\n').trim() }
  },
}

const memory: Control = {
  keywords: { en: 'memory', id: 'ingatan' },
  purpose: 'lists this channel’s notes',
  needsThread: false,
  async run({ db, channel, words }) {
    const listed = (await listNotes(db, channel)).map((note, index) => `${index + 1}. ${note}`)
    return {
      text: listed.length > 0 ? [words.notice.notes, ...listed].join('\n') : words.notice.noNotes,
    }
  },
}

const forgetNote: Control = {
  keywords: { en: 'forget', id: 'lupakan' },
  argument: 'the note’s number or its whole text',
  purpose: 'removes one of this channel’s notes',
  needsThread: false,
  async run({ db, channel, author, words }, which) {
    const notes = await lockNotes(db, channel)
    const note = notes.find(
      (text, index) => which === text || Number(which.replace('#', '')) === index + 1,
    )
    if (!note) return { text: words.notice.noSuchNote }
    await setNotes(
      db,
      channel,
      notes.filter((other) => other !== note),
    )
    await recordChange(db, { channel, author }, `forget: ${note}`)
    return { text: words.notice.noteForgotten(note) }
  },
}

export const CONTROLS: readonly Control[] = [
  stop,
  muting(true, { en: 'mute', id: 'diam' }, 'has Riset answer in this thread only when mentioned'),
  muting(false, { en: 'unmute', id: 'bicara' }, 'undoes mute'),
  later,
  forgetThread,
  remember,
  memory,
  forgetNote,
]
