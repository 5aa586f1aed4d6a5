import { giveWay } from '../../lib/give-way.ts'
import { inGroups } from '../../lib/text.ts'
import { digestOf } from '../../report/text/outcome-json.ts'
import { replayClaim } from './claim.ts'
import { basisOf, replayJudgement } from './judgement.ts'
import { createQuotes } from './quotes.ts'
import { type SavedClaim, type SavedReport, type SavedSource, sourceNumbersOf } from './saved.ts'
import type { ReplaySources } from './sources.ts'
import type { Replayed } from './types.ts'

/** So many claims wait for their sources together. */
const CLAIMS_AT_ONCE = 16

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
  const { claims, language } = report
  const quotesOf = createQuotes(report, sources, signal)
  const done = new Map<SavedClaim, Promise<Replayed>>()
  const claimsAt = (places: number[]): SavedClaim[] => places.flatMap((at) => claims[at] ?? [])

  async function replayOne(claim: SavedClaim): Promise<Replayed> {
    await giveWay()
    signal.throwIfAborted()
    if (claim.kind !== 'judgement') return replayClaim(claim, quotesOf, report)
    const basis = await Promise.all(claimsAt(basisOf(claim, report)).map(replayOnce))
    return replayJudgement(claim, basis, language)
  }

  function replayOnce(claim: SavedClaim): Promise<Replayed> {
    const replayed = done.get(claim) ?? replayOne(claim)
    done.set(claim, replayed)
    return replayed
  }

  const all: Replayed[] = []
  for (const some of inGroups(claimsAt(wanted), CLAIMS_AT_ONCE))
    all.push(...(await Promise.all(some.map(replayOnce))))
  return all
}

/** Whether its title or its Markdown is not what was saved, or a claim was put in or taken out. */
export function isRewritten({ title, markdown, claims, digest }: SavedReport): boolean {
  return digest !== undefined && digest !== digestOf([title, markdown, claims.length])
}
