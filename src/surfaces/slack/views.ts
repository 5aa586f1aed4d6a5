import type { KnownBlock } from '@slack/types'
import type { CardContent } from '../../db/tables/posts.ts'
import type { NewRun } from '../../db/tables/runs.ts'
import { statusOf } from '../../features/goals/wording.ts'
import type { Language } from '../../i18n/language.ts'
import { messages } from '../../i18n/messages.ts'
import { clip, inGroups } from '../../lib/text.ts'
import { titleOf } from '../../report/document/from-outcome.ts'
import { caveatsOf, type EventCard } from '../../report/event-card.ts'
import type { Notice } from '../../report/notice.ts'
import type { Outcome } from '../../report/report.ts'
import type { Request } from '../../report/request.ts'
import { buttonsOf, footerOf, summaryOf } from '../../report/text/card.ts'
import type { Block } from '../../report/text/markup.ts'
import { isTitled, outcomeBlocks } from '../../report/text/outcome-markdown.ts'
import { checklist, type Progress } from '../../research/progress.ts'
import type { SlackApi } from './api.ts'
import { plainText, section } from './blocks.ts'
import {
  actionBlocks,
  detailsButton,
  feedbackBlock,
  inThread,
  reportButtons,
  type SlackButton,
  stopButton,
} from './buttons.ts'
import { permalinkOf } from './channels.ts'
import { LIMITS } from './limits.ts'
import type { Extra } from './refusals.ts'
import { intoMessages, intoSections, joinBlocks, type Piece } from './split.ts'
import { tableBlock } from './table-block.ts'
import { codeBlock, escapeMrkdwn, mention, phrase, slackMarkdown, toMrkdwn } from './text.ts'

export interface Message {
  text: string
  blocks: KnownBlock[]
  /** The same content in blocks that not every workspace takes, the best form first. */
  richer?: Form[]
  /** The same content as bare texts, for when Slack refuses the blocks. */
  plain: string[]
  /** Whether a reply is also sent to the channel. */
  isBroadcast?: boolean
}

export interface Form {
  extras: Extra[]
  blocks: KnownBlock[]
}

const MAX_TOPIC_CHARACTERS = 200
const MARKS: Record<EventCard['mark'], string> = {
  failed: '🔴',
  flaky: '🟡',
  good: '🟢',
  open: '🔵',
  bug: '🐞',
  closed: '⚪',
  alert: '⚠️',
  news: '📣',
}

/** A run's card. With no progress, the run has not started. */
export function liveCard(
  run: Omit<NewRun, 'lastTurn'> & Pick<CardContent, 'place'>,
  progress?: Progress,
): Message {
  const { topic, language, goal } = run.request
  const steps = progress ? checklist(progress) : [waitingText(run.place, language)]
  const body = [...(goal ? [statusOf(goal)] : []), ...steps].join('\n')
  const buttons = [stopButton(run.threadId, run.id, language), detailsButton(run.id, language)]
  return simple(cardText(topic, language, run.asker, body), buttons)
}

function waitingText(place: CardContent['place'], language: Language): string {
  const { progress, admin } = messages[language]
  if (place === 'paused') return admin.waits
  return place ? `${progress.waiting} · ${progress.place(place + 1)}` : progress.waiting
}

export function finalCard(outcome: Outcome, asker: string, body = summaryOf(outcome)): Message {
  const { language, runId, status } = outcome
  const text = status ? `${status}\n${body}` : body
  return simple(cardText(titleOf(outcome), language, asker, text), [detailsButton(runId, language)])
}

/**
 * An outcome in as many messages as it needs. The first notifies the asker. It is cut in the same
 * places whatever Slack takes, so that a retry can tell which are missing.
 */
export function outcomeMessages(
  threadId: string,
  outcome: Outcome,
  asker: string,
  preface = '',
): Message[] {
  const blocks = outcomeBlocks(outcome, slackMarkdown)
  const hasFewTables = blocks.filter(({ table }) => table).length <= LIMITS.tableBlocks
  const isTableBlock = ({ table }: Block): boolean =>
    hasFewTables && table !== undefined && table.headings.length <= LIMITS.tableColumns
  const parts = intoMessages(blocks, LIMITS.markdownBytes, undefined, isTableBlock)
  const isAnswer = outcome.type === 'report' || outcome.type === 'talk'
  const title = `*${escapeMrkdwn(titleOf(outcome))}*`
  const addressed = [asker && mention(asker), preface, isTitled(outcome) && title]
  const opening = addressed.filter(Boolean).join(' ') || title
  const hasWorkers = Object.keys(outcome.usage.delegations).length > 0
  const buttons = [
    ...(outcome.type === 'report' ? reportButtons(threadId, outcome.runId, outcome.language) : []),
    ...inThread(threadId, buttonsOf(outcome)),
    ...(hasWorkers ? [detailsButton(outcome.runId, outcome.language)] : []),
  ]
  return parts.map((body, index) => {
    const isLast = index === parts.length - 1
    const position = parts.length > 1 && `${index + 1}/${parts.length}`
    const footer = [position, isLast && footerOf(outcome)].filter(Boolean).join(' · ')
    const frame = { heading: index === 0 ? opening : title, footer, buttons: isLast ? buttons : [] }
    const message = framed(frame, body)
    const table = body.find(isTableBlock)
    const tabled = table && inFrame(frame, aroundTable(body, table))
    const feedback = isLast && isAnswer ? feedbackBlock(outcome.runId, outcome.language) : undefined
    const richer = richerForms(message.blocks, tabled, feedback)
    return { ...message, richer, isBroadcast: index === 0 && outcome.isBroadcast }
  })
}

