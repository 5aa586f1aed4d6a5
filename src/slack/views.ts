import type { KnownBlock } from '@slack/types'
import type { Outcome } from '../evidence/report.ts'
import type { Request } from '../evidence/request.ts'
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

export function finalRoot(outcome: Outcome, asker: string): Message {
  return root(titleOf(outcome), outcome.language, asker, summaryOf(outcome))
}

/** An outcome in as many messages as it needs. The first notifies the asker. */
export function outcomeMessages(outcome: Outcome, asker: string, preface = ''): Message[] {
  const parts = intoMessages(outcomeBlocks(outcome, slackMarkdown), LIMITS.markdownBytes)
  const title = `*${escapeMrkdwn(titleOf(outcome))}*`
  const opening = [mention(asker), escapeMrkdwn(preface), title].filter(Boolean).join(' ')
  return parts.map((part, index) => {
    const header = index === 0 ? [opening] : []
    const position = parts.length > 1 ? [`${index + 1}/${parts.length}`] : []
    const footer = [...position, ...(index === parts.length - 1 ? [footerOf(outcome)] : [])].join(
      ' · ',
    )
    const lines = (texts: string[]) => texts.map((text) => ({ parts: [text], joiner: '' }))
    const plain = intoMessages(
      [...part, ...lines([footer])],
      LIMITS.textCharacters - opening.length,
    )
    return {
      text: header[0] ?? `${title} ${position}`,
      blocks: [
        ...header.map(section),
        { type: 'markdown', text: joinBlocks(part) },
        context(footer),
      ],
      plain: plain.map((blocks, n) =>
        [...(n === 0 ? header : []), toMrkdwn(joinBlocks(blocks))].join('\n\n'),
      ),
    }
  })
}

export function notice(text: string): Message {
  return { text, blocks: [section(text)], plain: [text] }
}

function root(title: string, language: Language, asker: string, body: string): Message {
  const askedBy = `${messages[language].progress.askedBy} ${mention(asker)}`
  const heading = `*${escapeMrkdwn(clip(title, MAX_TOPIC_CHARACTERS))}* · ${askedBy}`
  return notice(clip(`${heading}\n${escapeMrkdwn(body)}`, LIMITS.sectionCharacters))
}

function section(text: string): KnownBlock {
  return { type: 'section', text: { type: 'mrkdwn', text, verbatim: true } }
}

function context(text: string): KnownBlock {
  return { type: 'context', elements: [{ type: 'plain_text', text }] }
}
