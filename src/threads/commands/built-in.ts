import { findOpenRun } from '../../db/tables/runs.ts'
import { channelIdOf } from '../../db/tables/threads.ts'
import type { Messages } from '../../i18n/en.ts'
import type { Notice } from '../../report/notice.ts'
import { ongoingIn, type ThreadTransaction } from '../transaction.ts'
import { type Command, inThread } from './command.ts'
import type { Keywords } from './keywords.ts'

export const stop = inThread({
  keywords: { en: 'stop', id: 'berhenti' },
  purpose: 'halts the work in this thread',
  piercesMute: async (tx) => ongoingIn(tx.features, tx.thread) !== undefined || tx.isRunning(),
  run: ({ tx, words }) => stopThread(tx, words),
})

/** Returns what there is to say, where no card or ongoing work will say it. */
export async function stopThread(
  tx: ThreadTransaction,
  words: Messages,
): Promise<Notice | undefined> {
  const { db, thread, features } = tx
  const ongoing = ongoingIn(features, thread)
  const dropped = await tx.stop()
  await ongoing?.recordStop(tx)
  if (dropped > 0) return { text: words.notice.dropped(dropped) }
  if (ongoing) return undefined
  if (thread.pendingQuestion) return { text: words.outcome.stopped(0) }
  const open = await findOpenRun(db, thread.id)
  // Its card says so only when its turn comes.
  if (open) return open.startedAt ? undefined : { text: words.admin.notBegun }
  const lines = [words.notice.nothingRunning]
  for (const feature of features) lines.push((await feature.outlastsStop?.(tx, words)) ?? '')
  return { text: lines.filter(Boolean).join(' ') }
}

const muting = (isMuted: boolean, keywords: Keywords, purpose: string): Command =>
  inThread({
    keywords,
    purpose,
    piercesMute: async () => !isMuted,
    async run({ tx, words }) {
      await tx.change({ isMuted })
      return { text: isMuted ? words.notice.muted : words.notice.unmuted }
    },
  })

const later = inThread({
  keywords: { en: 'later', id: 'nanti' },
  argument: 'question',
  run: ({ tx }, text) => tx.relay('later', text).then(() => undefined),
})

const forgetThread = inThread({
  keywords: { en: 'forget', id: 'lupakan' },
  purpose: 'deletes all that Riset holds on this thread',
  run: async ({ tx, words }) => ({
    text: channelIdOf(tx.thread.channel).startsWith('D')
      ? `${words.notice.confirmForget} ${words.notice.followUpsKeepCopies}`
      : words.notice.confirmForget,
    buttons: [{ label: words.button.forget, action: { type: 'forget-thread' } }],
  }),
})

/** The commands that every thread has, whatever features are registered. */
export const BUILT_IN: readonly Command[] = [
  stop,
  muting(true, { en: 'mute', id: 'diam' }, 'has Riset answer in this thread only when mentioned'),
  muting(false, { en: 'unmute', id: 'bicara' }, 'undoes mute'),
  later,
  forgetThread,
]
