import { z } from 'zod'
import { type Block, type Document, textOf, tidy } from '../../documents/document.ts'
import type { MessageContent } from '../../documents/message.ts'
import { clip, isoDay } from '../../lib/text.ts'
import type { AttachedFile } from '../../report/given.ts'
import { isMessageLink } from '../../report/links.ts'
import type { Source } from '../../report/source.ts'
import type { SlackApi } from './api.ts'
import { filesOf } from './files.ts'
import { fieldBlocks, layoutBlocks, mrkdwnBlocks, unformattedBlocks } from './layout.ts'
import { withNames } from './mentions.ts'
import type { NameOf } from './people.ts'

const MAX_NAME_CHARACTERS = 80
const APP = ' (app)'
const TS = /^\d{1,11}(?:\.\d+)?$/

const text = z.string().catch('')
const optional = z.string().optional().catch(undefined)
const flag = z.boolean().catch(false)
const list = z.array(z.unknown()).catch([])

/** A message, as an event, a shortcut or a page of history has it. Only its `ts` must be there. */
export const slackMessage = z.object({
  ts: z.string().regex(TS),
  thread_ts: optional,
  subtype: optional,
  user: optional,
  bot_id: optional,
  username: optional,
  bot_profile: z.object({ name: optional }).optional().catch(undefined),
  edited: z.object({ ts: text }).optional().catch(undefined),
  text,
  mrkdwn: z.boolean().optional().catch(undefined),
  blocks: list,
  attachments: list,
  files: list,
})

export type SlackMessage = z.output<typeof slackMessage>

const attachment = z.object({
  fallback: text,
  pretext: text,
  author_name: text,
  title: text,
  text,
  fields: z.array(z.object({ title: text, value: z.coerce.string().default('') })).catch([]),
  footer: text,
  mrkdwn_in: z.array(z.string()).optional().catch(undefined),
  blocks: list,
  // Slack documents none of the rest. They are what a forward or a link's preview comes with.
  is_share: flag,
  is_msg_unfurl: flag,
  is_app_unfurl: flag,
  service_name: text,
  from_url: text,
  author_id: optional,
  author_subname: text,
  bot_id: optional,
  ts: z.coerce.string().regex(TS).optional().catch(undefined),
  message_blocks: z.array(z.object({ message: z.object({ blocks: list }) })).catch([]),
  files: list,
  attachments: list,
})

type Attachment = z.output<typeof attachment>

interface Attached {
  blocks: Block[]
  forwards: Document[]
  files: unknown[]
}

export interface Workspace {
  api: Pick<SlackApi, 'url' | 'botId' | 'botUserId'>
  nameOf: NameOf
}

/** Whether a person wrote it. Notices such as joins have a subtype too. */
export function isByPerson({ user, bot_id, subtype = '' }: SlackMessage): boolean {
  return Boolean(user) && !bot_id && ['', 'thread_broadcast', 'file_share'].includes(subtype)
}

export function isByApp({ bot_id, subtype }: SlackMessage): boolean {
  return Boolean(bot_id) || subtype === 'bot_message'
}

/** A file that Riset shares can come with its user and no `bot_id`. */
export function isByRiset(
  { botId, botUserId }: Workspace['api'],
  { bot_id, user }: Pick<SlackMessage, 'bot_id' | 'user'>,
): boolean {
  return bot_id === botId || user === botUserId
}

/** All that a person sees in a message. `channel` is Slack's id. */
export async function readMessage(
  workspace: Workspace,
  channel: string,
  given: SlackMessage,
): Promise<{ content: MessageContent; files: AttachedFile[] }> {
  const message = await withNames(workspace, given)
  const typed = isByApp(message) ? [] : message.blocks.filter(isRichText)
  const others = message.blocks.filter((one) => !typed.includes(one))
  const laidOut = await layoutBlocks(isByRiset(workspace.api, message) ? unlinked(others) : others)
  const written = await layoutBlocks(typed)
  // Beside blocks, an app's `text` is only what a notification shows.
  const isTextShown = written.length === 0 && !(isByApp(message) && laidOut.length > 0)
  const textBlocks = message.mrkdwn === false ? unformattedBlocks : mrkdwnBlocks
  const body = isTextShown ? textBlocks(message.text) : written
  const source = await sourceOf(workspace, channel, message)
  const attached = await readAttachments(workspace, message.attachments, source, isByApp(message))
  const rest = [...laidOut, ...attached.blocks]
  return {
    content: {
      source,
      words: isByApp(message) ? [] : body,
      blocks: isByApp(message) ? [...body, ...rest] : rest,
      forwards: attached.forwards,
    },
    files: filesOf([...message.files, ...attached.files]),
  }
}

