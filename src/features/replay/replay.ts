import { passagesOf } from '../../documents/passages.ts'
import { messages } from '../../i18n/messages.ts'
import { checkFigures } from '../../report/figures/check.ts'
import { explain } from '../../report/figures/explain.ts'
import { type Excerpt, isRereadable } from '../../report/source.ts'
import { type SavedClaim, type SavedReport, type SavedSource, sourceNumbersOf } from './saved.ts'
import type { Reading, ReplaySources } from './sources.ts'
import type { Replayed } from './types.ts'

/** The places in `claims` of those that rest on such a source. A judgement cites all that its basis does. */
export function claimsOn(report: SavedReport, isMeant: (source: SavedSource) => boolean): number[] {
  const numbers = new Set(report.sources.filter(isMeant).map(({ n }) => n))
  return report.claims.flatMap((claim, at) =>
    sourceNumbersOf(claim).some((n) => numbers.has(n)) ? at : [],
  )
}

/** What has become of each claim, or of each that is `wanted`, in that order. Rejects only with the signal's reason. */
export async function replay(
  report: SavedReport,
  sources: ReplaySources,
  signal: AbortSignal,
  wanted: number[] = [...report.claims.keys()],
): Promise<Replayed[]> {
  const { language } = report
  const readings = new Map<number, Reading>()

  async function replayOne(claim: SavedClaim): Promise<Replayed> {
    const { text } = claim
    const passages: Excerpt[] = []
    for (const source of report.sources.filter(({ n }) => sourceNumbersOf(claim).includes(n))) {
      const reason = source.location
      if (!isRereadable(source))
        return { text, reason, status: 'uncheckable', obstacle: 'unrepeatable' }
      const reading = readings.get(source.n) ?? (await sources.read(source, signal))
      readings.set(source.n, reading)
      if (reading.type !== 'read')
        return { text, reason, status: 'uncheckable', obstacle: reading.type }
      passages.push(...[...passagesOf(reading.document)].map(({ excerpt }) => excerpt))
    }
    if (claim.citations.every(({ quote }) => passages.some((one) => one.text === quote)))
      return { text, reason: '', status: 'holds' }
    const refused = checkFigures(text, language, passages).filter((one) => one.status === 'refused')
    const reason = refused.map((figure) => explain(figure, language)).join(' ')
    const changes = refused.map((figure) => ({ label: '', from: figure.text }))
    if (changes.length > 0) return { text, reason, status: 'changed', changes }
    return {
      text,
      reason: messages[language].figures.none,
      status: 'uncheckable',
      obstacle: 'unclear',
    }
  }

  const replayed: Replayed[] = []
  for (const claim of wanted.flatMap((at) => report.claims[at] ?? []))
    replayed.push(await replayOne(claim))
  return replayed
}
