import type { Db } from '../../db/schema.ts'
import { listNoted, tallyNoted } from '../../db/tables/notifications.ts'
import { listSubjects } from '../../db/tables/subjects.ts'
import type { Language } from '../../i18n/language.ts'
import { messages } from '../../i18n/messages.ts'
import { DAY_MS } from '../../lib/durations.ts'
import { grouped } from '../../lib/text.ts'
import type { Description } from '../../providers/provider.ts'
import type { Providers } from '../../providers/registry.ts'
import { type Timed, timed } from '../../report/times.ts'
import type { Followed } from './followed.ts'

// What a channel knows of a watch target, as lines of text. The first line says what they are.

interface Parts {
  db: Db
  providers: Providers
}

const MAX_STATE_LINES = 12

export async function stateLines(
  { db, providers }: Parts,
  { watchTarget, watches }: Followed,
  language: Language,
): Promise<Timed[]> {
  const words = messages[language]
  const subjects = await Promise.all(watches.map(({ id }) => listSubjects(db, id, MAX_STATE_LINES)))
  const events = subjects.flat().map(({ event }) => event)
  const current = providers.of(watchTarget).current?.(events) ?? events
  const all = current.map((event) =>
    lineOf(providers.describe(event, watchTarget, language), 'state'),
  )
  const lines = grouped(all, ({ text }) => text).flatMap((alike) => alike.slice(0, 1))
  const { details, providerErrors } = watchTarget
  const stale = providerErrors.all
    ? [words.event.mayBeStale(words.providerError[providerErrors.all])]
    : []
  const overviews = await Promise.all(
    watches.map((watch) => providers.of(watchTarget).overview?.(watch, language) ?? []),
  )
  const known = lines.length > 0 ? lines : [{ text: words.event.nothingHeard }]
  return [
    ...[words.event.stateOf(details.name), ...stale, ...overviews.flat()].map((text) => ({ text })),
    ...known,
  ]
}

/** Everything is counted, and the `limit` that matter most are listed. */
export async function activityLines(
  { db, providers }: Parts,
  { channel, watchTarget, watches }: Followed,
  { days, limit }: { days: number; limit: number },
  language: Language,
): Promise<Timed[]> {
  const words = messages[language]
  const since = new Date(Date.now() - days * DAY_MS)
  const selection = { channel, targetKey: watchTarget.key, since }
  const counts = providers.countsOf(await tallyNoted(db, selection), watchTarget, language)
  const events = (await listNoted(db, selection, limit)).map(({ event }) => event)
  const began = watches[0]?.createdAt ?? since
  const recurring = (await providers.of(watchTarget).recurring?.(watchTarget, language)) ?? []
  const heading = (start: string): string => words.event.activityOf(watchTarget.details.name, start)
  return [
    began > since
      ? timed(began, (time) => heading(words.event.sinceWatched(time)))
      : timed(since, heading),
    { text: counts.join(' · ') || words.event.nothingHeard },
    ...events
      .sort((a, b) => Date.parse(b.at) - Date.parse(a.at))
      .map((event) => lineOf(providers.describe(event, watchTarget, language), 'entry')),
    ...recurring.map((text) => ({ text })),
  ]
}

function lineOf(description: Required<Description>, form: 'state' | 'entry'): Timed {
  return { text: description[form], times: description.times }
}
