import { timeOf } from '../lib/text.ts'

/** Text with times in it, which each surface shows in its reader's zone. */
export interface Timed {
  text: string
  /** In ISO form. Each stands in the text as `timeOf` writes it, which is what models and logs get. */
  times?: string[]
}

/** For example `timed(at, words.watch.heard)`. */
export function timed(at: string | Date, write: (time: string) => string = String): Timed {
  return { text: write(timeOf(at)), times: [new Date(at).toISOString()] }
}

/** Leaves out the parts that are absent, but not an empty text. */
export function joinTimed(
  parts: (Timed | string | false | null | undefined)[],
  separator: string,
): Required<Timed> {
  const all = parts.flatMap((part): Timed | [] =>
    typeof part === 'string' ? { text: part } : part || [],
  )
  return {
    text: all.map(({ text }) => text).join(separator),
    times: all.flatMap(({ times = [] }) => times),
  }
}

/** Writes the listed times one way, and the rest another. What only looks like a time is text. */
export function writeTimed(
  { text, times = [] }: Timed,
  writeTime: (time: Date) => string,
  writeText: (text: string) => string = String,
): string {
  const byText = new Map(times.map((at) => [timeOf(at), new Date(at)]))
  if (byText.size === 0) return writeText(text)
  const spellings = [...byText.keys()].map((one) => one.replace('+', '\\+'))
  const pieces = text.split(new RegExp(`(${spellings.join('|')})`)).filter(Boolean)
  return pieces
    .map((piece) => {
      const time = byText.get(piece)
      return time ? writeTime(time) : writeText(piece)
    })
    .join('')
}
