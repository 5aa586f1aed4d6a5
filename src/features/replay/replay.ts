import { messages } from '../../i18n/messages.ts'
import { giveWay } from '../../lib/give-way.ts'
import { inGroups, unique } from '../../lib/text.ts'
import { TimeoutError, within } from '../../lib/waiting.ts'
import type { Change } from '../../report/correction.ts'
import { digestOf } from '../../report/text/outcome-json.ts'
import { replayClaim } from './claim.ts'
import { basisOf, replayJudgement } from './judgement.ts'
import { createQuotes } from './quotes.ts'
import { type SavedClaim, type SavedReport, type SavedSource, sourceNumbersOf } from './saved.ts'
import type { ReplaySources } from './sources.ts'
import { changesOf, concluded, overLimit, type Replayed } from './verdict.ts'

export interface ReplayOptions {
  /** The places in `claims` of those to replay. By default all. */
  wanted?: number[]
  timeLimitMs?: number
  /**
   * Is asked once of each source that was read, with the changes that were found in it. If it gives a
   * reason not to believe the source, the claims on that cannot be checked.
   */
  doubtOn?(location: string, changes: Change[]): Promise<string | undefined>
}

const TIME_LIMIT_MS = 8 * 60_000
/** So many claims wait for their sources together. */
const CLAIMS_AT_ONCE = 16

/** The places in `claims` of those that rest on such a source. A judgement cites all that its basis does. Headings are left out. */
export function claimsOn(report: SavedReport, isMeant: (source: SavedSource) => boolean): number[] {
  const numbers = new Set(report.sources.filter(isMeant).map(({ n }) => n))
  return report.claims.flatMap((claim, at) =>
    claim.shownIn !== 'heading' && sourceNumbersOf(claim).some((n) => numbers.has(n)) ? at : [],
  )
}

/** What has become of each claim that is wanted, in that order. Rejects only with the signal's reason. */
export async function replay(
  report: SavedReport,
  sources: ReplaySources,
  signal: AbortSignal,
  { wanted = [...report.claims.keys()], timeLimitMs = TIME_LIMIT_MS, doubtOn }: ReplayOptions = {},
): Promise<Replayed[]> {
  const { claims, language } = report
  const deadline = performance.now() + timeLimitMs
  const results = new Map<SavedClaim, Replayed>()
  const claimsAt = (places: number[]): SavedClaim[] => places.flatMap((at) => claims[at] ?? [])
  const late = overLimit(messages[language].replay.outOfTime(Math.ceil(timeLimitMs / 60_000)))
  const resultOf = (claim: SavedClaim): Replayed =>
    results.get(claim) ?? concluded(claim, [late], language)
  const bases = new Map<SavedClaim, SavedClaim[]>()
  const read = new Set<string>()

  const noting: ReplaySources = {
    query: sources.query,
    async read(source, timely) {
      const reading = await sources.read(source, timely)
      if (reading.type === 'read') read.add(source.location)
      return reading
    },
  }

  async function replayFacts(timely: AbortSignal): Promise<void> {
    const quotesOf = createQuotes(report, noting, timely)
    const pause = (): Promise<void> => giveWay().then(() => timely.throwIfAborted())
    for (const claim of claimsAt(wanted).filter(({ kind }) => kind === 'judgement')) {
      await pause()
      bases.set(claim, claimsAt(basisOf(claim, report)))
    }
    const facts = unique(claimsAt(wanted).flatMap((claim) => bases.get(claim) ?? claim))
    for (const some of inGroups(facts, CLAIMS_AT_ONCE)) {
      await pause()
      await Promise.all(
        some.map(async (claim) => {
          const replayed = await replayClaim(claim, quotesOf, report)
          if (!timely.aborted) results.set(claim, replayed)
        }),
      )
    }
  }

  /** A change in another of a claim's sources stands. */
  async function applyDoubts(): Promise<void> {
    const changes = [...results.values()].flatMap(changesOf)
    for (const location of [...read]) {
      const isOwn = ({ source }: Change): boolean => source?.location === location
      const reason = await doubtOn?.(location, changes.filter(isOwn))
      if (!reason) continue
      const doubt = { type: 'uncheckable', obstacle: 'unreachable', reason } as const
      for (const claim of claimsAt(claimsOn(report, (source) => source.location === location))) {
        const found = changesOf(resultOf(claim))
        if (results.has(claim) && (found.length === 0 || found.some(isOwn)))
          results.set(claim, concluded(claim, [doubt], language))
      }
    }
  }

  await within(timeLimitMs, signal, replayFacts).catch((error: unknown) => {
    signal.throwIfAborted()
    if (!(error instanceof TimeoutError)) throw error
  })
  if (doubtOn) await applyDoubts()
  for (const [claim, basis] of bases) {
    await giveWay()
    signal.throwIfAborted()
    if (performance.now() >= deadline) break
    results.set(claim, replayJudgement(claim, basis.map(resultOf), report))
  }
  return claimsAt(wanted).map(resultOf)
}

/** Whether its title or its Markdown is not what was saved, or a claim was put in or taken out. */
export function isRewritten({ title, markdown, claims, digest }: SavedReport): boolean {
  const own = claims.filter(({ shownIn }) => !shownIn)
  return digest !== undefined && digest !== digestOf([title, markdown, own.length])
}
