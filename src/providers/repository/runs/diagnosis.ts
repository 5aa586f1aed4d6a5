import { messages, type RunError } from '../../../i18n/messages.ts'
import type { Conclusion } from '../../../report/report.ts'
import { conclude, isTransient } from '../../../research/conclude.ts'
import type { Run } from '../../../research/run.ts'
import { eventKind, writeUp } from '../../event-kind.ts'

/** Why a CI run failed. */
export const diagnosis = eventKind({
  lead: (run, conversation) => writeUp(run, conversation, undiagnosed),
  withoutModel: undiagnosed,
  limits: {
    calls: { supervisor: 3, penulis: 4, penyunting: 4, observer: 1 },
    quotes: 0,
    form: `This is the diagnosis of a failed CI run, for the engineer who must mend it. Code shows the
log's lines below it. Give three to five statements in "answer", and no title, scope or sections:
1. A fact: what failed, by its test or file, and with what error. Name the job and the step.
2. A fact on what lies behind that. If the change under test bears on it (a passage whose source is a
   diff, not one printed in the log), say how, and name the commit or pull request.
3. A judgement: the likely cause. Blame the change only if the passages link it to the error, and
   say so if it looks like the network, the runner or a dependency instead.
4. A judgement: the next step.
Look past lines that only report that something before them failed. Put the log's own words in quotes,
but no web address. A judgement may hold only the numbers and versions of its basis. If the
log does not show the cause, say that in "gaps" and do not guess.`,
  },
})

async function undiagnosed(run: Run, runError: RunError): Promise<Conclusion> {
  const words = messages[run.verifyContext.language]
  const text = words.event.undiagnosed(words.runError[runError])
  return conclude(run, { type: 'undiagnosed', text }, { canRetry: isTransient(runError) })
}
