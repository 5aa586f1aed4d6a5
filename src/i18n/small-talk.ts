import { wordSet } from './word-set.ts'

const SMALL_TALK = wordSet(`
  hi hello hey good morning afternoon thanks thank thx you ok okay great nice cool got it noted
  a lot very much so bye halo hai selamat pagi siang sore malam terima kasih makasih trims oke sip
  siap baik mantap banyak ya deh riset kak pak bu mas mbak apa kabar how are
`)

/** Greetings, thanks and emoji, which are no topic to search for. */
export function isSmallTalk(text: string): boolean {
  const words =
    text
      .toLowerCase()
      .replace(/:[\w+-]+:/g, '')
      .match(/[\p{L}\p{N}]+/gu) ?? []
  return words.every((word) => SMALL_TALK.has(word))
}

/** Unlike "ok", which can be an answer. */
export function isThanks(text: string): boolean {
  return isSmallTalk(text) && /thank|thx|kasih|trims/i.test(text)
}
