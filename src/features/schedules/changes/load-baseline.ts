import type { Db } from '../../../db/schema.ts'
import { deleteBaseline, findBaseline, type StoredBaseline } from '../../../db/tables/baselines.ts'
import { addPrivateSources, findThread } from '../../../db/tables/threads.ts'
import { persistently } from '../../../lib/waiting.ts'
import type { Baseline } from '../../../report/baseline.ts'
import { isPrivateText } from '../../../report/privacy.ts'
import { sourcesOf } from '../../../report/source.ts'
import type { Loading } from '../../../research/kind.ts'
import type { OwnEntries, RunState, SourceAccess } from '../../../research/run.ts'
import { privatePassages, textsOf } from '../../../research/screen.ts'

/** What an occurrence of a schedule adds to its checkpoint. */
export interface ComparisonEntries {
  /** Whether its schedule's baseline was dropped, since its channel may no longer see that. */
  hasLostBaseline?: boolean
}

/** Whatever a baseline rests on, its run does too. One that the channel may no longer see is dropped. */
export async function loadBaseline(
  run: RunState & SourceAccess & OwnEntries<ComparisonEntries>,
  { db, write, privacy, signal }: Loading,
): Promise<Baseline | undefined> {
  const { thread, request, screen } = run
  const stored = request.scheduleId ? await findBaseline(db, request.scheduleId) : undefined
  const home = stored && (await findThread(db, { id: stored.threadId }))
  if (!stored || !home) return undefined
  const bar = await persistently(signal, () => privacy.barOn(thread.channel, home, signal)).catch(
    () => undefined,
  )
  if (signal.aborted) return undefined
  if (bar) {
    await run.note({ hasLostBaseline: true })
    await write((transaction) => deleteBaseline(transaction, stored.scheduleId))
    return undefined
  }
  await addPrivateSources(db, thread.id, home)
  screen.add(() => carriedOver(db, stored))
  return stored.baseline
}

/** Its slices are meant to be searched for again, so only what they quote counts. */
async function carriedOver(db: Db, { threadId, baseline }: StoredBaseline): Promise<string[]> {
  const found = baseline.observations.flatMap(({ text, excerpts }) => {
    const own = excerpts.filter((one) => sourcesOf(one).some(isPrivateText))
    return own.length > 0 ? [text, ...own.flatMap(textsOf)] : []
  })
  const lastReport = (await privatePassages(db, threadId)).flatMap(textsOf)
  return [...found, ...lastReport, ...(baseline.privatePhrases ?? [])]
}
