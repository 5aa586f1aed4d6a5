import { z } from 'zod'
import { unsupportedFigures } from '../src/report/figures/check.ts'
import { languageOf, readRecords } from './data.ts'
import { mutate } from './mutate.ts'
import { type DataSet, pooled, type Score, type Scorer, type Target } from './scorer.ts'

const Claim = z.object({
  claim: z.string(),
  label: z.enum(['supported', 'partial', 'unsupported']),
  evidence: z.array(z.string()),
})
type Claim = z.infer<typeof Claim>

const FLAGGED = 'supported claims flagged'
const FLAGGED_WITH_FIGURE = 'the same, of those with a figure'
const MUTATIONS = 'mutations caught'
const UNSUPPORTED = 'unsupported claims caught'
const TARGETS: Record<string, Target | undefined> = {
  [FLAGGED]: { atMost: 0.03 },
  [MUTATIONS]: { atLeast: 0.92 },
}
const SEEDS = ['1', '2', '3']

export const figureScorer: Scorer = {
  title: 'Figure check',
  folders: ['claims-*-*'],
  async score(sets) {
    const scores = (await Promise.all(sets.map(scoreSet))).flat()
    return [FLAGGED, FLAGGED_WITH_FIGURE, MUTATIONS, UNSUPPORTED].flatMap((measure) => [
      ...scores.filter((score) => score.measure === measure),
      pooled(scores, measure, TARGETS[measure]),
    ])
  },
}

async function scoreSet(set: DataSet): Promise<Score[]> {
  const language = languageOf(set)
  const claims = await readRecords(set, 'claims.jsonl', Claim)
  const flags = (text: string, evidence: readonly string[]): number =>
    unsupportedFigures(text, language, evidence).length
  const share = (measure: string, cases: readonly Claim[]): Score => {
    const hits = cases.filter(({ claim, evidence }) => flags(claim, evidence) > 0).length
    return { set: set.name, measure, hits, total: cases.length }
  }

  const supported = claims.filter(({ label }) => label === 'supported')
  // A claim that was flagged already must gain a flag, or its mutation would be caught for free.
  const outcomes = supported.flatMap(({ claim, evidence }) => {
    const mutations = SEEDS.flatMap((seed) => mutate(claim, language, evidence, seed) ?? [])
    const before = new Set(unsupportedFigures(claim, language, evidence).map(({ text }) => text))
    return mutations.map((mutation) =>
      unsupportedFigures(mutation, language, evidence).some(({ text }) => !before.has(text)),
    )
  })
  return [
    share(FLAGGED, supported),
    share(
      FLAGGED_WITH_FIGURE,
      supported.filter(({ claim }) => flags(claim, []) > 0),
    ),
    {
      set: set.name,
      measure: MUTATIONS,
      hits: outcomes.filter(Boolean).length,
      total: outcomes.length,
    },
    share(
      UNSUPPORTED,
      claims.filter(({ label }) => label !== 'supported'),
    ),
  ]
}
