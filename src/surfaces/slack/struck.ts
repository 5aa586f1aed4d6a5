import { cutToFit } from '../../i18n/sentences.ts'

// A strike-through retracts, so its marks must be in whichever passage its words come to.

/** With its marks and under any heading, a line of this length is never cut between passages. */
const MAX_LINE_CHARACTERS = 300
const STRUCK = /~([^\s~](?:[^~]*[^\s~])?)~/

/** Marks each line by itself. */
export function struck(text: string): string {
  return withoutStrikeMarks(text).replace(/\S(?:.*\S)?/g, '~$&~')
}

/** A tilde becomes a sign that only looks like one. */
export function withoutStrikeMarks(text: string): string {
  return text.replaceAll('~', '\u223c')
}

/** Cuts a long line that has struck words into short ones, each with its own marks. */
export function cutStruck(line: string): string[] {
  const parts = line.split(STRUCK)
  if (parts.length === 1 || line.length <= MAX_LINE_CHARACTERS) return [line]
  const plain = parts.join('')
  let end = 0
  return cutToFit(plain, MAX_LINE_CHARACTERS).map((piece) => {
    const start = Math.max(plain.indexOf(piece, end), end)
    end = start + piece.length
    let offset = 0
    const marked = parts.map((part, n) => {
      const within = part.slice(Math.max(start - offset, 0), Math.max(end - offset, 0))
      offset += part.length
      return n % 2 ? struck(within) : within
    })
    return marked.join('').trim()
  })
}
