import { COUNT, isPercent } from '../../../report/figures/mention.ts'
import { CHANGE } from './changes.ts'
import { ratioOf, type Shape, type Sum, type Term, termsIn } from './terms.ts'

const NOUN = '(?: [\\p{L}-]+){0,4}?'
const OF = ' (?:out of|of|dari) (?:the |all |a total of |total )?'
const OR = '(?:,? (?:or|atau|yaitu|setara) | \\()'
/** With the places of the part, the whole and the share among its terms. */
const SHARES: [RegExp, number[]][] = [
  [new RegExp(`§${NOUN}${OF}§${NOUN}${OR}§(?! (?:of|dari|more|less|lebih)\\b)`, 'u'), [0, 1, 2]],
  [new RegExp(`§${NOUN}${OR}§${OF}§`, 'u'), [0, 2, 1]],
  [new RegExp(`§${NOUN} \\(§${OF}§${NOUN}\\)`, 'u'), [1, 2, 0]],
  [
    new RegExp(
      `^(?:out of|of|dari) (?:the |total )?§${NOUN}, §${NOUN}${OR}§(?! (?:of|dari|more|less|lebih)\\b)`,
      'u',
    ),
    [1, 0, 2],
  ],
]
const TOTAL_LAST =
  /^[^;]*§[^§;]* (?:and|dan|plus) [^§;]*§[^§;,]*,? (?<!\b(?:of|dari|from|with|dengan) )(?:(?:for )?a total of|totall?ing|(?:sehingga |jadi )?total(?:nya)?) §/
const TOTAL_FIRST =
  /§[^§;]{0,40} (?:consisting of|made up of|terdiri (?:dari|atas)) [^;]*§[^§;]* (?:and|dan) [^§;]*§[^§]*$/
const PARTIAL =
  /\b(?:includ\w+|among|others?|rest|each|per|termasuk|antara|lain\w*|sisanya|masing)\b/
const TAKEN_AWAY = /\b(?:closed|shut|lost|menutup|ditutup|kehilangan)\b/
/** A closing total this many times its parts may count other things too, such as what was there before. */
const MAX_TOTAL_RATIO = 2

/** "X of Y, or Z%". */
export function shareIn(shape: Shape): Sum | undefined {
  // "Turun menjadi 80 dari 100 (20%)" has the same form.
  if (CHANGE.test(shape.text) || /\bmenjadi §/.test(shape.text)) return undefined
  return SHARES.map(([pattern, places]): Sum | undefined => {
    const match = pattern.exec(shape.text)
    const terms = match ? termsIn(shape, match) : []
    const [part, whole, stated] = places.map((place) => terms[place])
    if (!part || !whole || !stated || !isPercent(stated) || isPercent(part)) return undefined
    if (part.dimension !== whole.dimension || !(part.value <= whole.value)) return undefined
    const [low, high] = ratioOf(part, whole)
    return {
      stated,
      first: terms[0] ?? part,
      working: `${part.text} ÷ ${whole.text}`,
      value: (part.value / whole.value) * 100,
      unit: 'percent',
      readings: [[low * 100, high * 100]],
    }
  }).find(Boolean)
}

/** "A, B and C, a total of T", and "T, made up of A and B". */
export function totalIn(shape: Shape): Sum | undefined {
  if (CHANGE.test(shape.text) || PARTIAL.test(shape.text)) return undefined
  const last = TOTAL_LAST.exec(shape.text)
  const match = last ?? TOTAL_FIRST.exec(shape.text)
  const terms = match ? termsIn(shape, match) : []
  const [first] = terms
  const stated = last ? terms.at(-1) : first
  if (!first || !stated) return undefined
  const parts = terms.filter((term) => term !== stated)
  const isAlike = parts.every(({ dimension, value }) => dimension === stated.dimension && value > 0)
  if (!isAlike || (last && !countsTheSame(shape, stated, parts))) return undefined
  const add = (of: (term: Term) => number): number => parts.reduce((sum, one) => sum + of(one), 0)
  const value = add((part) => part.value)
  if (last && (TAKEN_AWAY.test(last[0]) || stated.value > value * MAX_TOTAL_RATIO)) return undefined
  return {
    stated,
    first,
    working: parts.map(({ text }) => text).join(' + '),
    value,
    unit: isPercent(stated) ? 'percent' : 'amount',
    readings: [[add(({ range }) => range[0]), add(({ range }) => range[1])]],
  }
}

/** "3 boxes and 4 bags, a total of 120 items" adds nothing up. */
function countsTheSame({ text, terms }: Shape, total: Term, parts: Term[]): boolean {
  const nounOf = (term: Term): string | undefined =>
    /^ (\p{L}+)/u.exec(text.split('§')[terms.indexOf(term) + 1] ?? '')?.[1]
  const noun = nounOf(total)
  return total.dimension !== COUNT.dimension || !noun || parts.some((one) => nounOf(one) === noun)
}
