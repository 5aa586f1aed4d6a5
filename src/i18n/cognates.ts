import { type Language, otherThan } from './language.ts'

// Indonesian respells the words that it borrows by regular rules, so most need no dictionary.

const LETTERS = { least: 4, most: 24 }
const MAX_SPELLINGS = 32

/** English first. Endings that the stemmers take off anyway are left out. */
const ENDINGS = `
  tion:si sion:si ity:itas ty:tas ive:if ism:isme ist:is ic:ik ic:is ics:ika ical:is y:i cy:si
  ce:si ent:en ant:an ct:k e:a :a ary:er al:il ize:isasi ate:asi ian:ia ar:er or:ur le:el re:er`
  .trim()
  .split(/\s+/)
  .map((pair) => {
    const [en = '', id = ''] = pair.split(':')
    return { en, id }
  })

/** What letters may turn into, by the language that they go to. `usual` ones mostly do. */
const RESPELLINGS: Record<Language, [RegExp, string, 'usual'?][]> = {
  id: [
    [/s?c(?=[eiy])/g, 's'],
    [/cc(?=[eiy])|x/g, 'ks'],
    [/c[chk]?|q/g, 'k'],
    [/ph/g, 'f'],
    [/(?<=[rt])h|(?<=([b-df-hj-np-tv-z]))\1/g, ''],
    [/y/g, 'i'],
    [/o[ou]/g, 'u'],
    [/t(?=i[aeo])/g, 's'],
  ],
  en: [
    [/k(?![eih])/g, 'c', 'usual'],
    [/k(?=[aeior])/g, 'ch'],
    [/ks/g, 'x'],
    [/k(?=u[aeio])/g, 'q'],
    [/s(?=[ei])/g, 'c'],
    [/s(?=i[aeo])/g, 't'],
    [/f/g, 'ph'],
    [/(?<=t)(?=[aeio])/g, 'h'],
    [/(?<=[^aeiou])i(?=[^aeiou])/g, 'y'],
    [/(?<=[aeiou])[flmnprst](?=[aeiou])/g, '$&$&'],
  ],
}

/** How the other language might spell a word. Most of these are no words, and match nothing. */
export function spellingsIn(to: Language, word: string): string[] {
  if (word.length < LETTERS.least || word.length > LETTERS.most || /[^a-z]/.test(word)) return []
  const from = otherThan(to)
  const bare = word.replace(/ies$/, 'y').replace(from === 'en' ? /(?<![sui])s$/ : /nya$/, '')
  return [{ en: '', id: '' }, ...ENDINGS].flatMap((ending) => {
    const stem = bare.slice(0, bare.length - ending[from].length)
    if (!bare.endsWith(ending[from]) || stem.length < LETTERS.least - 1) return []
    return respelled(stem, to).map((spelling) => spelling + ending[to])
  })
}

/** Each choice among the changes that fit, the likeliest first. */
function respelled(stem: string, to: Language): string[] {
  const changes = RESPELLINGS[to]
    .flatMap(([pattern, letters, usual]) =>
      [...stem.matchAll(pattern)].map(({ 0: found, index }) => ({
        start: index,
        end: index + found.length,
        letters: letters.replaceAll('$&', found),
        cost: usual ? -1 : 1,
      })),
    )
    .sort((one, other) => other.start - one.start || other.end - one.end)
  // From the right, so that a change moves none of those still to come.
  let ways = [{ spelling: stem, changedFrom: stem.length, count: 0 }]
  for (const { start, end, letters, cost } of changes) {
    const changed = ways
      .filter(({ changedFrom }) => end <= changedFrom)
      .map(({ spelling, count }) => ({
        spelling: spelling.slice(0, start) + letters + spelling.slice(end),
        changedFrom: start,
        count: count + cost,
      }))
    ways = [...ways, ...changed]
      .sort((one, other) => one.count - other.count)
      .slice(0, MAX_SPELLINGS)
  }
  return ways.map(({ spelling }) => spelling)
}
