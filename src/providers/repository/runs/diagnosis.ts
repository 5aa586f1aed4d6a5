import { messages, type RunError } from '../../../i18n/messages.ts'
import { unique } from '../../../lib/text.ts'
import { linesOf } from '../../../report/draft.ts'
import { type Conclusion, isWritten, type Line } from '../../../report/report.ts'
import { conclude, isTransient } from '../../../research/conclude.ts'
import type { Run } from '../../../research/run.ts'
import { eventKind, writeUp } from '../../event-kind.ts'
import { nameOfCommit, type Suspect } from '../suspects.ts'

/** As short as Git abbreviates one. */
const MIN_ID_CHARACTERS = 7

/** Why a CI run failed. */
export const diagnosis = eventKind({
  lead: async (run, conversation, { suspects }) =>
    withLikelyCause(run, await writeUp(run, conversation, undiagnosed), suspects),
  withoutModel: undiagnosed,
  limits: {
    calls: { supervisor: 3, penulis: 4, penyunting: 4, observer: 1 },
    quotes: 0,
    form: `This is the diagnosis of a failed CI run, for the engineer who must mend it. Code shows the
log's lines below it. Give three to five statements in "answer", and no title, scope or sections:
1. A fact: what failed, by its test or file, and with what error. Name the job and the step.
2. A fact on what lies behind that. Weigh every commit that you are shown: the newest is no likelier than
   the others. If one's diff bears on the error (a passage whose source is a diff, not one printed in
   the log), quote the changed lines, cite that diff and name the commit.
3. A judgement: the likely cause. Blame a commit only if the passages link its diff to the error. Then
   rest the judgement on both facts, and add "blames": "the commit's id" to it. If two fit equally, or
   it looks like the network, the runner or a dependency, say that and leave "blames" out.
4. A judgement: the next step.
If a failed test is a known flake, say so, and diagnose the others first.
Look past lines that only report that something before them failed. Put the log's own words in quotes,
but no web address. A judgement may hold only the numbers and versions of its basis. If the
log does not show the cause, say that in "gaps" and do not guess.`,
  },
})

/** A judgement may blame only a commit that was read, and whose diff it rests on. Any other blame is removed. */
function withLikelyCause(run: Run, conclusion: Conclusion, suspects: Suspect[] = []): Conclusion {
  if (conclusion.type !== 'report' || !isWritten(conclusion)) return conclusion
  const words = messages[run.verifyContext.language]
  const blamedBy = ({ blames = '', citations }: Line): Suspect | undefined => {
    const cited = run.passageStore.lookUp(citations.map(({ passage }) => passage))
    return suspects.find(
      ({ id, diffs }) =>
        blames.length >= MIN_ID_CHARACTERS &&
        id.startsWith(blames.toLowerCase()) &&
        cited.some(({ source }) => diffs.includes(source.location)),
    )
  }
  const { report } = conclusion
  const blaming = linesOf(report).filter(({ blames }) => blames)
  const unfounded = blaming.filter((line) => !blamedBy(line))
  const founded = (lines: Line[]): Line[] => lines.filter((line) => !unfounded.includes(line))
  const [cause, rival] = unique(blaming.flatMap((line) => blamedBy(line) ?? []))
  const likeliest = rival ? undefined : cause
  const verdict = likeliest
    ? words.commits.likeliest(nameOfCommit(likeliest, words))
    : words.commits.cannotTell
  return {
    ...conclusion,
    report: {
      ...report,
      answer: founded(report.answer),
      sections: report.sections.map((section) => ({ ...section, body: founded(section.body) })),
      disagreements: founded(report.disagreements),
      removed: [
        ...report.removed,
        ...unfounded.map(({ text }) => ({ text, reason: words.commits.unfounded })),
      ],
    },
    caveats: [...(suspects.length > 0 ? [verdict] : []), ...conclusion.caveats],
    likelyCause: likeliest && { commit: likeliest.id, url: likeliest.url, login: likeliest.login },
  }
}

async function undiagnosed(run: Run, runError: RunError): Promise<Conclusion> {
  const words = messages[run.verifyContext.language]
  const text = words.event.undiagnosed(words.runError[runError])
  return conclude(run, { type: 'undiagnosed', text }, { canRetry: isTransient(runError) })
}
