import { buttonsIn, textsOf } from '../support/slack-rules.ts'

export interface Shown {
  text: string
  blocks?: object[]
  thread_ts?: string
}

const NAME_WIDTH = 8
const REPLY = '  └ '

/** A message as Slack would draw it: links by their labels, and replies set in under their root. */
export function draw(name: string, message: Shown): string {
  const texts: string[] = textsOf(message)
    .slice(message.blocks ? 1 : 0)
    .map(flattened)
  const buttons = buttonsIn(message).map(({ text }) => `[${text.text}]`)
  const lines = [...texts.map(withoutMarkup), buttons.join(' ')].join('\n').trimEnd().split('\n')
  const margin = (message.thread_ts ? REPLY : '') + name.padEnd(NAME_WIDTH)
  const indented = lines.map((line, n) => (n === 0 ? margin : ' '.repeat(margin.length)) + line)
  return `${indented.map((line) => line.trimEnd()).join('\n')}\n`
}

/** Rich text is made of elements within elements. */
function flattened(piece: string | { type: string; text?: string; elements?: [] }): string {
  if (typeof piece === 'string') return piece
  const text = piece.text ?? (piece.elements ?? []).map(flattened).join('')
  return piece.type === 'rich_text_preformatted' ? `\`\`\`\n${text}\n\`\`\`` : text
}

function withoutMarkup(text: string): string {
  const pieces = text.split(/^```$\n?/m)
  const drawn = pieces.map((piece, n) =>
    n % 2 === 1 ? piece.replace(/^(?=.)/gm, '  ') : plain(piece),
  )
  return drawn.join('').replaceAll('&lt;', '<').replaceAll('&gt;', '>').replaceAll('&amp;', '&')
}

function plain(prose: string): string {
  return prose
    .replaceAll('<@UYOU>', '@you')
    .replace(/<!date[^|>]*\|([^>]*)>/g, '$1')
    .replace(/<https?:[^|>]*\|([^>]*)>/g, '$1')
    .replace(/\[((?:\\.|[^\\[\]])*)\]\(https?:\S+?\)/g, '$1')
    .replace(/\\(.)|[*`\u2060]|^### /gm, '$1')
}
