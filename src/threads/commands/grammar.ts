import { LANGUAGES, type Language } from '../../i18n/language.ts'
import { messages } from '../../i18n/messages.ts'
import { proposalOf } from '../../report/notice.ts'
import { joinLines } from '../../report/phrases.ts'
import { lengthRefusal } from '../../report/request.ts'
import type { Commands } from '../../research/run.ts'
import type { Feature, RunKind } from '../feature.ts'
import { BUILT_IN } from './built-in.ts'
import type { Command } from './command.ts'
import { type Keywords, keywordIn, undecorated } from './keywords.ts'
import { type Asked, readRequest, type Settled } from './read-request.ts'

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
      const argument = form.exec(text)?.[1]
      if (argument === undefined || !command.takes?.(argument, keyword)) continue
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
      const literal = keyword.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&')
      const form = new RegExp(`^${literal}(?:[?!.]*$| ?: ?| )(.*)`, 'i')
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
