import { detectLanguage } from '../../i18n/detect.ts'
import { LANGUAGES, type Language } from '../../i18n/language.ts'
import { messages } from '../../i18n/messages.ts'
import { escapeRegExp, plainLines } from '../../lib/text.ts'
import { searchWordsOf } from '../../report/given.ts'
import { proposalOf } from '../../report/notice.ts'
import { operatorRefusal } from '../../report/operators.ts'
import { joinLines } from '../../report/phrases.ts'
import { type Depth, lengthRefusal, type Request } from '../../report/request.ts'
import type { Commands } from '../../research/run.ts'
import type { Feature, RunKind } from '../feature.ts'
import { BUILT_IN } from './built-in.ts'
import type { Command } from './command.ts'
import { hasWords, type Keywords, keywordIn, undecorated } from './keywords.ts'

/** What a text turns out to be. */
export type Parsed<Needs = never> =
  | Asked
  | { type: 'command'; command: Command<Needs>; argument: string; language: Language }
  | { type: 'help'; languages: readonly Language[] }
  | { type: 'refusal'; text: string }

export interface Grammar<Needs = never> extends Commands {
  commands: Command<Needs>[]
  parse(typed: string, settled: Settled): Parsed<Needs>
  /** The same, for a text that can only be a request. */
  readRequest(text: string, settled: Settled): ReturnType<typeof readRequest>
  help(languages: readonly Language[]): string
}

const HELP: Keywords = { en: 'help', id: 'bantuan' }

/**
 * A text is tried as a command that `takes` its words, then as one with a colon or no argument, and
 * last as a request. Among commands of one form, the first that is registered wins.
 */
export function createGrammar<Needs>(
  features: readonly Feature<Needs>[],
  kinds: [name: string, kind: RunKind<Needs>][],
): Grammar<Needs> {
  const commands = [...BUILT_IN, ...features.flatMap((feature) => feature.commands ?? [])]
  const worded = commands.filter(({ takes }) => takes)
  const strict = commands.filter(({ takes }) => !takes)
  const forms = worded.flatMap(formsOf)

  function wordedIn(given: string, { isInTalk }: Settled): Parsed<Needs> | undefined {
    const text = given.replace(/^(?:please|pls|tolong|mohon|coba) /i, '')
    for (const { command, language, keyword, form } of forms) {
      const [, colon, argument] = form.exec(text) ?? []
      if (argument === undefined || !command.takes?.(argument, keyword, Boolean(colon))) continue
      const manner = isInTalk && command.inTalk?.(argument)
      if (manner === 'talk') continue
      const refusal = lengthRefusal(argument, language)
      if (refusal) return { type: 'refusal', text: refusal }
      return manner === 'proposal'
        ? { type: 'command', command: proposing(command), argument: text, language }
        : { type: 'command', command, argument, language }
    }
    const command = commands.find(({ isAskedIn }) => isAskedIn?.(text))
    return command && { type: 'command', command, argument: text, language: 'en' }
  }

  /** Or a request for help. A keyword counts only with what it needs: "Memory: DDR5 prices" is a topic. */
  function strictIn(text: string): Parsed<Needs> | undefined {
    const { rest, languageOf } = keywordIn(text)
    const helpIn = rest ? undefined : languageOf(HELP)
    if (helpIn) return { type: 'help', languages: [helpIn] }
    for (const command of strict.filter(({ argument }) => Boolean(argument) === Boolean(rest))) {
      const language = languageOf(command.keywords)
      if (!language) continue
      const refusal = lengthRefusal(rest, language)
      if (refusal) return { type: 'refusal', text: refusal }
      return { type: 'command', command, argument: rest, language }
    }
    return undefined
  }

  function parse(typed: string, settled: Settled): Parsed<Needs> {
    const text = joinLines(typed)
    if (!text) return { type: 'help', languages: LANGUAGES }
    return (
      wordedIn(text, settled) ??
      wordedIn(undecorated(text), settled) ??
      strictIn(text) ??
      readRequest(kinds, text, settled, typed)
    )
  }

  return {
    commands,
    parse,
    readRequest: (text, settled) => readRequest(kinds, text, settled),
    help: (languages) => languages.map((language) => helpText(language, features)).join('\n\n'),
    described: [
      ...[...strict, ...worded].flatMap(describe),
      '- "deep: (topic)" starts a new, thorough report',
      ...kinds.flatMap(([, { keywords, proposal }]) =>
        keywords && proposal
          ? `- "${keywords.en}: (${proposal.argument})" ${proposal.purpose}`
          : [],
      ),
    ].join('\n'),
    isCommand(text) {
      const parsed = parse(text, { canAnswer: false })
      return parsed.type === 'report' ? parsed.isExplicit : parsed.type === 'command'
    },
  }
}

