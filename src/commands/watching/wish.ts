import {
  FIELDS,
  type Field,
  type Filter,
  TOPICS,
  type Topic,
  type Wish,
} from '../../evidence/watch.ts'
import type { Messages } from '../../i18n/en.ts'
import { unique } from '../../text.ts'

// The words after `watch <target>`: event names, filters, and then a standing instruction.

const TOPIC_WORDS: Record<Topic, string[]> = {
  ci: ['ci', 'workflows', 'builds', 'failures'],
  issues: ['issues', 'issue', 'isu'],
  pulls: ['pulls', 'pull', 'pr', 'prs'],
  releases: ['releases', 'release', 'rilis'],
  security: ['security', 'alerts', 'keamanan'],
}
const FIELD_WORDS: Record<Field, string[]> = {
  branch: ['branch', 'cabang'],
  workflow: ['workflow', 'pipeline', 'alur'],
  label: ['label'],
  author: ['author', 'pembuat'],
  path: ['path', 'jalur'],
}
const BOTS = ['bots', 'bot']
const FILLER = ['', 'and', 'dan', '&', 'only', 'saja', 'hanya', 'requests']

const MAX_FILTERS = 12
const MAX_PATTERN_CHARACTERS = 100
/** Matching takes time that grows with their number as a power. */
const MAX_WILDCARDS = 4
const MAX_INSTRUCTION_CHARACTERS = 300

const QUOTED = `["“”][^"“”]*["“”]|['‘’][^'‘’]*['‘’]|\`[^\`]*\``
const VALUE = `(?:${QUOTED}|(?:\\{[^{} ]*\\}|[^\\s,])+)`
const FILTER = new RegExp(`(?<=^| )([-!+]?)(\\p{L}+):(?!//)(!?)(${VALUE}(?:,${VALUE})*)`, 'gu')

export function parseWish(text: string, words: Messages): Wish | { refusal: string } {
  const found = [...text.matchAll(FILTER)]
  const unknown = found.find(([, , word = '']) => !fieldOf(word))
  if (unknown) return { refusal: words.watch.unknownFilter(`${unknown[2]}:`, FIELDS.join(': ')) }
  const filters = found.flatMap(filtersOf)
  const { names, instruction } = split(text.replace(FILTER, ' ').trim().split(/ +/))
  const wish = {
    topics: TOPICS.filter((topic) => names.some((name) => topicOf(name) === topic)),
    filters,
    withBots: names.some((name) => BOTS.includes(name)),
    instruction: instruction.replace(/^["“](.*)["”]$/, '$1') || undefined,
  }
  const refusal = filterFault(filters, words) ?? instructionFault(instruction, words)
  return refusal ? { refusal } : wish
}

/** A wish as it is stored, in the words that would ask for it again. */
export function wishText({ topics, filters, withBots, instruction }: Wish): string {
  const written = filters.map(({ field, pattern, isNegated }) => {
    const value = /[\s,]|^!/.test(pattern) ? `"${pattern}"` : pattern
    return `${isNegated ? '-' : ''}${field}:${value}`
  })
  return [topics, written, withBots ? 'bots' : [], instruction ? `"${instruction}"` : []]
    .flat()
    .join(' ')
}

function fieldOf(word: string): Field | undefined {
  return FIELDS.find((field) => FIELD_WORDS[field].includes(word.toLowerCase()))
}

function topicOf(word: string): Topic | undefined {
  return TOPICS.find((topic) => TOPIC_WORDS[topic].includes(word))
}

function filtersOf([, sign, word = '', bang, values = '']: RegExpMatchArray): Filter[] {
  const field = fieldOf(word)
  const isNegated = sign === '-' || sign === '!' || bang === '!'
  const whole = new RegExp(`^(?:${QUOTED})$`)
  const patterns = (values.match(new RegExp(VALUE, 'gu')) ?? []).map((value) =>
    whole.test(value) ? value.slice(1, -1) : value,
  )
  return unique(patterns).flatMap((pattern) => {
    return field
      ? { field, isNegated, pattern: pattern.replace(field === 'author' ? /^@/ : /^$/, '') }
      : []
  })
}

/** The instruction starts after the last of the leading event names, so it keeps its own "only". */
function split(tokens: string[]): { names: string[]; instruction: string } {
  const namesIn = (token: string): string[] => token.toLowerCase().split(/[,+.]/)
  const isName = (word: string): boolean => topicOf(word) !== undefined || BOTS.includes(word)
  const isKnown = (word: string): boolean => isName(word) || FILLER.includes(word)
  const firstOther = tokens.findIndex((token) => !namesIn(token).every(isKnown))
  const leading = firstOther < 0 ? tokens : tokens.slice(0, firstOther)
  const start = leading.findLastIndex((token) => namesIn(token).some(isName)) + 1
  const instruction = firstOther < 0 ? '' : tokens.slice(start).join(' ')
  return { names: leading.flatMap(namesIn), instruction }
}

function filterFault(filters: Filter[], { watch }: Messages): string | undefined {
  if (filters.length > MAX_FILTERS) return watch.tooManyFilters(MAX_FILTERS)
  const open = filters.find(({ pattern }) => !pattern.trim() || /^["“”‘]/.test(pattern))
  if (open) return watch.badValue(`${open.field}:`)
  const isTooMuch = ({ pattern }: Filter): boolean =>
    pattern.length > MAX_PATTERN_CHARACTERS ||
    (pattern.match(/\*+|\{/g) ?? []).length > MAX_WILDCARDS
  return filters.some(isTooMuch)
    ? watch.longPattern(MAX_PATTERN_CHARACTERS, MAX_WILDCARDS)
    : undefined
}

/** One word is a mistyped event name far more often than it is an instruction. */
function instructionFault(instruction: string, { watch, intake }: Messages): string | undefined {
  const { length } = instruction
  const bare = instruction
    .split(' ')
    .find((word) => word.endsWith(':') && fieldOf(word.replace(/^[-!]|:$/g, '')))
  if (bare) return watch.badValue(bare)
  if (length > MAX_INSTRUCTION_CHARACTERS) return intake.tooLong(length, MAX_INSTRUCTION_CHARACTERS)
  const isOneWord = length > 0 && !instruction.includes(' ')
  return isOneWord ? watch.unknownEvent(instruction, TOPICS.join(', ')) : undefined
}
