import type { KnownBlock, ModalView, RichTextBlockElement, RichTextText } from '@slack/types'
import type { Messages } from '../../i18n/en.ts'
import { messages } from '../../i18n/messages.ts'
import { clip, inGroups, pack } from '../../lib/text.ts'
import type { Line, Outcome, Removed, Report } from '../../report/report.ts'
import { citationsOf, claimsOf, evidenceFor, type Quote } from '../../report/text/evidence.ts'
import { context, DIVIDER, header, modal, section } from './blocks.ts'
import { actionBlocks, type SlackButton } from './buttons.ts'
import { escapeMrkdwn, phrase } from './text.ts'
import { textTable } from './text-table.ts'

export const EVIDENCE = 'evidence'

/** Something that is shown on one page. Its blocks are made only for the page that is open. */
interface Item {
  weight: number
  blocks(): KnownBlock[]
}

/** A claim or a quote weighs one, and takes two blocks of the 100 that a modal may have. */
const PAGE_WEIGHT = 24
const QUOTES_TOGETHER = 8
const MAX_TITLE_CHARACTERS = 200

/** Each claim beside its passages, and then the claims that were removed. */
export function evidenceModal(outcome: Outcome | null | undefined, asked: number): ModalView {
  const words = messages[outcome?.language ?? 'en']
  if (outcome?.type !== 'report') return modal(words.evidence.title, [section(words.details.gone)])
  const pages = paged(itemsOf(outcome.report, words))
  const page = Math.min(asked, pages.length - 1)
  const turn = (label: string, to: number): SlackButton[] =>
    pages[to] ? [{ label, click: { view: 'evidence', runId: outcome.runId, page: to } }] : []
  const blocks = [
    ...(pages[page] ?? []).flatMap((item) => item.blocks()),
    context(words.evidence.page(page + 1, pages.length)),
    ...actionBlocks([
      ...turn(words.evidence.previous, page - 1),
      ...turn(words.evidence.next, page + 1),
    ]),
  ]
  return { ...modal(words.evidence.title, blocks), callback_id: EVIDENCE }
}

function itemsOf(report: Report, words: Messages): Item[] {
  const claims = claimsOf(report).flatMap((line, index) =>
    claimItems(line, index + 1, report, words),
  )
  const removed = report.removed.map((one, index) => ({
    weight: 1,
    blocks: () => [index === 0 ? header(words.evidence.removed) : DIVIDER, removedBlock(one)],
  }))
  return [...claims, ...removed]
}

/** A claim with many passages is said again above each group of them. */
function claimItems(line: Line, number: number, report: Report, words: Messages): Item[] {
  const parts = inGroups(
    Array.from({ length: Math.max(1, citationsOf(line).length) }),
    QUOTES_TOGETHER,
  )
  return parts.map(({ length }, part) => ({
    weight: 1 + length,
    blocks() {
      const { remarks, quotes } = evidenceFor(line, report, words)
      const said = quotes.length === 1 && line.citations[0]?.quote === line.text ? '' : line.text
      const claim = [
        text(`${number}. ${said}`, { bold: true }),
        ...remarks.map((one) => text(`\n${one}`, { italic: true })),
      ]
      const own = quotes.slice(part * QUOTES_TOGETHER, (part + 1) * QUOTES_TOGETHER)
      return [DIVIDER, rich(claim), ...own.flatMap(quoteBlocks)]
    },
  }))
}

function quoteBlocks({
  caption,
  tables,
  stretches,
  source,
  url,
  details,
  query,
}: Quote): KnownBlock[] {
  const quote = stretches.map((one) =>
    text(one.text, one.isMarked ? { bold: true, code: true } : undefined),
  )
  const grids = tables.map((table) =>
    textTable(table).map((one) => text(one.text, one.isMarked ? { bold: true } : undefined)),
  )
  const parts = [
    { type: 'rich_text_section' as const, elements: caption ? [text(caption)] : [] },
    ...grids.map((elements) => ({ type: 'rich_text_preformatted' as const, elements })),
    { type: 'rich_text_quote' as const, elements: quote },
    { type: 'rich_text_preformatted' as const, elements: query ? [text(query.sql)] : [] },
    { type: 'rich_text_section' as const, elements: query ? [text(query.coverage)] : [] },
  ]
  const elements: RichTextBlockElement[] = parts.filter((part) => part.elements.length > 0)
  const citation = [
    phrase({ text: clip(source, MAX_TITLE_CHARACTERS), url }),
    ...details.map((one) => escapeMrkdwn(clip(one, MAX_TITLE_CHARACTERS))),
  ]
  return [{ type: 'rich_text', elements }, context(citation.join(' · '))]
}

function removedBlock({ text: claim, reason }: Removed): KnownBlock {
  return rich([text(claim, { strike: true }), text(`\n${reason}`)])
}

/** A report with nothing to show still has one page. */
function paged(items: Item[]): Item[][] {
  const fits = (page: Item[]): boolean =>
    page.reduce((sum, { weight }) => sum + weight, 0) <= PAGE_WEIGHT
  return items.length > 0 ? pack(items, fits) : [[]]
}

/** Rich text is shown as it is, so a passage needs no escaping and stays verbatim. */
function rich(elements: RichTextText[]): KnownBlock {
  return { type: 'rich_text', elements: [{ type: 'rich_text_section', elements }] }
}

function text(content: string, style?: RichTextText['style']): RichTextText {
  return { type: 'text', text: content, style }
}
