import type { Document } from '../../documents/document.ts'
import { passagesOf } from '../../documents/passages.ts'
import { giveWay } from '../../lib/give-way.ts'
import type { Revision } from '../../report/correction.ts'
import { citationsOf, type SavedReport } from '../replay/saved.ts'
import type { Reading } from '../replay/sources.ts'
import type { Replayed } from '../replay/types.ts'

/**
 * Code cannot tell "approved" turned "rejected" from a rewording, and a replay calls both unclear. Where
 * the cited text is really different, that is a change which people must judge. Any other unclear claim
 * always was so.
 */
export async function withUnclearChanges(
  { claims, sources }: SavedReport,
  results: Map<number, Replayed>,
  readings: Map<string, Reading>,
): Promise<Map<number, Replayed>> {
  const texts = new Map<Document, string>()
  const changed = new Map<number, Replayed>()
  for (const [index, result] of results) {
    const claim = claims[index]
    if (!claim || result.status !== 'uncheckable' || result.obstacle !== 'unclear') continue
    for (const { source: n, quote, query } of citationsOf(claim)) {
      const source = sources.find((one) => one.n === n)
      const reading = source && readings.get(source.location)
      if (query || reading?.type !== 'read') continue
      const text = texts.get(reading.document) ?? (await textOfPassages(reading.document))
      texts.set(reading.document, text)
      if (quote.split('\n').every((line) => text.includes(line))) continue
      const change: Revision = { label: '', from: '', to: result.reason, source, isUnclear: true }
      changed.set(index, { ...result, status: 'changed', changes: [change] })
    }
  }
  const hasFact = [...changed.keys()].some((index) => claims[index]?.kind !== 'judgement')
  return hasFact ? new Map([...results, ...changed]) : results
}

async function textOfPassages(document: Document): Promise<string> {
  const texts: string[] = []
  for (const { excerpt } of passagesOf(document)) {
    texts.push(excerpt.text)
    await giveWay()
  }
  return texts.join('\n')
}
