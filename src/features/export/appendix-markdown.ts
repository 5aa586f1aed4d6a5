import { messages } from '../../i18n/messages.ts'
import type { Outcome } from '../../report/report.ts'
import { claimsOf, type Evidenced, evidenceFor, type Quote } from '../../report/text/evidence.ts'
import { commonMark, fenced, joinBlock } from '../../report/text/markup.ts'
import type { QuotedTable } from '../../report/text/quoted-table.ts'
import type { Stretch } from '../../report/text/quotes.ts'

const { text, link } = commonMark

/** What follows `toMarkdown` when the evidence is wanted. */
export function appendixMarkdown(outcome: Outcome): string {
  if (outcome.type !== 'report') return ''
  const { report } = outcome
  const words = messages[outcome.language]
  const claims = claimsOf(report).flatMap((line, index) =>
    claimParts(evidenceFor(line, report, words), index + 1),
  )
  const removed = report.removed.map((claim) => `- ${text(claim.text)} *${text(claim.reason)}*`)
  const parts = [
    `## ${words.exported.appendix}`,
    ...claims,
    ...(removed.length > 0 ? [`### ${words.evidence.removed}`, removed.join('\n')] : []),
  ]
  return `\n${parts.join('\n\n')}\n`
}

function claimParts({ line, remarks, quotes }: Evidenced, n: number): string[] {
  const remarked = remarks.length > 0 ? [`*${text(remarks.join(' · '))}*`] : []
  return [`**${n}.** ${text(line.text)}`, ...remarked, ...quotes.map(quoted)]
}

function quoted({ caption, tables, stretches, source, url, details, query }: Quote): string {
  const citation = [url ? link(source, url) : text(source), ...details.map(text)].join(' · ')
  const passage = stretches
    .map(marked)
    .join('')
    .trim()
    .replace(/\s*\n\s*/g, '  \n')
  const working = query
    ? [joinBlock(fenced(query.sql.split('\n'), commonMark)), text(query.coverage)]
    : []
  const parts = [text(caption ?? ''), ...tables.map(tableOf), passage, ...working, citation]
  return parts
    .filter(Boolean)
    .map((part) => `> ${part.replaceAll('\n', '\n> ')}`)
    .join('\n>\n')
}

function tableOf({ widths, rows }: QuotedTable): string {
  const [headings = [], ...body] = rows.map((row) => row.map(marked))
  const rule = widths.map((_, column) => (column === 0 ? '---' : '---:'))
  return [headings, rule, ...body].map((cells) => `| ${cells.join(' | ')} |`).join('\n')
}

/** Escaping trims, so the space around each line of a stretch is kept out of it. */
function marked(stretch: Stretch): string {
  return stretch.text.replace(/\S(?:.*\S)?/g, (words) =>
    stretch.isMarked ? `**${text(words)}**` : text(words),
  )
}
