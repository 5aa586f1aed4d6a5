import { messages } from '../i18n/messages.ts'
import { asksForGist } from '../report/given.ts'
import { speaksOfFile } from '../report/phrases.ts'
import type { Conclusion } from '../report/report.ts'
import { conclude } from './conclude.ts'
import { inputOf } from './inputs.ts'
import type { Kind } from './kind.ts'
import type { Run } from './run.ts'

/**
 * Has a kind of run ask, once, for the file that its request rests on: before it spends anything, or
 * as soon as its supervisor reads such a limit in the request.
 * A slash command cannot carry one, and one that was attached may be unreadable.
 */
export function askingForFile(kind: Kind, manner: { isFollowUp: boolean }): Kind {
  function question(run: Run): Conclusion | undefined {
    const { topic, clarification, language } = run.request
    const { read, skipped } = run.attached
    const hasJustFailed = skipped.some(({ isNew }) => isNew) && asksForGist(topic)
    const isNeeded =
      speaksOfFile(topic, manner) || run.sourcePolicy.lacksAttachments() || hasJustFailed
    // A pasted table or a forward may be what people call their file.
    const hasOne =
      read.length + run.shownMessages.withRequest.length > 0 ||
      run.messages.all().some(({ blocks }) => blocks.some(({ kind }) => kind === 'table'))
    if (!run.takesFiles || clarification || hasOne || !isNeeded) return undefined
    const { whichFile, anotherFile } = messages[language].outcome
    return conclude(run, {
      type: 'question',
      question: skipped.length > 0 ? anotherFile : whichFile,
    })
  }

  return {
    ...kind,
    async perform(run, conversation, state) {
      const asked = question(run)
      if (!asked) {
        const done = await kind.perform(run, conversation, state)
        return (done.type === 'no-report' && question(run)) || done
      }
      // The supervisor must know the request when the answer wakes it.
      await conversation.keep(run.turns.map(inputOf))
      return asked
    },
    withoutModel: async (run, runError, state) =>
      question(run) ?? kind.withoutModel(run, runError, state),
  }
}
