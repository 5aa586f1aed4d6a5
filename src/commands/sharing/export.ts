import { messages } from '../../i18n/messages.ts'
import { loadHistory } from '../../runs/history.ts'
import type { Errand } from '../errand.ts'
import { fileAskedIn } from './wanted.ts'

export const exporting: Errand = {
  keywords: { en: 'export', id: 'ekspor' },
  takes: (rest) => fileAskedIn(rest) !== undefined,
  isAskedIn: (text) => fileAskedIn(text)?.format !== undefined,
  argument: '(pdf, docx, md or csv) (with evidence, if wanted)',
  purpose: 'posts this thread’s report as a file',

  async prepare({ db }, { threadId, language }, text) {
    const words = messages[language].sharing
    if (!threadId) return { text: words.needsThread }
    const { current, reports } = await loadHistory(db, threadId)
    const { runId } = current ?? reports.at(-1) ?? {}
    const { format = 'pdf', withEvidence = false } = fileAskedIn(text) ?? {}
    return runId
      ? { text: '', file: { runId, wanted: { format, withEvidence } } }
      : { text: words.noReport }
  },
}
