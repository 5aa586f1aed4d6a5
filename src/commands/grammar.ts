import { searchWordsOf } from '../evidence/given.ts'
import { operatorRefusal } from '../evidence/operators.ts'
import { type Depth, lengthRefusal, type Request } from '../evidence/request.ts'
import { detectLanguage } from '../i18n/detect.ts'
import { LANGUAGES, type Language } from '../i18n/language.ts'
import { messages } from '../i18n/messages.ts'
import type { Commands } from '../runs/run.ts'
import { oneLine } from '../text.ts'
import { CONTROLS, type Control } from './controls.ts'
import type { Errand } from './errand.ts'
import { list } from './list.ts'
import { activity } from './watching/activity.ts'
import { unwatch } from './watching/unwatch.ts'
import { watch } from './watching/watch.ts'

export type Command =
  /** `isExplicit` when it has a keyword. Without one, in a thread, it is a follow-up. */
  | { type: 'report'; request: Request; isExplicit: boolean }
  | { type: 'control'; control: Control; argument: string; language: Language }
  | { type: 'errand'; errand: Errand; argument: string; language: Language }
  | { type: 'help'; languages: readonly Language[] }
  | { type: 'refusal'; text: string }

/** What a caller has settled outside the text, as the terminal's flags do. */
export interface Settled {
  depth?: Depth
  language?: Language
  canAnswer: boolean
}

type Keywords = Record<Language, string>

const ERRANDS: readonly Errand[] = [watch, unwatch, list, activity]
const ERRAND_FORMS = ERRANDS.flatMap((errand) =>
  LANGUAGES.flatMap((language) =>
    [errand.keywords[language], ...(errand.aliases?.[language] ?? [])].map((keyword) => {
      const form = new RegExp(`^${keyword}(?:[?!.]*$| ?: ?| )(.*)`, 'i')
      return { errand, language, keyword, form }
    }),
  ),
)
const HELP: Keywords = { en: 'help', id: 'bantuan' }
const DEPTHS: { depth: Depth; keywords: Keywords }[] = [
  { depth: 'quick', keywords: { en: 'quick', id: 'cepat' } },
  { depth: 'deep', keywords: { en: 'deep', id: 'mendalam' } },
]

// A keyword stands alone or ends in a colon. "deep learning in banking" is a topic.
const KEYWORD_FORM = /^(?<word>\p{L}+) ?(?:[?!.]*$|:(?![a-z\d_+-]+:) ?(?<rest>.*))/u

// Slack's bold, italics and code, and emoji: people send *stop* and "stop :pray:".
const DECORATION = /[*_`]|:[a-z\d_+-]+:|\p{Extended_Pictographic}/gu

export function parseCommand(typed: string, settled: Settled): Command {
  const text = oneLine(typed)
  if (!text) return { type: 'help', languages: LANGUAGES }
  const errand = errandIn(text) ?? errandIn(text.replace(DECORATION, '').trim())
  if (errand) return errand
  const form = KEYWORD_FORM.exec(text) ?? KEYWORD_FORM.exec(text.replace(DECORATION, '').trim())
  const { word = '', rest = '' } = form?.groups ?? {}
  const languageOf = (keywords: Keywords): Language | undefined =>
    LANGUAGES.find((language) => keywords[language] === word.toLowerCase())

  // A keyword counts only with what it needs. "Memory: DDR5 prices" is a topic.
  const helpIn = rest ? undefined : languageOf(HELP)
  if (helpIn) return { type: 'help', languages: [helpIn] }
  for (const control of CONTROLS.filter(({ argument }) => Boolean(argument) === Boolean(rest))) {
    const language = languageOf(control.keywords)
    if (!language) continue
    const refusal = lengthRefusal(rest, language)
    return refusal
      ? { type: 'refusal', text: refusal }
      : { type: 'control', control, argument: rest, language }
  }

  const explicit = DEPTHS.find(({ keywords }) => languageOf(keywords))
  const topic = explicit ? rest : text
  // A mix of the two languages means Indonesian, and an Indonesian keyword makes a mix.
  const isIndonesian = explicit && languageOf(explicit.keywords) === 'id'
  const language = settled.language ?? (isIndonesian ? 'id' : detectLanguage(searchWordsOf(topic)))
  const refusal = hasWords(topic)
    ? (lengthRefusal(topic, language) ?? operatorRefusal(topic, language))
    : messages[language].intake.noTopic
  if (refusal) return { type: 'refusal', text: refusal }

  const depth = settled.depth ?? explicit?.depth ?? 'standard'
  const request = { kind: 'report', topic, depth, language, canAnswer: settled.canAnswer } as const
  return { type: 'report', request, isExplicit: explicit !== undefined }
}

function errandIn(given: string): Command | undefined {
  const text = given.replace(/^(?:please|pls|tolong|mohon|coba) /i, '')
  for (const { errand, language, keyword, form } of ERRAND_FORMS) {
    const argument = form.exec(text)?.[1]
    if (argument === undefined || !errand.takes(argument, keyword)) continue
    const refusal = lengthRefusal(argument, language)
    return refusal
      ? { type: 'refusal', text: refusal }
      : { type: 'errand', errand, argument, language }
  }
  return undefined
}

export function hasWords(text: string): boolean {
  return /[\p{L}\p{N}]/u.test(text)
}

/** What the supervisor may propose: the errands, every control with a purpose, and a report of a given depth. */
export const proposable: Commands = {
  described: [
    ...CONTROLS.flatMap(({ keywords, argument, purpose }) =>
      purpose
        ? `- "${keywords.en}${argument ? `: (${argument})` : ''}" (or ${keywords.id}) ${purpose}`
        : [],
    ),
    ...ERRANDS.map(
      ({ keywords, argument, purpose }) =>
        `- "${[keywords.en, argument].join(' ').trim()}" (or ${keywords.id}) ${purpose}`,
    ),
    '- "deep: (topic)" starts a new, thorough report',
  ].join('\n'),
  isCommand(text) {
    const command = parseCommand(text, { canAnswer: false })
    if (command.type === 'report') return command.isExplicit
    return command.type === 'control' || command.type === 'errand'
  },
}
