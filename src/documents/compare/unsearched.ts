import { grouped } from '../../lib/text.ts'
import type { Document, TextBlock } from '../document.ts'
import type { Found, Outcome } from './found.ts'
import { both, type Sides } from './pairing.ts'
import { compareProse } from './prose.ts'
import { sentencesIn } from './sentences.ts'

// What a file has besides its text. It is compared only if the readers of both versions keep it.

export async function compareMargins([older, newer]: Sides<Document>): Promise<Outcome> {
  if (!older.margins || !newer.margins) return outcomeOf([])
  const { found } = await compareProse([
    await sentencesIn(older.margins.map(paragraphOf), new Set()),
    await sentencesIn(newer.margins.map(paragraphOf), new Set()),
  ])
  const changes = found.filter(({ type }) => type !== 'moved')
  return outcomeOf(changes.map((one) => ({ ...one, of: 'margin', at: newer.blocks.length })))
}

/** The links that have kept their words, and lead elsewhere. */
export function compareLinks(documents: Sides<Document>): Outcome {
  const [older, newer] = both(documents, ({ links = [], targets = links }) => {
    const groups = grouped(targets, ({ text }) => text)
    return new Map(groups.map((all) => [all[0]?.text ?? '', new Set(all.map(({ url }) => url))]))
  })
  const found = [...newer].flatMap(([text, urls]) => {
    const earlier = older.get(text) ?? new Set()
    const gone = [...earlier].filter((url) => !urls.has(url))
    const come = [...urls].filter((url) => !earlier.has(url))
    return come.slice(0, gone.length).map((now, n): Found => {
      const was = gone[n] ?? ''
      const shown = both([was, now], (url) => ({ blocks: [paragraphOf(`${text}: ${url}`)] }))
      const at = documents[1].blocks.length
      return { type: 'changed', of: 'link', section: text, was, now, shown, at }
    })
  })
  return outcomeOf(found)
}

function paragraphOf(text: string): TextBlock {
  return { kind: 'paragraph', text }
}

function outcomeOf(found: Found[]): Outcome {
  return { found, count: found.length, shared: 0 }
}