/** With no thread, it answers a slash command. */
export function noticeMessages(
  api: SlackApi,
  threadId: string | undefined,
  notice: Notice,
): Message[] {
  const { text, times, verbatim, buttons, entries = [] } = notice
  const body = withLinkedNames(api, phrase({ text, times }), notice.names)
  const lines = (notice.mention ? `${mention(notice.mention)} ${body}` : body).split('\n')
  const code = verbatim ? [{ parts: [codeBlock(verbatim)], joiner: '' }] : []
  const parts = intoSections(lines, code)
  const said = parts.map((part, n) =>
    simple(part, n === parts.length - 1 ? inThread(threadId, buttons) : []),
  )
  const listed = entries.map((entry) =>
    simple(
      phrase({ ...entry, url: entry.thread ? permalinkOf(api, entry.thread) : entry.url }),
      inThread(threadId, entry.buttons),
    ),
  )
  // A command's answer can have only a few messages, so entries share theirs with the text.
  const last = [...said.splice(-1), ...listed]
  return [...said, ...inGroups(last, LIMITS.entries).map(joined)]
}

/** A mention would notify, so a person is a link to their profile. */
function withLinkedNames({ url }: SlackApi, mrkdwn: string, ids: string[] = []): string {
  return mrkdwn.replace(/\b[CGUW][A-Z\d]{2,}\b/g, (id) => {
    if (!ids.includes(id)) return id
    return /^[CG]/.test(id) ? `<#${id}>` : `<${url}team/${id}|${id}>`
  })
}

function joined(parts: Message[]): Message {
  return {
    text: clip(parts.map(({ text }) => text).join('\n'), LIMITS.textCharacters),
    blocks: parts.flatMap(({ blocks }) => blocks),
    plain: parts.flatMap(({ plain }) => plain),
  }
}

export function eventCardMessage(card: EventCard): Message {
  const { mark, heading, lines, status, summary } = card
  const head = `${MARKS[mark]} *${phrase(heading)}*`
  const texts = [
    head,
    ...lines.map(phrase),
    status && phrase(status),
    summary && escapeMrkdwn(summary),
    ...caveatsOf(card).map(phrase),
  ]
  const [text = '', ...rest] = intoSections(texts.flatMap((line) => line || []))
  return { text, blocks: [text, ...rest].map(section), plain: [text] }
}

/** Riset's own words about a request that came to nothing, with the topic for asking again. */
export function noticeAbout(
  { topic, language }: Pick<Request, 'topic' | 'language'>,
  text: string,
): Message {
  return simple(`${text}\n${messages[language].delivery.yourTopic}: ${escapeMrkdwn(topic)}`, [])
}

/** What stands around the body of an outcome's message. */
interface Frame {
  heading: string
  footer: string
  buttons: SlackButton[]
}

function framed(frame: Frame, body: Block[]): Message {
  const { heading, footer } = frame
  const room = LIMITS.textCharacters - heading.length
  const pieces = intoMessages([...body, { parts: [footer], joiner: '' }], room, toMrkdwn)
  return {
    text: heading,
    blocks: inFrame(frame, markdownOf(body)),
    plain: pieces.map((blocks) => `${heading}\n\n${toMrkdwn(joinBlocks(blocks))}`),
  }
}

function inFrame({ heading, footer, buttons }: Frame, body: KnownBlock[]): KnownBlock[] {
  const below: KnownBlock = { type: 'context', elements: [plainText(footer)] }
  return [section(heading), ...body, below, ...actionBlocks(buttons)]
}

function markdownOf(blocks: Block[]): KnownBlock[] {
  return blocks.length > 0 ? [{ type: 'markdown', text: joinBlocks(blocks) }] : []
}

function aroundTable(body: Piece[], piece: Piece): KnownBlock[] {
  const { table, parts, firstRow = 0 } = piece
  const at = body.indexOf(piece)
  const shown = table
    ? [tableBlock(table, table.rows.slice(firstRow, firstRow + parts.length))]
    : []
  return [...markdownOf(body.slice(0, at)), ...shown, ...markdownOf(body.slice(at + 1))]
}

/** Slack's refusal does not say of which block, so each extra has a form without the other. */
function richerForms(
  usual: KnownBlock[],
  tabled: KnownBlock[] | undefined,
  feedback: KnownBlock | undefined,
): Form[] {
  const forms: (Form | undefined)[] = [
    tabled && feedback && { extras: ['tables', 'feedback'], blocks: [...tabled, feedback] },
    tabled && { extras: ['tables'], blocks: tabled },
    feedback && { extras: ['feedback'], blocks: [...usual, feedback] },
  ]
  return forms.flatMap((form) => form ?? [])
}

function simple(mrkdwn: string, buttons: SlackButton[]): Message {
  const text = clip(mrkdwn, LIMITS.sectionCharacters)
  return { text, blocks: [section(text), ...actionBlocks(buttons)], plain: [text] }
}

function cardText(title: string, language: Language, asker: string, body: string): string {
  const askedBy = `${messages[language].progress.askedBy} ${mention(asker)}`
  return `*${escapeMrkdwn(clip(title, MAX_TOPIC_CHARACTERS))}* · ${askedBy}\n${escapeMrkdwn(body)}`
}
