import { type TextBlock, tidy } from '../document.ts'

/** Text is not wrapped at a narrower margin. */
const MIN_WRAPPED_CHARACTERS = 50
const SENTENCE_END = /[.!?:]["'”’)]*$/

/**
 * A paragraph that a program wrote, in which a line may be a row or a log's entry. Each is an item,
 * which a passage keeps on a line of its own. Only a sentence that was wrapped is joined again.
 */
export function keptLines(text: string, kind: TextBlock['kind'] = 'paragraph'): TextBlock[] {
  const lines = text.split('\n').map(tidy).filter(Boolean)
  const isProse = SENTENCE_END.test(lines.at(-1) ?? '')
  const units: string[] = []
  lines.forEach((line, at) => {
    if (isProse && wraps(lines[at - 1] ?? '', line)) units[units.length - 1] += ` ${line}`
    else units.push(line)
  })
  return units.map((unit) => ({ kind: units.length > 1 ? 'item' : kind, text: unit }))
}

function wraps(line: string, next: string): boolean {
  if (line.length < MIN_WRAPPED_CHARACTERS || SENTENCE_END.test(line)) return false
  return /^\p{Ll}+[ ,.]/u.test(next) || (/ \p{Ll}+,?$/u.test(line) && /^\S+ \p{Ll}/u.test(next))
}
