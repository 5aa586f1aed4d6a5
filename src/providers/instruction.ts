import type { Messages } from '../i18n/en.ts'
import { isSmallTalk } from '../i18n/small-talk.ts'
import type { WatchOptions } from '../report/watch.ts'

export const MAX_INSTRUCTION_CHARACTERS = 300
export const QUOTED = /^["“](.*)["”]$/

/** After a target that has no options, every word says what matters, even "releases" or "harga". */
export function parseWhatMatters(
  text: string,
  words: Messages,
): WatchOptions | { refusal: string } {
  const said = text.replace(/^[-–—:,] /, '').replace(QUOTED, '$1')
  if (/^(?:(?:and|dan|&) )?https?:\/\//i.test(said)) return { refusal: words.feed.oneAtATime }
  if (said.length > MAX_INSTRUCTION_CHARACTERS) {
    return { refusal: words.intake.tooLong(said.length, MAX_INSTRUCTION_CHARACTERS) }
  }
  const isCourtesy = !said || isSmallTalk(said) || /^(?:please|dong)\W*$/i.test(said)
  return { instruction: isCourtesy ? undefined : said }
}
