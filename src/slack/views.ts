import type { KnownBlock } from '@slack/types'
import type { Outcome } from '../evidence/report.ts'
import type { Request } from '../evidence/request.ts'
import type { Block } from '../export/markup.ts'
import { footerOf, outcomeBlocks, summaryOf, titleOf } from '../export/outcome-markdown.ts'
import type { Language } from '../i18n/language.ts'
import { messages } from '../i18n/messages.ts'
import { checklist, type Progress } from '../runs/progress.ts'
import { clip } from '../text.ts'
import { LIMITS } from './limits.ts'
import { intoMessages, joinBlocks } from './split.ts'
import { escapeMrkdwn, mention, slackMarkdown, toMrkdwn } from './text.ts'

export interface Message {
  text: string
  blocks: KnownBlock[]
  /** The same content as bare texts, for when Slack refuses the blocks. */
  plain: string[]
}

const MAX_TOPIC_CHARACTERS = 200

/** The root before its run has started. */
export function waitingRoot({ topic, language }: Request, asker: string): Message {
  return root(topic, language, asker, messages[language].progress.waiting)
}

export function progressRoot(request: Request, asker: string, progress: Progress): Message {
  return root(request.topic, request.language, asker, checklist(progress).join('\n'))
}

export function finalRoot(outcome: Outcome, asker: string, body = summaryOf(outcome)): Message {
  return root(titleOf(outcome), outcome.language, asker, body)
}

/** An outcome in as many messages as it needs. The first notifies the asker. */
export function outcomeMessages(outcome: Outcome, asker: string, preface = ''): Message[] {
  const parts = intoMessages(outcomeBlocks(outcome, slackMarkdown), LIMITS.markdownBytes)
  const title = `*${escapeMrkdwn(titleOf(outcome))}*`
  const opening = [mention(asker), preface, title].filter(Boolean).join(' ')
  return parts.map((body, index) => {
    const position = parts.length > 1 && `${index + 1}/${parts.length}`
    const tally = index === parts.length - 1 && footerOf(outcome)
    return framed(
      index === 0 ? opening : title,
      body,
      [position, tally].filter(Boolean).join(' · '),
    )
  })
}

/** Riset's own words about a request that came to nothing, with the topic for asking again. */
export function noticeAbout(
  { topic, language }: Pick<Request, 'topic' | 'language'>,
  text: string,
): Message {
  return notice(`${text}\n${messages[language].delivery.yourTopic}: ${escapeMrkdwn(topic)}`)
}

function framed(heading: string, body: Block[], footer: string): Message {
  const room = LIMITS.textCharacters - heading.length
  const pieces = intoMessages([...body, { parts: [footer], joiner: '' }], room)
  return {
    text: heading,
    blocks: [section(heading), { type: 'markdown', text: joinBlocks(body) }, context(footer)],
    plain: pieces.map((blocks) => `${heading}\n\n${toMrkdwn(joinBlocks(blocks))}`),
  }
}

function notice(mrkdwn: string): Message {
  const text = clip(mrkdwn, LIMITS.sectionCharacters)
  return { text, blocks: [section(text)], plain: [text] }
}

function root(title: string, language: Language, asker: string, body: string): Message {
  const askedBy = `${messages[language].progress.askedBy} ${mention(asker)}`
  const heading = `*${escapeMrkdwn(clip(title, MAX_TOPIC_CHARACTERS))}* · ${askedBy}`
  return notice(`${heading}\n${escapeMrkdwn(body)}`)
}

function section(text: string): KnownBlock {
  return { type: 'section', text: { type: 'mrkdwn', text, verbatim: true } }
}

function context(text: string): KnownBlock {
  return { type: 'context', elements: [{ type: 'plain_text', text }] }
}
