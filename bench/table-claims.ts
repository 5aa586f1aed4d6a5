import { z } from 'zod'
import { documentOf } from '../src/documents/document.ts'
import { passagesOf } from '../src/documents/passages.ts'
import { readContent } from '../src/documents/readers/read.ts'
import { verifyClaim } from '../src/features/verify/claim.ts'
import { detectLanguage } from '../src/i18n/detect.ts'
import type { Evidence } from '../src/report/figures/evidence.ts'
import type { Status } from '../src/report/figures/outcome.ts'
import { readRecords } from './data.ts'
import type { DataSet, Score, Scorer, Target } from './scorer.ts'
import { FORMATS, fileOf, Source } from './table-files.ts'

const Claim = z.object({
  id: z.string(),
  claim: z.string(),
  right: z.boolean(),
  kind: z.string(),
  twin: z.string().optional(),
  group: z.string(),
  format: z.enum(FORMATS),
  source: Source,
})
type Claim = z.infer<typeof Claim>

const DERIVED = new Set(['average', 'difference', 'growth', 'other_formula', 'share', 'sum'])

export const tableClaimScorer: Scorer = {
  title: 'Claims on tables',
  folders: ['claims-tables'],
  score: async (sets) => (await Promise.all(sets.map(scoreSet))).flat(),
}

async function scoreSet(set: DataSet): Promise<Score[]> {
  const claims = await readRecords(set, 'claims.jsonl', Claim)
  const statuses = await statusesOf(claims)
  const is = (status: Status) => (claim: Claim) => statuses.get(claim.id) === status
  const isTold = (claim: Claim): boolean =>
    is('refused')(claim) && statuses.get(claim.twin ?? '') !== 'refused'
  const score = (
    measure: string,
    cases: Claim[],
    isHit: (claim: Claim) => boolean,
    target?: Target,
  ): Score => ({
    set: set.name,
    measure,
    hits: cases.filter(isHit).length,
    total: cases.length,
    target,
  })

  const generated = claims.filter(({ group }) => group !== 'free')
  const free = claims.filter(({ group }) => group === 'free')
  const right = (some: Claim[]): Claim[] => some.filter((claim) => claim.right)
  const wrong = (some: Claim[]): Claim[] => some.filter((claim) => !claim.right)
  const stated = right(generated).filter(({ kind }) => !DERIVED.has(kind))
  const derived = right(generated).filter(({ kind }) => DERIVED.has(kind))
  return [
    score('wrong claims matched', wrong(generated), is('matched'), { atMost: 0.01 }),
    score('wrong claims refused, and their twin not', wrong(generated), isTold, { atLeast: 0.8 }),
    score('true stated figures refused', stated, is('refused'), { atMost: 0.02 }),
    score('true derived figures refused', derived, is('refused'), { atMost: 0.15 }),
    score('true claims matched', right(generated), is('matched'), { atLeast: 0.7 }),
    score('freely worded: true claims refused', right(free), is('refused'), { atMost: 0.1 }),
    score('freely worded: true claims matched', right(free), is('matched')),
    score('freely worded: wrong claims matched', wrong(free), is('matched')),
    score('freely worded: wrong refused, twin not', wrong(free), isTold),
  ]
}

async function statusesOf(claims: Claim[]): Promise<Map<string, Status>> {
  const files = new Map<string, Evidence[]>()
  const statuses = new Map<string, Status>()
  for (const claim of claims) {
    const key = JSON.stringify([claim.format, claim.source])
    const evidence = files.get(key) ?? (await evidenceOf(claim))
    files.set(key, evidence)
    statuses.set(claim.id, verifyClaim(claim.claim, evidence).status)
  }
  return statuses
}

async function evidenceOf({ source, format }: Claim): Promise<Evidence[]> {
  const name = `source.${format}`
  const notation = detectLanguage(`${source.title} ${source.caption ?? ''}`)
  const bytes = await fileOf(source, format, notation)
  const document = documentOf(await readContent({ bytes, name }), name, 'source')
  return [...passagesOf(document)].map(({ excerpt }) => excerpt)
}
