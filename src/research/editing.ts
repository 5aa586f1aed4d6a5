import { messages } from '../i18n/messages.ts'
import { sha256 } from '../lib/sha256.ts'
import { clip, inGroups } from '../lib/text.ts'
import { type Checks, questionOn } from '../report/checks.ts'
import { withoutAddresses } from '../report/links.ts'
import { isClaim, type Statement } from '../report/statement.ts'
import { askForJson } from './agents/answer.ts'
import type { Conversation } from './agents/contract.ts'
import { verdictsOn } from './agents/penyunting.ts'
import { paragraphs, showPassages, tag } from './agents/prompt.ts'
import { sharedBrief } from './brief.ts'
import type { Run } from './run.ts'
import { hasOutline } from './run-state.ts'

// Code consults the editor, since a supervisor could skip it or brief it.

export interface Editing {
  hasJudged(statement: Statement): boolean
  objectionTo(statement: Statement): string | undefined
}

const MAX_ASKINGS = 2
const MAX_REASON_CHARACTERS = 300
/** A long report goes to the editor in pieces of so many statements, each with only its own passages. */
const STATEMENTS_IN_PIECE = 40
/** Its title, its scope and each of its gaps would otherwise bring all that it cites. */
const MAX_PASSAGES_OF_FRAME = 12

/**
 * Has the editor judge the statements that it has not seen in this run.
 * With `checks`, it is shown each working and asked about each open figure.
 */
export async function edit(
  run: Run,
  conversation: Conversation,
  statements: Statement[],
  checks: Checks = new Map(),
): Promise<Editing> {
  const editing = editingSoFar(run, checks)
  const unseenOf = (some: Statement[]): Statement[] => some.filter((one) => !editing.hasJudged(one))
  const pieces = hasOutline(run)
    ? inGroups(unseenOf(statements), STATEMENTS_IN_PIECE)
    : [statements]
  await Promise.all(
    pieces.map(async (piece) => {
      // An editor that skips statements is asked about those once more.
      for (let asked = 0; asked < MAX_ASKINGS; asked += 1) {
        const unseen = unseenOf(piece)
        if (unseen.length === 0 || !(await judge(run, conversation, unseen, checks))) break
      }
    }),
  )
  return editing
}

/** The verdicts that are stored, with no call. */
export function editingSoFar(run: Run, checks: Checks): Editing {
  const { language } = run.verifyContext
  const verdictOn = (statement: Statement): string | null | undefined =>
    run.checkpoint.verdicts?.[keyOf(statement, checks)]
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
  const cited = statements.flatMap((one) =>
    isClaim(one) || !hasOutline(run) ? one.cites : one.cites.slice(0, MAX_PASSAGES_OF_FRAME),
  )
  const passages = run.passageStore.lookUp(cited)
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
  if (statement.kind !== 'judgement' && statement.kind !== 'estimate') return statement.text
  const basis = statement.restsOn.map((one) => `\nRests on: ${wordingOf(one)}`)
  const workings = statement.kind === 'estimate' ? (checks.get(statement)?.workings ?? []) : []
  if (statement.kind === 'estimate' && workings.length === 0) return statement.text
  const worked = workings.flatMap(({ sum, operands }) => [
    `\nWorking: ${sum}`,
    ...operands.map(
      ({ figure, label, cites }) => `\nInput ${figure}: ${label} (${cites.join() || 'assumed'})`,
    ),
  ])
  return [wordingOf(statement), ...basis, ...worked].join('')
}

/** A statement that a revision leaves as it was keeps its verdict, good or bad. */
function keyOf(statement: Statement, checks: Checks): string {
  const cites = isClaim(statement) ? statement.cites.toSorted() : []
  const identity = JSON.stringify([statement.kind, describe(statement, checks), cites])
  return sha256(identity, 'base64url')
}
