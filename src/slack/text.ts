import { ADDRESS, replaceSiteNames } from '../evidence/links.ts'
import { createMarkup, type Markup } from '../export/markup.ts'
import { oneLine } from '../text.ts'

const WORD_JOINER = '\u2060'
/** mrkdwn cannot escape a backtick, and a stray one would move the ends of every code span. */
const LIKE_BACKTICK = '\u02cb'

/** Slack's pings and links start with `<`, but it may also parse a bare @here or example.com. */
function disarm(text: string): string {
  return replaceSiteNames(text, (name) => name.replaceAll('.', `.${WORD_JOINER}`))
    .replaceAll('&', '&amp;')
    .replaceAll('<', '&lt;')
    .replaceAll('>', '&gt;')
    .replace(/@(?=here|channel|everyone)/gi, `@${WORD_JOINER}`)
}

/** For the Markdown block. */
export const slackMarkdown: Markup = createMarkup(disarm)

/** For a section or a message's `text`. */
export function escapeMrkdwn(text: string): string {
  return disarm(text.replaceAll('`', LIKE_BACKTICK).replace(ADDRESS, '`$&`'))
}

export function mention(user: string): string {
  return `<@${user}>`
}

/** Markdown that Riset wrote, as the older mrkdwn, for when Slack refuses the block. */
export function toMrkdwn(markdown: string): string {
  return markdown
    .replace(/\\./g, (escaped) => (escaped === '\\`' ? LIKE_BACKTICK : escaped))
    .replace(/^### (.*)$/gm, '**$1**')
    .replace(/(?<!\\)\[((?:\\.|[^\\[\]])*)\]\((https?:[^\s)]+)\)/g, '<$2|$1>')
    .replace(/\\(.)|\*\*?/g, (mark, escaped?: string) => escaped ?? (mark === '**' ? '*' : '_'))
}

/** What a person typed, from the form in which Slack sends it. */
export function fromSlack(text: string): string {
  const plain = text
    .replace(/<([^<>|]+)(?:\|([^<>]*))?>/g, (_token, target: string, label?: string) =>
      wordsOfToken(target, label),
    )
    .replaceAll('&lt;', '<')
    .replaceAll('&gt;', '>')
    .replaceAll('&amp;', '&')
  return oneLine(plain)
}

function wordsOfToken(target: string, label: string | undefined): string {
  const sign = /^[@#!]/.exec(target)?.[0]
  if (sign) return (sign === '#' ? '#' : '@') + (label || target.slice(1)).replace(/^@/, '')
  // Slack makes a link of a bare name such as socket.io, labelled with what was typed.
  if (!label || target.endsWith(label)) return label || target
  return `${label} (${target})`
}
