import type { Db } from '../../db/schema.ts'
import { type Checkpoint, findOpenRun } from '../../db/tables/runs.ts'
import { messages } from '../../i18n/messages.ts'
import { unique } from '../../lib/text.ts'
import { isWatchable } from '../../report/correction.ts'
import type { Request } from '../../report/request.ts'
import { askedIn } from '../../research/history.ts'
import type { TraitsOf } from '../../research/kind-traits.ts'
import type { Command } from '../../threads/commands/command.ts'
import { isId } from '../../threads/commands/keywords.ts'
import { type Outdating, outdate } from './outdate.ts'
import { type EndedRun, findReport, firstRunOf, type Reported, topicRunOf } from './reports.ts'

const { en, id } = messages

export const update: Command<Outdating & { db: Db; kindOf: TraitsOf }> = {
  keywords: { en: en.corrections.update.keyword, id: id.corrections.update.keyword },
  aliases: { en: ['update the report'], id: ['perbarui laporannya'] },
  takes: (rest) => !rest || isId(rest),
  needsThread: true,
  worksTemporarily: true,
  purpose: 'researches this thread’s report again, from its sources as they are now',

  async prepare(needs, { threadId, language }, runId) {
    const words = messages[language]
    const found = threadId && (await findReport(needs, threadId, runId || undefined))
    if (!found) return { text: words.corrections.noReport }
    const { request, checkpoint } = updateOf(found.run, found.runs, needs.kindOf)
    return async ({ db, tx }) => {
      const open = await findOpenRun(db, threadId)
      if (open?.request.updates === request.updates) return { text: words.manage.busy }
      const cited = found.run.outcome.report.sources.filter(isWatchable)
      await outdate({ ...needs, db }, threadId, cited)
      await tx?.start(request, { checkpoint })
      return { text: words.corrections.updating }
    }
  },
}

/** The same request, with what people added to it and the limits that they set on its sources. */
function updateOf(
  run: Reported,
  runs: EndedRun[],
  kindOf: TraitsOf,
): { request: Request; checkpoint: Checkpoint } {
  const first = topicRunOf(run, runs, kindOf)
  const rewrites = runs.slice(runs.indexOf(first) + 1).filter(({ outcome }) => outcome?.isHeadline)
  const { goal: _goal, scheduleId: _schedule, mayContinue: _earlier, ...asked } = first.request
  const { isFollowUp, isAboutDraft } = kindOf(asked)
  // A goal's round or a schedule's occurrence would go on with its goal or its schedule.
  const isReport = !isFollowUp && !isAboutDraft && !asked.eventId
  const added = rewrites.filter(({ request }) => kindOf(request).isFollowUp)
  const others = askedIn(runs, kindOf).filter(({ request }) => request !== first.request)
  return {
    request: {
      ...asked,
      kind: isReport ? 'report' : asked.kind,
      language: run.outcome.language,
      steers: unique([...(first.outcome?.heard ?? []), ...added.map((one) => one.request.topic)]),
      updates: firstRunOf(run),
      isByHand: true,
      canAnswer: false,
    },
    checkpoint: {
      narrowings: first.checkpoint.narrowings,
      ...(isReport && others.length > 0 && { continues: others }),
    },
  }
}
