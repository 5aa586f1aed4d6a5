import type { Db } from '../../db/schema.ts'
import { messages } from '../../i18n/messages.ts'
import type { Notice } from '../../report/notice.ts'
import { loadHistory } from '../../research/history.ts'
import type { KindOf } from '../../research/kind.ts'
import type { Command } from '../../threads/commands/command.ts'
import { blankInput } from '../../threads/transaction.ts'
import { fileAskedIn } from './wanted.ts'

export const exporting: Command<{ db: Db; kindOf: KindOf }> = {
  worksTemporarily: true,
  keywords: { en: 'export', id: 'ekspor' },
  takes: (rest) => fileAskedIn(rest) !== undefined,
  isAskedIn: (text) => Boolean(fileAskedIn(text)?.formats.length),
  argument: '(one or more of pdf, docx, xlsx, pptx, md, csv and json) (with evidence, if wanted)',
  purpose: 'posts this thread’s report as a file',

  async prepare({ db, kindOf }, { threadId, author, language }, text) {
    const words = messages[language].sharing
    if (!threadId) return { text: words.needsThread }
    const { current, reports } = await loadHistory(db, threadId, kindOf)
    const { runId } = current ?? reports.at(-1) ?? {}
    if (!runId) return { text: words.noReport }
    const { formats = [], withEvidence = false } = fileAskedIn(text) ?? {}
    const files = (formats.length > 0 ? formats : (['pdf'] as const)).map(
      (format): Notice => ({ text: '', file: { runId, wanted: { format, withEvidence } } }),
    )
    // A command answers with one notice, so each file before the last takes a turn of its own.
    return async ({ take }) => {
      for (const file of files.slice(0, -1)) {
        const input = blankInput('export', author)
        await (await take({ existing: { id: threadId } }, input))?.say(file)
      }
      return files.at(-1)
    }
  },
}
