import { diffArrays } from 'diff'
import type { Edit } from '../../report/difference.ts'

// Text apart from its typography, which changes with the format and the line's width.

const TOKEN = /\d+(?:[.,]\d+)*|[\p{L}\p{M}]+(?:[-‐‑] ?[\p{L}\p{M}]+)*|\S/gu
const MAX_EDITED_TOKENS = 300

/** Equal for two texts that differ only in spacing, hyphenation, ligatures, or the shape of quotes and dashes. */
export function plain(text: string): string {
  return text
    .normalize('NFKC')
    .replace(/[‘’‚“”„"]/g, "'")
    .replace(/[\p{Pd}−]+/gu, '-')
    .replace(/(?<=\p{L})-(?= ?\p{L})|[•◦▪●■\p{Co}]/gu, '')
    .replace(/(?<!\d)\s+|\s+(?!\d)/g, '')
}

/** Its words and figures. A repeat is numbered, so that it counts. */
export function wordsIn(text: string): Set<string> {
  const counts = new Map<string, number>()
  const words = text.toLowerCase().match(/\d+(?:[.,]\d+)*|\p{L}+/gu) ?? []
  return new Set(
    words.map((word) => {
      const count = counts.get(word) ?? 0
      counts.set(word, count + 1)
      return count > 0 ? `${word} ${count}` : word
    }),
  )
}

/** The stretches that differ, as each version writes them. */
export function editsBetween(was: string, now: string): Edit[] {
  const [older, newer] = [[...was.matchAll(TOKEN)], [...now.matchAll(TOKEN)]]
  const keysOf = (tokens: RegExpExecArray[]): string[] => tokens.map(([text]) => plain(text) || ' ')
  const runs = diffArrays(keysOf(older), keysOf(newer), { maxEditLength: MAX_EDITED_TOKENS })
  if (!runs) return [{ was, now }]
  const edits: Edit[] = []
  let [from, to] = [0, 0]
  let open: Edit | undefined
  for (const { added, removed, count } of runs) {
    if (!added && !removed) open = undefined
    else {
      if (!open) edits.push({ was: '', now: '' })
      open = edits.at(-1)
    }
    if (open && removed) open.was = stretchOf(was, older.slice(from, from + count))
    if (open && added) open.now = stretchOf(now, newer.slice(to, to + count))
    if (!added) from += count
    if (!removed) to += count
  }
  return edits.filter((edit) => plain(edit.was) !== plain(edit.now))
}

function stretchOf(text: string, tokens: RegExpExecArray[]): string {
  const last = tokens.at(-1)
  return last ? text.slice(tokens[0]?.index, last.index + last[0].length) : ''
}
