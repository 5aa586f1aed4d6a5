import { messages, type RunError } from '../../i18n/messages.ts'
import type { Conclusion, Removed } from '../../report/report.ts'
import { withCaveat } from '../../research/conclude.ts'
import { quotesOnly } from '../../research/quotes-only.ts'
import type { Run } from '../../research/run.ts'
import { eventKind, writeUp } from '../event-kind.ts'

const FILTERED = `The last notification lists what is new in a feed, on a page or in data that this channel watches.
Code has stored it as evidence, and there is nothing to research. The standing instruction says what matters
to the channel, in either language. If any one entry bears on that, delegate to penulis.
If none does, the instruction rules this event out.`

/** A feed's new items or a page's changes, as a note that the whole channel sees. */
export const news = eventKind({
  async lead(run, conversation) {
    const briefing = run.request.instruction ? FILTERED : undefined
    return broadcast(await writeUp(run, conversation, quote, briefing))
  },
  withoutModel: async (run, runError) => broadcast(await quote(run, runError)),
  limits: {
    calls: { supervisor: 3, penulis: 4, penyunting: 4, observer: 1 },
    quotes: 1,
    form: `This is a short note on what is new in a watched feed or page. Give one to five statements
in "answer", and no title, scope, sections or gaps. If there is a standing instruction, report only
what bears on it. Lead with what matters most. Where a passage has changed, give the old and the new
value in one statement that cites both passages. Of a removed passage, say only that the page no
longer has it.`,
  },
})

async function quote(run: Run, runError: RunError, removed?: Removed[]): Promise<Conclusion> {
  const { instruction, language } = run.request
  const quoted = await quotesOnly(run, runError, removed)
  return withCaveat(quoted, instruction && messages[language].feed.notApplied)
}

/** A note is one of many in its thread, so it never becomes the thread's answer. */
function broadcast(conclusion: Conclusion): Conclusion {
  return { ...conclusion, isHeadline: false, isBroadcast: conclusion.type === 'report' }
}
