import { createHash } from 'node:crypto'
import { messages } from '../i18n/messages.ts'
import { clip } from '../lib/text.ts'
import { type Checks, questionOn } from '../report/checks.ts'
import { withoutAddresses } from '../report/links.ts'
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

/**
 * Has the editor judge, in one call, the statements that it has not seen in this run.
 * With `checks`, it is shown each working and asked about each open figure.
 */
export async function edit(
  run: Run,
  conversation: Conversation,
  statements: Statement[],
  checks: Checks = new Map(),
): Promise<Editing> {
  const { language } = run.verifyContext
  const verdictOn = (statement: Statement): string | null | undefined =>
    run.checkpoint.verdicts?.[keyOf(statement, checks)]
  // An editor that skips statements is asked about those once more.
  for (let asked = 0; asked < MAX_ASKINGS; asked += 1) {
    const unseen = statements.filter((statement) => verdictOn(statement) === undefined)
    if (unseen.length === 0 || !(await judge(run, conversation, unseen, checks))) break
  }
  return {
    hasJudged: (statement) => verdictOn(statement) !== undefined,
    objectionTo(statement) {
      const reason = verdictOn(statement)
      return typeof reason === 'string'
        ? messages[language].problem.editor(withoutAddresses(reason))
        : undefined
    },
  }
}

/** False when the editor gave no answer. */
async function judge(
  run: Run,
  conversation: Conversation,
  statements: Statement[],
  checks: Checks,
): Promise<boolean> {
  const { language } = run.verifyContext
  const shown = statements.flatMap((statement, index) => {
    const n = index + 1
    const cites = isClaim(statement) ? statement.cites.join() : undefined
    const checked = checks.get(statement)
    const question = checked && questionOn(checked, language)
    return [
      tag('statement', describe(statement, checks), { n, kind: statement.kind, cites }),
      ...(question ? [tag('open-figures', question, { n })] : []),
    ]
  })
  const passages = run.passageStore.lookUp(statements.flatMap(({ cites }) => cites))
  const brief = paragraphs(sharedBrief(run), showPassages(passages), shown.join('\n'))
  const shape = verdictsOn(statements.length)
  const answer = await askForJson(conversation, { agent: 'penyunting', brief, shape })
  if ('runError' in answer) return false

  const given = statements.flatMap((statement, index) => {
    const own = answer.value.verdicts.filter(({ n }) => n === index + 1)
    const objection = own.find(({ supported }) => !supported)
    const reason = objection ? clip(objection.reason ?? '', MAX_REASON_CHARACTERS) : null
    return own.length > 0 ? [[keyOf(statement, checks), reason] as const] : []
  })
  await run.note({ verdicts: { ...run.checkpoint.verdicts, ...Object.fromEntries(given) } })
  return true
}

function describe(statement: Statement, checks: Checks): string {
  const wordingOf = (one: Statement): string => checks.get(one)?.text ?? one.text
  if (statement.kind === 'judgement') {
    const basis = statement.restsOn.map((one) => `\nRests on: ${wordingOf(one)}`)
    return statement.text + basis.join('')
  }
  const [worked] = statement.kind === 'estimate' ? (checks.get(statement)?.workings ?? []) : []
  if (!worked) return statement.text
  const inputs = worked.operands.map(
    ({ figure, label, cites }) => `\nInput ${figure}: ${label} (${cites.join() || 'assumed'})`,
  )
  return `${wordingOf(statement)}\nWorking: ${worked.sum}${inputs.join('')}`
}

/** A statement that a revision leaves as it was keeps its verdict, good or bad. */
function keyOf(statement: Statement, checks: Checks): string {
  const cites = isClaim(statement) ? statement.cites.toSorted() : []
  const identity = JSON.stringify([statement.kind, describe(statement, checks), cites])
  return createHash('sha256').update(identity).digest('base64url')
}
