import type { Messages } from '../../i18n/en.ts'
import { isSmallTalk } from '../../i18n/small-talk.ts'
import { MAX_INSTRUCTION_CHARACTERS, QUOTED } from '../instruction.ts'
import { readFilters } from './filters.ts'
import { DEFAULT_TOPICS, type RepositoryOptions, TOPICS, type Topic } from './options.ts'

// The words after `watch <target>`: event names, filters, and then a standing instruction.

const NAMES = [...TOPICS, 'bugs', 'bots'] as const
type Name = (typeof NAMES)[number]

const SPELLINGS: Record<Name, string[]> = {
  ci: ['ci', 'workflows', 'builds', 'failures'],
  issues: ['issues', 'issue', 'isu'],
  bugs: ['bugs', 'bug'],
  pulls: ['pulls', 'pull', 'pr', 'prs'],
  releases: ['releases', 'release', 'rilis'],
  security: ['security', 'alerts', 'keamanan'],
  bots: ['bots', 'bot'],
}
const FILLER = new Set(
  'and for only failed requests reports please & dan untuk saja hanya gagal dong'.split(' '),
)
const NEGATIONS = new Set(['no', 'without', 'except', 'tanpa', 'kecuali'])
const MIN_INSTRUCTION_WORDS = 3
export function parseWatchOptions(
  text: string,
  words: Messages,
): RepositoryOptions | { refusal: string } {
  const read = readFilters(text, words)
  if ('refusal' in read) return read
  const { tokens, instruction } = split(read.rest)
  const refusal = instructionFault(instruction, words)
  if (refusal) return { refusal }
  const dropped = tokens.flatMap((token) => (token.startsWith('-') && nameOf(token)) || [])
  const named = tokens.flatMap((token) => nameOf(token) ?? []).filter((n) => !dropped.includes(n))
  const topics = topicsFrom(named, dropped)
  if (!topics) return { refusal: words.watch.usage }
  return {
    topics,
    onlyBugs: (topics.includes('issues') && !named.includes('issues')) || undefined,
    filters: read.filters,
    withBots: named.includes('bots'),
    instruction: instruction.replace(QUOTED, '$1') || undefined,
  }
}

/** With no topic named, those dropped are taken from the default. Undefined if that leaves nothing. */
function topicsFrom(named: Name[], dropped: Name[]): Topic[] | undefined {
  const among = (names: Name[]): Topic[] =>
    TOPICS.filter(
      (topic) => names.includes(topic) || (topic === 'issues' && names.includes('bugs')),
    )
  if (among(named).length > 0 || among(dropped).length === 0) return among(named)
  const left = among(DEFAULT_TOPICS).filter((topic) => !among(dropped).includes(topic))
  return left.length > 0 ? left : undefined
}

function nameOf(token: string): Name | undefined {
  const word = token.replace(/^-/, '')
  return NAMES.find((name) => SPELLINGS[name].includes(word))
}

/** The instruction starts after the last of the leading event names, so it keeps its own "only". */
function split(text: string): { tokens: string[]; instruction: string } {
  const pieces = text.split(/ +/)
  const isKnown = (token: string): boolean =>
    nameOf(token) !== undefined || FILLER.has(token) || NEGATIONS.has(token)
  const end = pieces.findIndex((piece) => !tokensIn(piece).every(isKnown))
  const leading = end < 0 ? pieces : pieces.slice(0, end)
  const start = leading.findLastIndex((piece) => tokensIn(piece).some(nameOf)) + 1
  const isCourtesy = end < 0 || isSmallTalk(pieces.slice(end).join(' '))
  const tokens = leading
    .flatMap(tokensIn)
    .map((token, n, all) => (NEGATIONS.has(all[n - 1] ?? '') ? `-${token}` : token))
  return { tokens, instruction: isCourtesy ? '' : pieces.slice(start).join(' ') }
}

function tokensIn(piece: string): string[] {
  return piece.toLowerCase().split(/[,+.]/).filter(Boolean)
}

/** A stray word or two is a slip far more often than it is an instruction. Quotes say that it is one. */
function instructionFault(instruction: string, { watch, intake }: Messages): string | undefined {
  const { length } = instruction
  if (length > MAX_INSTRUCTION_CHARACTERS) return intake.tooLong(length, MAX_INSTRUCTION_CHARACTERS)
  if (length === 0 || /^["“].+["”]$/.test(instruction)) return undefined
  const isLeftOver = /^(?:[,&]|(?:and|dan|on|di) |[\w-]+\/)/i.test(instruction)
  const isShort = instruction.split(' ').length < MIN_INSTRUCTION_WORDS
  return isLeftOver || isShort ? watch.notUnderstood(instruction) : undefined
}
