import { plainLines, timeOf } from '../../lib/text.ts'
import type { Phrase } from '../../report/event-card.ts'
import { ADDRESS, replaceSiteNames } from '../../report/links.ts'
import { joinLines } from '../../report/phrases.ts'
import {
  createMarkup,
  encodeDestination,
  LIKE_BACKTICK,
  type Markup,
} from '../../report/text/markup.ts'
import { writeTimed } from '../../report/times.ts'

const WORD_JOINER = '\u2060'

/** Slack's pings and links start with `<`, but it may also parse a bare @here or example.com. */
function disarm(text: string): string {
  const unlinked = replaceSiteNames(text, (name) => name.replaceAll('.', `.${WORD_JOINER}`))
  return withoutBarePings(escapeEntities(unlinked))
}

export function escapeEntities(text: string): string {
  return text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;')
}

function withoutBarePings(text: string): string {
  return text.replace(/@(?=here|channel|everyone)/gi, `@${WORD_JOINER}`)
}

const markdown = createMarkup(disarm)

/** For the Markdown block. Slack does not say what it decodes in a fence, so that has no entities. */
export const slackMarkdown: Markup = {
  ...markdown,
  code: (line) => withoutTokens(markdown.code(line)),
}

/** For where entities may be shown as they are, and yet a ping or a link may be parsed. */
export function withoutTokens(text: string): string {
  return withoutBarePings(text.replace(/<(?=[@!#]|[a-z]+:)/gi, '‹'))
}

/** For a section or a message's `text`. A stray backtick would move the ends of every code span. */
export function escapeMrkdwn(text: string): string {
  return disarm(text.replaceAll('`', LIKE_BACKTICK).replace(ADDRESS, '`$&`'))
}

/** Text that can be copied as it is, so no invisible character is put into its addresses. */
export function codeBlock(text: string): string {
  const escaped = withoutBarePings(escapeEntities(text.replaceAll('`', LIKE_BACKTICK)))
  return `\`\`\`\n${escaped}\n\`\`\``
}

/** Slack's tokens do not nest, so a link stops at each time and goes on after it. */
export function phrase({ url, ...timed }: Phrase): string {
  return writeTimed(timed, dateToken, (text) => (url ? link(url, text) : escapeMrkdwn(text)))
}

/** Each reader's client shows it in their own zone. */
function dateToken(time: Date): string {
  return `<!date^${Math.floor(time.getTime() / 1000)}^{date_num} {time}|${timeOf(time)}>`
}

function link(url: string, text: string): string {
  return `<${escapeEntities(encodeDestination(url))}|${disarm(text.replaceAll('`', LIKE_BACKTICK))}>`
}

export function mention(user: string): string {
  return `<@${user}>`
}

/** Markdown that Riset wrote, as the older mrkdwn, for when Slack refuses the block. */
export function toMrkdwn(written: string): string {
  const pieces = written.split(/^```\n(.*?)\n```$/ms)
  return pieces.map((piece, n) => (n % 2 === 1 ? codeBlock(piece) : proseToMrkdwn(piece))).join('')
}

/** A link, an escaped character, or emphasis. */
const MARK = /\[((?:\\.|[^\\[\]])*)\]\((https?:[^\s)]+)\)|\\(.)|\*\*?/g

function proseToMrkdwn(prose: string): string {
  return prose.replace(/^### (.*)$/gm, '**$1**').replace(MARK, markToMrkdwn)
}

function markToMrkdwn(mark: string, label = '', url?: string, escaped?: string): string {
  // Slack decodes entities in the target of a mrkdwn link, and not in that of a Markdown one.
  if (url) return `<${escapeEntities(url)}|${label.replace(MARK, markToMrkdwn)}>`
  if (escaped) return escaped === '`' ? LIKE_BACKTICK : escaped
  return mark === '**' ? '*' : '_'
}

/** In a draft to check, a line break may be all that ends a sentence. */
const DRAFT = /^[\s*_`]*(?:check|cek)[\s*_`]*:/i

/** What a person typed, from the form in which Slack sends it. */
export function fromSlack(text: string): string {
  const lines = linesFromSlack(text)
  return DRAFT.test(lines) ? lines : joinLines(lines)
}

export function linesFromSlack(text: string): string {
  return plainFromSlack(
    text.replace(/<([^<>|]+)(?:\|([^<>]*))?>/g, (_token, target: string, label?: string) =>
      wordsOfToken(target, label),
    ),
  )
}

/** For text in which Slack parses nothing. */
export function plainFromSlack(text: string): string {
  const plain = text.replaceAll('&lt;', '<').replaceAll('&gt;', '>').replaceAll('&amp;', '&')
  return plainLines(plain).trim()
}

function wordsOfToken(target: string, label: string | undefined): string {
  if (target.startsWith('!date^')) return label || dateText(Number(target.split('^')[1]))
  const sign = /^[@#!]/.exec(target)?.[0]
  if (sign) return (sign === '#' ? '#' : '@') + (label || target.slice(1)).replace(/^@/, '')
  return linkText(target, label)
}

/** Slack makes a link of a bare name such as socket.io, labelled with what was typed. */
export function linkText(url: string, label: string | undefined): string {
  if (!url || !label || label === url) return label || url
  return url.replace(/^[a-z]+:(?:\/\/)?/i, '') === label ? label : `${label} (${url})`
}

export function dateText(seconds: unknown): string {
  const isTime = typeof seconds === 'number' && seconds > 0 && seconds <= 1e11
  return isTime ? timeOf(new Date(seconds * 1000)) : ''
}