/** Of the message that is cited as `source`. A forward has its own: a table, an alert, or another forward. */
async function readAttachments(
  workspace: Workspace,
  given: unknown[],
  source: Source,
  isApps: boolean,
): Promise<Attached> {
  const read: Attached = { blocks: [], forwards: [], files: [] }
  let unfurls = 0
  for (const one of given.flatMap((each) => attachment.safeParse(each).data ?? [])) {
    const isShared = isForward(workspace, one)
    const isRisets = isByRiset(workspace.api, { bot_id: one.bot_id, user: one.author_id })
    if (isPreview(one) || (isShared && isRisets)) continue
    // An app can write every field of a forward, so all that it attaches is its own word.
    if (!isApps && one.is_app_unfurl) read.forwards.push(await unfurlOf(one, unfurls++, source))
    else if (!isApps && isShared) {
      const { forwards, files } = await readForward(workspace, one)
      read.forwards.push(...forwards)
      read.files.push(...files)
    } else {
      const inner = await readAttachments(workspace, one.attachments, source, true)
      read.blocks.push(...(await attachmentBlocks(one, inner.blocks)))
    }
  }
  return read
}

/** How a message is cited. Its permalink is built as Slack builds it, with no call. */
async function sourceOf(
  { api, nameOf }: Workspace,
  channel: string,
  message: SlackMessage,
): Promise<Source> {
  const { ts, thread_ts = ts, user, username, bot_profile, edited } = message
  const inThread = thread_ts === ts ? '' : `?thread_ts=${thread_ts}&cid=${channel}`
  const location = `${api.url}archives/${channel}/p${ts.replace('.', '')}${inThread}`
  // An app may post under any `username`, a colleague's too, so its own name comes first.
  const author = bot_profile?.name || username || (user && (await nameOf(user)))
  return {
    ...citing(location, isByApp(message) ? appName(author) : author, ts),
    ...(edited && { edited: edited.ts }),
  }
}

/** An app chooses its own name too, so this is all that tells it from a person. */
function appName(name = ''): string {
  return tidy(name) ? `${clip(tidy(name), MAX_NAME_CHARACTERS - APP.length)}${APP}` : 'App'
}

function citing(location: string, author: string | undefined, ts: string | undefined): Source {
  const name = clip(tidy(author ?? ''), MAX_NAME_CHARACTERS)
  const date = ts && isoDay(new Date(Number(ts) * 1000))
  return { location, title: name || 'Slack', ...(name && { publisher: 'Slack' }), date }
}

/** The address behind a citation mark is no part of what Riset said, and its digits are no figures. */
function unlinked(blocks: unknown[]): unknown {
  return JSON.parse(JSON.stringify(blocks), (key, value: unknown) => (key === 'url' ? '' : value))
}

function isRichText(block: unknown): boolean {
  return z.object({ type: z.literal('rich_text') }).safeParse(block).success
}

/** A link that leads out of Slack makes no forward. */
function isForward({ api }: Workspace, { is_share, is_msg_unfurl, from_url }: Attachment): boolean {
  if (!(is_share || is_msg_unfurl) || !isMessageLink(from_url)) return false
  return from_url.startsWith(api.url) || new URL(from_url).hostname.endsWith('.slack.com')
}

/** What Slack took from a linked page is that page's word, and not the author's. */
function isPreview({ from_url, is_app_unfurl, is_share, is_msg_unfurl }: Attachment): boolean {
  return from_url !== '' && !is_app_unfurl && !is_share && !is_msg_unfurl
}

/** Its footer names only the channel that it came from. */
async function readForward(
  workspace: Workspace,
  one: Attachment,
): Promise<Omit<Attached, 'blocks'>> {
  const name = one.author_name || one.author_subname
  const author = one.bot_id ? appName(name) : name
  const source = citing(new URL(one.from_url).href, author, one.ts)
  const inner = await readAttachments(workspace, one.attachments, source, Boolean(one.bot_id))
  const blocks = await attachmentBlocks({ ...one, author_name: '', footer: '' }, inner.blocks)
  return {
    forwards: [{ source, blocks }, ...inner.forwards],
    files: [...one.files, ...inner.files],
  }
}

/** What an app shows under a person's link. The fragment keeps it a source apart from their message. */
async function unfurlOf(one: Attachment, index: number, message: Source): Promise<Document> {
  const location = `${message.location}#app-${index + 1}`
  const source = { ...message, location, title: appName(one.service_name), publisher: 'Slack' }
  return { source, blocks: await attachmentBlocks(one) }
}

async function attachmentBlocks(one: Attachment, inner: Block[] = []): Promise<Block[]> {
  const blocksOf = (field: string, value: string): Block[] =>
    one.mrkdwn_in?.includes(field) === false ? unformattedBlocks(value) : mrkdwnBlocks(value)
  const forwarded = await layoutBlocks(one.message_blocks.map(({ message }) => message.blocks))
  const blocks = [
    ...blocksOf('pretext', one.pretext),
    ...[one.author_name, one.title].flatMap(unformattedBlocks),
    ...(forwarded.length > 0 ? forwarded : blocksOf('text', one.text)),
    ...fieldBlocks(one.fields.map(({ title, value }) => blocksOf('fields', `${title}\n${value}`))),
    ...(await layoutBlocks(one.blocks)),
    ...inner,
    ...mrkdwnBlocks(one.footer),
  ]
  if (blocks.length > 0) return blocks
  return unformattedBlocks(one.fallback).filter(
    (block) => textOf(block) !== '[no preview available]',
  )
}
