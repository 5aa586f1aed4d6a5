import { z } from 'zod'
import { termsOf } from '../../i18n/terms.ts'
import { isWebAddress } from '../../report/links.ts'
import type { Source } from '../../report/source.ts'
import { tag } from '../agents/prompt.ts'
import type { Tool } from './tool.ts'

const MAX_LISTED = 40

const input = z.object({ name: z.string().nullish().describe('Words of a title or file name') })

export const list: Tool<z.output<typeof input>> = {
  id: 'list',
  description: 'Lists the team’s documents, and those that people gave.',
  input,
  async execute({ name }, { run, places }) {
    const { sources: all, down } = await run.documents.list(places)
    const named = name ? bestNamed(all, name) : all
    const listed = named.slice(0, MAX_LISTED)
    // A name is stored as a passage is, which gives it an id and has the thread rest on it.
    const stored = await run.passageStore.admit(
      listed.map((source) => ({ source, text: nameOf(source) })),
    )
    const lines = stored.map(({ source, text }) =>
      tag('document', text, {
        id: run.documents.idOf(source),
        date: source.date,
        asked: source.asked,
      }),
    )
    const count = `${named.length} of ${all.length} documents matched, ${listed.length} shown.`
    return {
      passages: [],
      remark: [...lines, count, ...down.map((id) => `${id} did not answer.`)].join('\n'),
    }
  },
}

function nameOf({ title, location }: Source): string {
  return isWebAddress(location) ? title : `${location}: ${title}`
}

/** Those that have the most of its words first. */
function bestNamed(sources: Source[], name: string): Source[] {
  const termsIn = (text: string): string[] => termsOf(text.replace(/[^\p{L}\p{N}]+/gu, ' '))
  const wanted = termsIn(name)
  const scored = sources.map((source) => {
    const own = termsIn(`${nameOf(source)} ${source.asked ?? ''}`).join(' ')
    return { source, score: wanted.filter((term) => own.includes(term)).length }
  })
  return scored
    .filter(({ score }) => score > 0)
    .sort((one, other) => other.score - one.score)
    .map(({ source }) => source)
}
