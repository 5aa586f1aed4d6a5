import type { Checkpoint } from '../../db/tables/runs.ts'
import { messages, type RunError } from '../../i18n/messages.ts'
import type { Conclusion } from '../../report/report.ts'
import type { Conversation } from '../../research/agents/contract.ts'
import { conclude } from '../../research/conclude.ts'
import type { Limits } from '../../research/depths.ts'
import { inputOf } from '../../research/inputs.ts'
import type { Kind } from '../../research/kind.ts'
import type { Run } from '../../research/run.ts'
import { type CheckedText, checkedTextOf, MAX_CLAIMS } from './checked-text.ts'
import { pickClaims, researchClaims } from './claims.ts'
import { slipsIn } from './layout.ts'
import { passagesOnly } from './passages-only.ts'
import { type CheckEntries, type ClaimVerdict, covers } from './types.ts'
import { verdictReport } from './verdict-report.ts'
import { ruleOn, unchecked } from './verdicts.ts'

const LIMITS: Limits = {
  rounds: [{ slices: MAX_CLAIMS }],
  calls: { pemilah: 3, periset: 6 * MAX_CLAIMS, pemeriksa: 3, penyunting: 4, observer: 2 },
  toolCalls: 4,
  quotes: 2,
}

/** The check of someone's draft. Code leads it, so the draft has no supervisor to give orders to. */
export const check: Kind = {
  ownsCard: true,
  isAboutDraft: true,
  // It says "not found" on the strength of its own searches, and a new run has none.
  retriesEmptySlices: true,
  privateTextsIn: ({ claims = [] }: Checkpoint & CheckEntries) => claims.map(({ text }) => text),
  keptOnRetry: ({ claims }: Checkpoint & CheckEntries): Checkpoint & CheckEntries => ({ claims }),
  limits: () => LIMITS,
  perform,
  withoutModel,
}

async function perform(run: Run, conversation: Conversation): Promise<Conclusion> {
  const checkedText = checkedTextOf(run)
  if (!checkedText.text) return nothingToCheck(run)
  run.enter('planning')
  // The supervisor must know what was asked when a follow-up wakes it.
  await conversation.keep(run.turns.map(inputOf))
  const picked = await pickClaims(run, conversation, checkedText)
  if ('runError' in picked) return passagesOnly(run, checkedText, picked.runError)

  const claims = picked.value.slice(0, MAX_CLAIMS)
  await researchClaims(run, conversation, claims)
  const ruled = await ruleOn(run, conversation, claims, checkedText)
  const beyond = picked.value.slice(MAX_CLAIMS).map((claim) => unchecked(claim, 'beyond'))
  const claimVerdicts = [...ruled, ...beyond]
  const report = verdictReport(run, checkedText, [
    ...claimVerdicts,
    ...passedOver(checkedText, claimVerdicts),
  ])
  const canRetry = ruled.some((one) => one.verdict === 'not-checked' && one.why !== 'nowhere')
  return conclude(run, { type: 'report', report }, { canRetry })
}

async function withoutModel(run: Run, runError: RunError): Promise<Conclusion> {
  const checkedText = checkedTextOf(run)
  return checkedText.text ? passagesOnly(run, checkedText, runError) : nothingToCheck(run)
}

/** A model cannot make a sentence with a figure vanish by leaving it out. */
function passedOver(checkedText: CheckedText, claimVerdicts: ClaimVerdict[]): ClaimVerdict[] {
  const slips = slipsIn(checkedText)
  return checkedText.withFigures
    .filter(
      (sentence) =>
        !claimVerdicts.some(
          ({ claim }) => covers(sentence, claim.start) || covers(claim, sentence.start),
        ),
    )
    .filter((sentence) => !slips.some(({ stated }) => covers(sentence, stated.start)))
    .map((sentence) => unchecked(sentence, 'passed-over'))
}

function nothingToCheck(run: Run): Conclusion {
  return conclude(run, {
    type: 'talk',
    text: messages[run.verifyContext.language].check.unreadable,
  })
}
