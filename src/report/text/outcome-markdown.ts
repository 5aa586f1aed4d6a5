import {
  type Part,
  type Sentence,
  type Span,
  spansOf,
  withReference,
} from '../document/document.ts'
import { documentOf, titleOf } from '../document/from-outcome.ts'
import type { Outcome } from '../report.ts'
import { footerOf } from './card.ts'
import { type Block, commonMark, fenced, joinBlock, list, type Markup, prose } from './markup.ts'

export function isTitled({ isHeadline, isUnasked }: Outcome): boolean {
  return isHeadline || isUnasked === true
}

/** An outcome as one Markdown document. */
export function toMarkdown(outcome: Outcome): string {
  const body = outcomeBlocks(outcome, commonMark).map(joinBlock)
  const title = `# ${commonMark.text(titleOf(outcome))}`
  const parts = [...(isTitled(outcome) ? [title] : []), ...body, commonMark.text(footerOf(outcome))]
  return `${parts.join('\n\n')}\n`
}

/** Everything between an outcome's title and its footer, but for its charts. */
export function outcomeBlocks(outcome: Outcome, markup: Markup): Block[] {
  return documentOf(outcome).sections.flatMap(({ heading, parts }) => {
    const blocks = parts.flatMap((part) => blocksOf(part, markup))
    return heading && blocks.length > 0
      ? [prose([`### ${markup.text(heading)}`]), ...blocks]
      : blocks
  })
}

function blocksOf(part: Part, markup: Markup): Block[] {
  const written = (sentence: Sentence): string => inline(withReference(sentence).spans, markup)
  switch (part.type) {
    case 'paragraph':
    case 'note':
      return [prose(part.sentences.map(written))]
    case 'working':
      return [
        { ...prose(part.sentences.map(written)), head: '> ' },
        ...(part.sql ? [fenced(part.sql, markup)] : []),
      ]
    case 'quote': {
      const [passage, ...marks] = part.sentence.spans
      const quote = (passage?.text ?? '').split(/\n+/).map(markup.text).join('  \n> ')
      return [{ ...prose([quote, inline(marks, markup).trim()]), head: '> ' }]
    }
    case 'list': {
      const { lead, items, isNumbered } = part
      return [
        ...(lead ? [prose([inline(lead, markup)])] : []),
        ...list(items.map((item, at) => `${isNumbered ? `${at + 1}.` : '-'} ${written(item)}`)),
      ]
    }
    case 'code':
      return [fenced(part.lines, markup)]
    case 'table': {
      const row = (cells: string[]): string => `| ${cells.join(' | ')} |`
      const cellOf = (values: Sentence[]): string => inline(spansOf(values, '; '), markup)
      const head = `${row(part.headings.map(markup.text))}\n${row(part.headings.map(() => '---'))}\n`
      const parts = part.rows.map((cells) => row(cells.map(cellOf)))
      return [{ head, parts, joiner: '\n', table: part }]
    }
    case 'chart':
      return []
    // Not a numbered list, which readers renumber: a follow-up may cite only sources 2 and 5.
    case 'sources':
      return list(part.items.map(({ source, spans }) => `- [${source.n}] ${inline(spans, markup)}`))
  }
}

/** Escaping trims, and emphasis may not begin or end with a space, so that is kept outside. */
function inline(spans: Span[], markup: Markup): string {
  return spans
    .map((span) => {
      const { text } = span
      const words = text.trim()
      if (!words) return ' '
      const edge = (character = ''): string =>
        character === '\u00a0' ? character : /\s/.test(character) ? ' ' : ''
      return edge(text.at(0)) + styled({ ...span, text: words }, markup) + edge(text.at(-1))
    })
    .join('')
    .trim()
}

function styled({ text, url, role, isBold, isItalic }: Span, markup: Markup): string {
  if (role === 'path') return markup.path(text)
  if (role === 'mark') {
    const mark = url ? markup.link(text, url) : `[${markup.text(text.slice(1, -1))}]`
    // No-break spaces keep a mark in one piece when a long paragraph is cut between words.
    return mark.replaceAll(' ', '\u00a0')
  }
  const stars = isBold ? '**' : isItalic ? '*' : ''
  return stars + (url ? markup.link(text, url) : markup.text(text)) + stars
}
