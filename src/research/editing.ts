import { createHash } from 'node:crypto'
import type { Language } from '../i18n/language.ts'
import { messages } from '../i18n/messages.ts'
import { clip } from '../lib/text.ts'
import { wordingOf } from '../report/checks.ts'
import { workOut } from '../report/estimate.ts'
import { isClaim, type Statement } from '../report/statement.ts'
import { askForJson } from './agents/answer.ts'
import type { Conversation } from './agents/contract.ts'
import { verdictsOn } from './agents/penyunting.ts'
import { paragraphs, showPassages, tag } from './agents/prompt.ts'
import { sharedBrief } from './brief.ts'
import type { Run } from './run.ts'

// Code consults the editor, since a supervisor could skip it or brief it.

export interface Editing {
  hasJudged(statement: Statement): boolean
  objectionTo(statement: Statement): string | undefined
}

const MAX_ASKINGS = 2
const MAX_REASON_CHARACTERS = 300

/** Has the editor judge, in one call, the statements that it has not seen in this run. */
export async function edit(
  run: Run,
  conversation: Conversation,
  statements: Statement[],
): Promise<Editing> {
  const { language } = run.verifyContext
  const verdictOn = (statement: Statement): string | null | undefined =>
    run.checkpoint.verdicts?.[keyOf(statement, language)]
  // An editor that skips statements is asked about those once more.
  for (let asked = 0; asked < MAX_ASKINGS; asked += 1) {
    const unseen = statements.filter((statement) => verdictOn(statement) === undefined)
    if (unseen.length === 0 || !(await judge(run, conversation, unseen))) break
  }
  return {
    hasJudged: (statement) => verdictOn(statement) !== undefined,
    objectionTo(statement) {
      const reason = verdictOn(statement)
      return typeof reason === 'string' ? messages[language].problem.editor(reason) : undefined
    },
  }
}

/** False when the editor gave no answer. */
async function judge(
  run: Run,
  conversation: Conversation,
  statements: Statement[],
): Promise<boolean> {
  const { language } = run.verifyContext
  const shown = statements.map((statement, index) =>
    tag('statement', describe(statement, language), {
      n: index + 1,
      kind: statement.kind,
      cites: isClaim(statement) ? statement.cites.join() : undefined,
    }),
  )
  const passages = run.passageStore.lookUp(statements.flatMap(({ cites }) => cites))
  const brief = paragraphs(sharedBrief(run), showPassages(passages), shown.join('\n'))
  const shape = verdictsOn(statements.length)
  const answer = await askForJson(conversation, { agent: 'penyunting', brief, shape })
  if ('runError' in answer) return false

  const given = statements.flatMap((statement, index) => {
    const own = answer.value.verdicts.filter(({ n }) => n === index + 1)
    const objection = own.find(({ supported }) => !supported)
    const reason = objection ? clip(objection.reason ?? '', MAX_REASON_CHARACTERS) : null
    return own.length > 0 ? [[keyOf(statement, language), reason] as const] : []
  })
  await run.note({ verdicts: { ...run.checkpoint.verdicts, ...Object.fromEntries(given) } })
  return true
}

function describe(statement: Statement, language: Language): string {
  if (statement.kind === 'judgement') {
    const basis = statement.restsOn.map((ground) => `\nRests on: ${wordingOf(ground, language)}`)
    return statement.text + basis.join('')
  }
  const worked = statement.kind === 'estimate' ? workOut(statement, language) : undefined
  if (!worked || 'problem' in worked) return statement.text
  const inputs = worked.inputs.map(
    ({ figure, label, cites }) => `\nInput ${figure}: ${label} (${cites.join() || 'assumed'})`,
  )
  return `${worked.text}\nWorking: ${worked.sum}${inputs.join('')}`
}

/** A statement that a revision leaves as it was keeps its verdict, good or bad. */
function keyOf(statement: Statement, language: Language): string {
  const cites = isClaim(statement) ? statement.cites.toSorted() : []
  const identity = JSON.stringify([statement.kind, describe(statement, language), cites])
  return createHash('sha256').update(identity).digest('base64url')
}
