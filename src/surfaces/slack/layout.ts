import { z } from 'zod'
import { type Block, type TextBlock, textOf, tidy } from '../../documents/document.ts'
import { plainTextBlocks } from '../../documents/readers/plain-text.ts'
import { tableBlocks } from '../../documents/tables/from-grid.ts'
import { gridRow } from '../../documents/tables/grid.ts'
import { plainLines } from '../../lib/text.ts'
import { cutStruck, struck } from './struck.ts'
import { dateText, linesFromSlack, linkText, plainFromSlack } from './text.ts'

// Block Kit, read into a document's blocks. Slack keeps adding types, so one that is not known
// here is searched for text under the usual keys, and a malformed one costs only itself.

type Node = Partial<Record<string, unknown>>

/** The keys that hold what is shown, in the order in which it is. */
const SHOWN =
  'title rich_text_title subtitle text body description details output fields elements child_blocks tasks rows items block'
/** Buttons, menus and inputs. */
const CONTROLS = ['actions', 'context_actions', 'input', 'button']
const CODE = /```(.*?)```/s
/** Stands in for a link or a mention, whose address or name is no markup. */
const PLACE = '\ufffc'
const TOKEN = /<[^<>]+>|\ufffc/g
const EMPHASIS = /(?<![\p{L}\p{N}*_`])([*_`])(?=\S)([^\n]{0,500}?\S)\1(?![\p{L}\p{N}])/gu

const node = z.record(z.string(), z.unknown()).catch({})
const list = z.array(z.unknown()).catch([])
const string = z.string().catch('')

export async function layoutBlocks(given: unknown): Promise<Block[]> {
  if (typeof given === 'string') return mrkdwnBlocks(given)
  if (Array.isArray(given)) return (await Promise.all(given.map(layoutBlocks))).flat()
  if (!given || typeof given !== 'object') return []
  const one = node.parse(given)
  const text = string.parse(one.text)
  switch (one.type) {
    case 'plain_text':
      return lineBlocks(plainFromSlack(text))
    case 'raw_text':
    case 'text':
      return lineBlocks(text)
    case 'markdown':
      return markdownBlocks(text)
    case 'header':
      return lineBlocks((await layoutBlocks(one.text)).map(textOf).join(' '), 'heading')
    case 'section': {
      const fields = await Promise.all(list.parse(one.fields).map(layoutBlocks))
      return [...(await layoutBlocks(one.text)), ...fieldBlocks(fields)]
    }
    case 'rich_text_section':
      return lineBlocks(inlineText(one))
    case 'rich_text_quote':
      return lineBlocks(inlineText(one).replace(/^(?=.)/gm, '> '))
    case 'rich_text_preformatted':
      return codeBlocks(inlineText(one))
    case 'rich_text_list':
      return listBlocks(one)
    case 'table':
    case 'data_table':
      return gridBlocks(one)
    default:
      if (CONTROLS.includes(string.parse(one.type))) return []
      return layoutBlocks(SHOWN.split(' ').map((key) => one[key]))
  }
}

/** Slack's own markup, as in a message's `text`. A strike-through keeps its marks, since it retracts. */
export function mrkdwnBlocks(text: string): Block[] {
  const tokens = text.match(TOKEN) ?? []
  const restored = (part: string): string => part.replaceAll(PLACE, () => tokens.shift() ?? '')
  return text
    .replace(TOKEN, PLACE)
    .split(CODE)
    .flatMap((part, n) =>
      n % 2
        ? codeBlocks(linesFromSlack(restored(part)))
        : unformattedBlocks(restored(part.replace(EMPHASIS, '$2'))),
    )
}

/** For text in which Slack shows links and mentions, and leaves `*` and `_` as they are. */
export function unformattedBlocks(text: string): Block[] {
  return lineBlocks(linesFromSlack(text))
}

/** A field is a label above its value, which mean little apart. */
export function fieldBlocks(each: Block[][]): Block[] {
  return each.flatMap((blocks) => {
    const [label = '', ...value] = blocks.map(textOf)
    const text = value.length > 0 ? `${label.replace(/:$/, '')}: ${value.join('; ')}` : label
    return lineBlocks(text, 'item')
  })
}

/** In a chat, a line break is often all that ends a sentence. */
function lineBlocks(text: string, kind: TextBlock['kind'] = 'paragraph'): Block[] {
  const lines = text.split('\n').map(tidy).filter(Boolean).flatMap(cutStruck)
  return lines.map((line) => ({ kind, text: line }))
}

/** People set columns in a code block, to keep them aligned. */
function codeBlocks(code: string): Block[] {
  const text = plainLines(code).trim()
  const blocks = plainTextBlocks(text)
  if (blocks.some(({ kind }) => kind === 'table')) return blocks
  return text ? [{ kind: 'paragraph', text }] : []
}

async function markdownBlocks(text: string): Promise<Block[]> {
  const { readMarkdown } = await import('../../documents/readers/markdown.ts')
  return readMarkdown(Buffer.from(text)).then(
    ({ blocks }) => blocks,
    () => lineBlocks(text),
  )
}

function listBlocks({ elements, style, offset }: Node): Block[] {
  const first = 1 + (typeof offset === 'number' ? offset : 0)
  return list.parse(elements).flatMap((item, n) => {
    const marker = style === 'ordered' ? `${first + n}. ` : ''
    return lineBlocks(marker + tidy(inlineText(node.parse(item))), 'item')
  })
}

async function gridBlocks({ rows, caption }: Node): Promise<Block[]> {
  const cells = list.parse(rows).map((row) => Promise.all(list.parse(row).map(cellText)))
  const grid = (await Promise.all(cells)).map(gridRow)
  const title = tidy(string.parse(caption))
  const tables = tableBlocks(grid, { expectHeadings: true, caption: title ? [title] : [] })
  // A lone row is taken for headings, with nothing under them.
  return tables.length > 0 ? tables : grid.flatMap((row) => lineBlocks(row.cells.join(' ')))
}

/** An empty cell comes as null. */
async function cellText(given: unknown): Promise<string> {
  const { type, text, value } = node.parse(given)
  if (type === 'raw_text' || type === 'raw_number')
    return tidy(string.parse(text) || (typeof value === 'number' ? String(value) : ''))
  return tidy((await layoutBlocks(given)).map(textOf).join(' '))
}

function inlineText({ elements }: Node): string {
  return list
    .parse(elements)
    .map((given) => {
      const element = node.parse(given)
      const text = wordsOf(element)
      return node.parse(element.style).strike ? struck(text) : text
    })
    .join('')
}

function wordsOf(element: Node): string {
  const at = (key: string): string => string.parse(element[key])
  switch (element.type) {
    case 'link':
      return linkText(at('url'), at('text'))
    case 'user':
    case 'usergroup':
    case 'broadcast':
      return `@${at('user_id') || at('usergroup_id') || at('range')}`
    case 'channel':
      return `#${at('channel_id')}`
    case 'emoji':
      return `:${at('name')}:`
    case 'date':
      return at('fallback') || dateText(element.timestamp)
    default:
      return at('text') || at('label') || at('value') || at('url')
  }
}