function formsOf<Needs>(
  command: Command<Needs>,
): { command: Command<Needs>; language: Language; keyword: string; form: RegExp }[] {
  const { keywords, aliases } = command
  return LANGUAGES.flatMap((language) =>
    [keywords[language], ...(aliases?.[language] ?? [])].map((keyword) => {
      const form = new RegExp(`^${escapeRegExp(keyword)}(?:[?!.]*$| ?(:) ?| )(.*)`, 'i')
      // A keyword that both languages have is no sign of Indonesian.
      return { command, language: keyword === keywords.en ? 'en' : language, keyword, form }
    }),
  )
}

function proposing<Needs>(command: Command<Needs>): Command<Needs> {
  return { ...command, prepare: async (_needs, { language }, text) => proposalOf(text, language) }
}

function describe({ keywords, takes, argument, purpose }: Command<never>): string[] {
  const rest = argument ? (takes ? ` ${argument}` : `: (${argument})`) : ''
  return purpose ? [`- "${keywords.en}${rest}" (or ${keywords.id}) ${purpose}`] : []
}

function helpText(language: Language, features: readonly Feature<never>[]): string {
  const { intro, examples, inThread, sources, outro } = messages[language].help
  const shown = examples.map(([command, result]) => `• ${command} → ${result}`)
  const added = features.flatMap((feature) => feature.help?.[language] ?? [])
  return [intro, ...shown, inThread, sources, ...added, outro].join('\n')
}

/** `isExplicit` when it has a keyword. Without one, in a thread, it is a follow-up. */
interface Asked {
  type: 'report'
  request: Request
  isExplicit: boolean
}

/** What a caller has settled outside the text, as the terminal's flags do. */
interface Settled {
  depth?: Depth
  language?: Language
  canAnswer: boolean
  /** Whether it was said in a thread with no mention, where it may be part of a conversation. */
  isInTalk?: boolean
}

type Form = Pick<RunKind, 'keywords' | 'read'> & { depth?: Depth; kind?: string }

const DEPTH_FORMS: Form[] = [
  { depth: 'quick', keywords: { en: 'quick', id: 'cepat' } },
  { depth: 'deep', keywords: { en: 'deep', id: 'mendalam' } },
]

/** A topic, with the keyword before it if it has one. A draft is taken as `typed`, since its lines end sentences. */
function readRequest(
  kinds: [name: string, kind: RunKind<never>][],
  text: string,
  settled: Settled,
  typed = text,
): Asked | { type: 'refusal'; text: string } {
  const { rest, languageOf } = keywordIn(text)
  const forms: Form[] = [...DEPTH_FORMS, ...kinds.map(([kind, form]) => ({ ...form, kind }))]
  const explicit = forms.find(({ keywords }) => keywords && languageOf(keywords))
  const topic = explicit ? rest : text
  // A mix of the two languages means Indonesian, and an Indonesian keyword makes a mix.
  const isIndonesian = explicit?.keywords && languageOf(explicit.keywords) === 'id'
  const language = settled.language ?? (isIndonesian ? 'id' : detectLanguage(searchWordsOf(topic)))
  if (explicit?.read) {
    const lines = hasWords(topic) ? keywordIn(plainLines(typed).trim()).rest || topic : ''
    const read = explicit.read(lines, language)
    return 'text' in read
      ? { type: 'refusal', text: read.text }
      : { type: 'report', request: read, isExplicit: true }
  }
  const refusal = hasWords(topic)
    ? (lengthRefusal(topic, language) ?? operatorRefusal(topic, language))
    : messages[language].intake.noTopic
  if (refusal) return { type: 'refusal', text: refusal }
  const depth = settled.depth ?? explicit?.depth ?? 'standard'
  const kind = explicit?.kind ?? 'report'
  const request = { kind, topic, depth, language, canAnswer: settled.canAnswer }
  return { type: 'report', request, isExplicit: explicit !== undefined }
}
