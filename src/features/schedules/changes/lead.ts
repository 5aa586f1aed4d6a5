import { messages } from '../../../i18n/messages.ts'
import { numberSources, workingFrom } from '../../../report/assemble.ts'
import type { Changes, Observation } from '../../../report/baseline.ts'
import type { Section } from '../../../report/draft.ts'
import { gapLine, type Line, type Report } from '../../../report/report.ts'
import type { Passage } from '../../../report/source.ts'
import type { Evidence, ThreadContext } from '../../../research/run.ts'
import { type Movement, workOutMovement } from './movement.ts'

const MAX_LINES = 10

/** An observation's passages in this thread. An old one's are stored apart from today's version. */
export function passagesOf(
  run: Evidence,
  { excerpts }: Pick<Observation, 'excerpts'>,
  age: 'old' | 'fresh',
): Promise<Passage[]> {
  const current = excerpts.map((excerpt) => ({
    ...excerpt,
    source: { ...excerpt.source, readOn: undefined },
  }))
  return run.passageStore.admit(age === 'old' ? excerpts : current)
}

/** Puts what changed, what is new and what is gone at the head of a report, and the sums at its end. */
export async function leadWith(
  run: ThreadContext & Evidence,
  report: Report,
  changes: Changes,
  movements: Movement[],
): Promise<Report> {
  const { changes: words, caveat } = messages[run.verifyContext.language]
  const { joinedWith, cite } = numberSources([...run.history.sources, ...report.sources])
  const lineOf = async (observation: Observation, age: 'old' | 'fresh'): Promise<Line> => ({
    kind: 'fact',
    text: observation.text,
    citations: (await passagesOf(run, observation, age)).map(cite),
  })

  async function listOf<Item>(
    title: string,
    items: Item[],
    write: (item: Item) => Promise<Line>,
  ): Promise<Section<Line>[]> {
    const body: Line[] = []
    for (const item of items.slice(0, MAX_LINES)) body.push(await write(item))
    if (items.length > MAX_LINES) body.push(gapLine(caveat.andMore(items.length - MAX_LINES)))
    const heading: Line = { kind: 'heading', text: title, citations: [] }
    return body.length > 0 ? [{ heading, body, table: undefined }] : []
  }

  const lead = [
    ...(await listOf(words.added, changes.added, (added) => lineOf(added, 'fresh'))),
    ...(await listOf(words.changed, changes.changed, async ({ before, after, was }) => ({
      ...(await lineOf(after, 'fresh')),
      was: { text: was, citations: (await lineOf(before, 'old')).citations },
    }))),
    ...(await listOf(words.gone, changes.gone, (gone) => lineOf(gone, 'old'))),
    ...(await listOf(words.missing, changes.missing, (missing) => lineOf(missing, 'old'))),
  ]
  const worked = []
  for (const movement of movements) {
    const [old, line] = movement.lines
    const [then] = await passagesOf(run, { excerpts: [old.excerpt] }, 'old')
    const [now] = await passagesOf(run, { excerpts: [line.excerpt] }, 'fresh')
    if (!then || !now) continue
    const one = workOutMovement(movement, [then.id, now.id], run.verifyContext.language)
    if (one) worked.push({ ...one, passages: [now, then] })
  }
  const sums = await listOf(words.moved, worked, async ({ text, workings, passages }) => ({
    kind: 'fact',
    text,
    citations: passages.map(cite),
    working: workingFrom(workings, (ids) =>
      passages.filter(({ id }) => ids.includes(id)).map(cite),
    ),
  }))
  return {
    ...report,
    changes: lead,
    sections: [...report.sections, ...sums],
    tally: words.tally(changes.changed.length + changes.gone.length, changes.added.length),
    sources: joinedWith(report.sources),
  }
}
