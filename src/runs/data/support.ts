import { agrees, dissect } from '../../evidence/figures/quantities.ts'
import { isWebAddress } from '../../evidence/links.ts'
import type { Line } from '../../evidence/report.ts'
import type { Excerpt, Source } from '../../evidence/source.ts'

/** Whether every figure of a fact stands in the passages of two publishers. Logs and the like have none. */
export function supportOf(text: string, passages: Excerpt[]): Line['support'] {
  const { quantities } = dissect(text)
  if (quantities.length === 0 || passages.every(({ source }) => source.via === 'watch'))
    return undefined
  const read = passages.map(({ text: quote, source }) => ({
    source,
    given: dissect(quote).quantities,
  }))
  const isConfirmed = quantities.every((quantity) => {
    const holding = read.filter(({ given }) => given.some((one) => agrees(quantity, one)))
    return new Set(holding.map(({ source }) => voiceOf(source))).size >= 2
  })
  return isConfirmed ? 'confirmed' : 'single'
}

/** Two pages of one site, or two documents of one publisher, do not confirm each other. */
function voiceOf({ location, publisher }: Source): string {
  if (isWebAddress(location)) return new URL(location).hostname.replace(/^www\./, '')
  return publisher?.toLowerCase() ?? location
}
