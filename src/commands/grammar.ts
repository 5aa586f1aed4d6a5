import { type Depth, lengthRefusal, type Request } from '../evidence/request.ts'
import { detectLanguage } from '../i18n/detect.ts'
import { LANGUAGES, type Language } from '../i18n/language.ts'
import { messages } from '../i18n/messages.ts'
import { oneLine } from '../text.ts'

export type Command =
  | { type: 'report'; request: Request }
  | { type: 'help'; languages: readonly Language[] }
  | { type: 'refusal'; text: string }

/** What a caller has settled outside the text, as the terminal's flags do. */
export interface Settled {
  depth?: Depth
  language?: Language
  canAnswer: boolean
}

type Keyword = { language: Language } & ({ type: 'help' } | { type: 'report'; depth: Depth })

const KEYWORDS = new Map<string, Keyword>([
  ['help', { type: 'help', language: 'en' }],
  ['bantuan', { type: 'help', language: 'id' }],
  ['quick', { type: 'report', depth: 'quick', language: 'en' }],
  ['cepat', { type: 'report', depth: 'quick', language: 'id' }],
  ['deep', { type: 'report', depth: 'deep', language: 'en' }],
  ['mendalam', { type: 'report', depth: 'deep', language: 'id' }],
])

// A keyword stands alone or ends in a colon. "deep learning in banking" is a topic.
const KEYWORD_FORM = /^(?<word>\p{L}+) ?(?:[?!.]?$|: ?(?<rest>.*))/u

export function parseCommand(typed: string, settled: Settled): Command {
  const text = oneLine(typed)
  if (!text) return { type: 'help', languages: LANGUAGES }
  const { word = '', rest = '' } = KEYWORD_FORM.exec(text)?.groups ?? {}
  const found = KEYWORDS.get(word.toLowerCase())
  if (found?.type === 'help' && !rest) return { type: 'help', languages: [found.language] }

  // "Bantuan: dampak bansos" is about aid.
  const keyword = found?.type === 'report' ? found : undefined
  const topic = keyword ? rest : text
  // A mix of the two languages means Indonesian, and an Indonesian keyword makes a mix.
  const language = settled.language ?? (keyword?.language === 'id' ? 'id' : detectLanguage(topic))
  const refusal = /[\p{L}\p{N}]/u.test(topic)
    ? lengthRefusal(topic, language)
    : messages[language].intake.noTopic
  if (refusal) return { type: 'refusal', text: refusal }

  const depth = settled.depth ?? keyword?.depth ?? 'standard'
  const { canAnswer } = settled
  return { type: 'report', request: { kind: 'report', topic, depth, language, canAnswer } }
}
