import type { Team } from '../agents/contract.ts'
import type { Db } from '../db/schema.ts'
import type { Conclusion, Outcome } from '../evidence/report.ts'
import type { Request } from '../evidence/request.ts'
import { summaryOf } from '../export/outcome-markdown.ts'
import type { Search } from '../sources/search.ts'
import type { Kind } from './kind.ts'
import { report } from './kinds/report.ts'
import { openMeter } from './meter.ts'
import { type Attempt, openRun, type Run } from './run.ts'

export type Perform = (attempt: Attempt) => Promise<Outcome>

const KINDS: Record<Request['kind'], Kind> = { report }

/** After this many, one more attempt delivers what was found with no model. The next gives up. */
const MAX_FAILURES = 3

/** `team` is undefined in quotes-only mode. */
export function createPerform(db: Db, search: Search, team: Team | undefined): Perform {
  return async (attempt) => {
    const { stored, thread, signal } = attempt
    const { id, request } = stored
    const kind = KINDS[request.kind]
    const meter = await openMeter(db, id, kind.budget(request))
    const outcomeOf = (conclusion: Conclusion, run?: Run): Outcome => ({
      ...conclusion,
      topic: request.topic,
      language: request.language,
      usage: { ...meter.usage(), delegations: run ? delegationsOf(run) : {} },
      durationMs: Date.now() - stored.startedAt.getTime(),
    })

    // Giving up does not load the run, since that may be what fails.
    const failures = stored.attempt - 1 - stored.handovers
    if (failures > MAX_FAILURES) {
      return outcomeOf({ type: 'no-report', why: 'failed', searched: [], caveats: [] })
    }
    const run = await openRun(db, search, attempt)
    if (!team || failures === MAX_FAILURES) {
      return outcomeOf(await kind.withoutModel(run, team ? 'interrupted' : 'no-model'), run)
    }
    const conversation = team.join(thread, meter, signal)
    const outcome = outcomeOf(await kind.perform(run, conversation), run)
    const said = outcome.type === 'question' ? outcome.question : summaryOf(outcome)
    await conversation.remember(`${id}:outcome`, said)
    return outcome
  }
}

function delegationsOf({ slices, notebook }: Run): Record<string, number> {
  const counts = Object.entries({ periset: slices.length, penulis: notebook.writings ?? 0 })
  return Object.fromEntries(counts.filter(([, count]) => count > 0))
}
