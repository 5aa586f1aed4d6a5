import type { Baseline, Observation } from '../../../report/baseline.ts'
import type { Statement } from '../../../report/statement.ts'
import type { Conversation } from '../../../research/agents/contract.ts'
import { edit } from '../../../research/editing.ts'
import type { Run } from '../../../research/run.ts'
import type { Comparison } from './compare.ts'
import { passagesOf } from './lead.ts'

export interface Review {
  /** The findings that may not be shown. */
  rejected: Observation[]
  /** The known facts that today's text still supports. */
  upheld: Observation[]
  isUnreviewed: boolean
}

/**
 * Findings are a model's words, so those that will be shown pass the editor. In the same call it
 * judges each fact in doubt by today's text. One that it does not judge is news.
 */
export async function review(
  run: Run,
  conversation: Conversation,
  { changes, doubts }: Comparison,
  now: Baseline,
): Promise<Review> {
  const statementOf = async (one: Observation, age: 'old' | 'fresh'): Promise<Statement> => {
    const cites = (await passagesOf(run, one, age)).map(({ id }) => id)
    return { kind: 'fact', text: one.text, cites, restsOn: [] }
  }
  const shown = new Map<Observation, Statement>()
  for (const one of [...changes.added, ...changes.changed.map(({ after }) => after)])
    if (now.observations.includes(one)) shown.set(one, await statementOf(one, 'fresh'))
  for (const one of [...changes.gone, ...changes.missing])
    shown.set(one, await statementOf(one, 'old'))
  const doubted = new Map<Observation, Statement>()
  for (const { observation, excerpts } of doubts.filter((one) => one.excerpts.length > 0))
    doubted.set(observation, await statementOf({ ...observation, excerpts }, 'fresh'))

  const all = [...shown.values(), ...doubted.values()]
  const { hasJudged, objectionTo } = await edit(run, conversation, all)
  return {
    rejected: [...shown].flatMap(([one, said]) => (objectionTo(said) ? one : [])),
    upheld: [...doubted].flatMap(([one, said]) =>
      hasJudged(said) && !objectionTo(said) ? one : [],
    ),
    isUnreviewed: ![...shown.values()].every(hasJudged),
  }
}
