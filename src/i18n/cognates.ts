import type { Language } from './language.ts'

// Indonesian respells the words that it borrows by regular rules, so most need no dictionary.

const MIN_LETTERS = 4
const MAX_SPELLINGS = 96

/** English first. The empty ending is tried too. */
const ENDINGS = pairsOf(`
  tion:si sion:si ity:itas ty:tas ive:if ism:isme ist:is ic:ik ic:is ics:ika ics:ik ical:is ical:ik
  y:i cy:si ce:si ce:s ure:ur ture:tur ent:en ant:an ct:k e: e:a e:i :a :i ary:er aire:er al:il
  ize:isasi ate:asi ian:ia an:a ar:er or:ur ous:us sis:sa le:el re:er ue: ium: ia:i st:s rt:r rd:r`)
const LETTERS = pairsOf(`
  c:k c:s ch:k cc:ks cc:k ck:k ph:f th:t rh:r x:ks qu:ku qu:k y:i sc:s sch:sk ou:u oo:u ea:e ae:e
  ll:l ss:s mm:m nn:n pp:p rr:r tt:t ff:f ti:si`)

/** How the other language might spell a word. Most of these are no words, and match nothing. */
export function spellingsIn(to: Language, word: string): string[] {
  if (word.length < MIN_LETTERS || !/^[a-z]+$/.test(word)) return []
  const from = to === 'id' ? 'en' : 'id'
  const singular = from === 'en' ? word.replace(/ies$/, 'y').replace(/(?<![sui])s$/, '') : word.replace(/nya$/, '')
  const ends = [{ en: '', id: '' }, ...ENDINGS].filter((ending) => singular.endsWith(ending[from]))
  return ends.flatMap((ending) => {
    const stem = singular.slice(0, singular.length - ending[from].length)
    if (stem.length < MIN_LETTERS - 1) return []
    return respelled(stem, from, to).map((spelling) => spelling + ending[to])
  })
}

/** Those with the fewest changes come first. */
function respelled(stem: string, from: Language, to: Language): string[] {
  let ways = [{ done: '', rest: stem, changes: 0 }]
  while (ways.some(({ rest }) => rest)) {
    const next = ways.flatMap((way) => {
      const { done, rest, changes } = way
      if (!rest) return [way]
      const changed = LETTERS.filter((pair) => rest.startsWith(pair[from])).map((pair) => ({
        done: done + pair[to],
        rest: rest.slice(pair[from].length),
        changes: changes + 1,
      }))
      return [{ done: done + rest.charAt(0), rest: rest.slice(1), changes }, ...changed]
    })
    ways = next.sort((one, other) => one.changes - other.changes).slice(0, MAX_SPELLINGS)
  }
  return ways.map(({ done }) => done)
}

function pairsOf(list: string): Record<Language, string>[] {
  return list
    .trim()
    .split(/\s+/)
    .map((pair) => {
      const [en = '', id = ''] = pair.split(':')
      return { en, id }
    })
}
