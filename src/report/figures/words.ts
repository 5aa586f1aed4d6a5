import { STOP_WORDS } from '../../i18n/stop-words.ts'
import { unaccented } from '../../i18n/terms.ts'
import { wordSet } from '../../i18n/word-set.ts'
import { readMonth } from './calendar.ts'
import { isYearLike } from './dates.ts'
import { type Tokens, tokenize } from './tokens.ts'

// The words around a figure. A word that none of these lists knows keeps a figure from being
// matched, and so leaves it to the editor.

export type Words = ReadonlySet<string>
export type Direction = 'up' | 'down'

const UP =
  wordSet(`rose rise rises risen rising grew grow grows grown growing increase increases increased
  increasing up higher climbed jumped surged soared doubled tripled expanded widened
  naik kenaikan meningkat peningkatan tumbuh bertumbuh bertambah melonjak melesat`)
const DOWN =
  wordSet(`fell fall falls fallen falling drop drops dropped decline declines declined declining
  decrease decreases decreased decreasing down lower shrank shrunk slumped plunged slid slipped dipped contracted
  narrowed eased tumbled sank
  turun menurun penurunan merosot anjlok menyusut susut berkurang terkontraksi terkoreksi`)
const MOVEMENTS = wordSet(`change difference growth variance increase decrease yoy
  perubahan selisih pertumbuhan kenaikan penurunan`)
const AVERAGES = wordSet('average mean rata')
const PART_OF_YEAR = /\b(?:Q[1-4]|[1-4]Q|H[12]\b|quarter|half\b|kuartal|triwulan|semester)/i
const PARTS_OF_YEAR = wordSet('q quarter half kuartal triwulan semester')
const NEGATIONS = wordSet('not never no tidak tak belum bukan')
const MODALS = wordSet('will would could might should akan')
const FORECASTS =
  wordSet(`target targeted plan planned expect expected forecast projected projection outlook guidance
  menargetkan ditargetkan rencana berencana direncanakan proyeksi memproyeksikan diproyeksikan memperkirakan diperkirakan prakiraan`)
/** They have a direction, and a size too. */
const MULTIPLES = wordSet('doubled tripled')
const SHARES = wordSet('share proportion ratio percentage percent porsi pangsa persentase')

/** They report a figure, and say nothing of what it counts. */
const REPORTING = wordSet(`
  stood stand came come reached reach amounted amount totalled totaled total recorded reported posted hit value
  figure level year fiscal fy financial period ended ending end between over compared versus vs respectively
  around approximately roughly nearly almost company group respective overall altogether together combined
  change difference growth average mean sum share proportion ratio percentage percent made accounted
  mencapai tercatat sebesar senilai sebanyak berjumlah bernilai berada angka tahun akhir periode menjadi
  dibandingkan dibanding masing sekitar hampir perubahan selisih pertumbuhan rata jumlah porsi pangsa persentase`)

/** What heads a column of row names, as in "Measure: Net sales; 2031: 7". */
const CORNERS = wordSet(
  'measure metric indicator item description ukuran metrik indikator uraian keterangan pos',
)
/** They tie a sentence to the one before it. */
const CONNECTIVES = wordSet(
  'however nevertheless nonetheless meanwhile moreover furthermore likewise namun sebaliknya adapun',
)

/** In lower case and in the singular, without dates. Stems would take "pembiayaan" for "biaya". */
export function wordsOf(tokens: Tokens): Set<string> {
  const words = tokens.flatMap((token, index) => {
    const { kind, key } = token
    if (NEGATIONS.has(key) || MODALS.has(key)) return key
    if (kind === 'symbol' || STOP_WORDS.has(key) || isDate(tokens, index)) return []
    const isCorner = token.startsLine && CORNERS.has(key) && tokens[index + 1]?.key === ':'
    if (isCorner || CONNECTIVES.has(key)) return []
    return kind === 'word' && key.length === 1 ? [] : singular(unaccented(key))
  })
  return new Set(words)
}

/** A label's words. Those in brackets are footnote marks, units and alternatives such as "(loss)". */
export function wordsOfLabel(label: string): Set<string> {
  const own = wordsOf(tokenize(label.replace(/\([^()]*\)|\^\d|(?<=\p{Ll})\d\b/gu, ' ')))
  return own.size > 0 || !label.startsWith('(') ? own : wordsIn(label)
}

export function wordsIn(text: string): Set<string> {
  return wordsOf(tokenize(text))
}

export function isReporting(word: string): boolean {
  if (MULTIPLES.has(word)) return false
  return REPORTING.has(word) || UP.has(word) || DOWN.has(word)
}

/** Those that say what a figure counts. */
export function telling(words: Words): Words {
  return new Set([...words].filter((word) => !isReporting(word)))
}

export function isMovementWord(word: string): boolean {
  return MOVEMENTS.has(word)
}

export function isAverageWord(word: string): boolean {
  return AVERAGES.has(word)
}

export function isShareWord(word: string): boolean {
  return SHARES.has(word)
}

export function isNegated(words: Words): boolean {
  return shared(NEGATIONS, words) > 0
}

export function isForecast(words: Words): boolean {
  return shared(MODALS, words) + shared(FORECASTS, words) > 0
}

export function namesPartOfYear(text: string): boolean {
  return PART_OF_YEAR.test(text)
}

export function directionAt(tokens: Tokens, index: number): Direction | undefined {
  const key = tokens[index]?.key ?? ''
  const [before = '', after = ''] = [tokens[index - 1]?.key, tokens[index + 1]?.key]
  // "Up to 5" is a bound, "made up 5%" a share, and "(decrease)" part of a label.
  const isIdiom =
    key === 'up' && (after === 'to' || /^(?:ma[dk]e|makes|making|set|t[ao][ok]k?e?)$/.test(before))
  const isInLabel = /[(/-]/.test(before + after)
  if (isIdiom || isInLabel || NEGATIONS.has(before)) return undefined
  return UP.has(key) ? 'up' : DOWN.has(key) ? 'down' : undefined
}

export function shared(one: Words, other: Words): number {
  let count = 0
  for (const word of one) if (other.has(word)) count += 1
  return count
}

export function isWithin(part: Words, whole: Words): boolean {
  return part.size > 0 && shared(part, whole) === part.size
}

function isDate(tokens: Tokens, index: number): boolean {
  const token = tokens[index]
  const isPart = (at: number): boolean => PARTS_OF_YEAR.has(tokens[at]?.key ?? '')
  const isNumbering = /^(?:[1-4]|i{1,3}|iv|first|second|third|fourth)$/.test(token?.key ?? '')
  if (isPart(index) || (isNumbering && (isPart(index - 1) || isPart(index + 1)))) return true
  if (token?.kind !== 'digits') return readMonth(tokens, index) !== undefined
  const isJoined = (step: number): boolean =>
    /^[-/]$/.test(tokens[index + step]?.key ?? '') &&
    tokens.slice(Math.max(index - 4, 0), index + 5).some(({ key }) => isYearLike(key))
  const isDay = readMonth(tokens, index - 1) ?? readMonth(tokens, index + 1)
  return (
    isYearLike(token.key) ||
    isDay !== undefined ||
    isJoined(-1) ||
    isJoined(1) ||
    tokens[index - 1]?.key === 'fy'
  )
}

function singular(word: string): string {
  if (word.length < 4 || /(?:ss|us|is)$/.test(word)) return word
  return word
    .replace(/(?<=\p{L}{4})nya$/u, '')
    .replace(/ies$/, 'y')
    .replace(/(?<=ss|x|ch|sh)es$|s$/, '')
}
