import { type Block, type TextBlock, textOf, tidy } from '../document.ts'
import { attributeOf, elementsIn, type HtmlNode, TEXT_NODE } from './dom.ts'
import { altTextIn, htmlTableBlocks, isDataTable } from './html-table.ts'
import { keptLines } from './kept-lines.ts'

const NOT_CONTENT =
  /^(?:title|script|style|noscript|template|svg|iframe|nav|footer|button|select|textarea|dialog|del|s|strike)$/
const FURNITURE_ROLE = /^(?:navigation|banner|complementary|contentinfo|search|dialog)$/
const FURNITURE_ID = /^(?:sidebar|footer|comments|respond)$/
const HEADING = /^(?:h[1-6]|caption)$/
const BLOCK =
  /^(?:h[1-6]|caption|p|div|li|ul|ol|dl|dt|dd|pre|hr|blockquote|section|article|main|header|aside|address|figure|figcaption|details|summary|form|fieldset|center|table|tr|td|th)$/
/** A block with more of its text in links than this is a menu or a teaser. */
const MAX_LINK_SHARE = 0.8

interface Options {
  /** Whether blocks that are almost all links are text, and not menus. */
  keepLinks?: boolean
  /** Whether a wide table opens with headings even when nothing marks them. */
  expectHeadings?: boolean
  /** Whether a line break within a block parts two items. */
  keepsLines?: boolean
}

/** The text of a page's <main>, or else of all of it. */
export function pageBlocks(page: HtmlNode): Block[] {
  const mainBlocks = elementsIn(page, /^main$/).flatMap((main) => htmlBlocks(main))
  return mainBlocks.length > 0 ? mainBlocks : htmlBlocks(page)
}

/** A page's text in reading order, without its scripts, menus and hidden parts. */
export function htmlBlocks(
  root: HtmlNode,
  { keepLinks, expectHeadings, keepsLines }: Options = {},
): Block[] {
  const blocks: Block[] = []
  let text = ''
  let linked = ''
  let marker = ''

  function endBlock(kind: TextBlock['kind'], level?: number): void {
    const whole = tidy(text)
    const isMenu = tidy(linked).length > whole.length * MAX_LINK_SHARE
    if (whole && (keepLinks || kind === 'heading' || !isMenu)) {
      if (keepsLines && kind !== 'heading')
        for (const line of keptLines(marker + text.trim(), kind)) blocks.push(line)
      else blocks.push({ kind, text: marker + whole, ...(level && { level }) })
    }
    if (whole) marker = ''
    text = ''
    linked = ''
  }

  function visit(node: HtmlNode, kind: TextBlock['kind'], isInLink: boolean): void {
    const name = node.localName ?? ''
    if (node.nodeType === TEXT_NODE) {
      text += node.textContent
      if (isInLink) linked += node.textContent
    } else if (name === 'br' || isFurniture(node)) {
      text += name === 'br' ? '\n' : ' '
    } else if (name === 'table' && isDataTable(node)) {
      endBlock(kind)
      for (const block of htmlTableBlocks(node, cellText, expectHeadings)) blocks.push(block)
    } else if (BLOCK.test(name)) {
      const inner = HEADING.test(name) ? 'heading' : /^(?:li|dd)$/.test(name) ? 'item' : kind
      endBlock(kind)
      visitChildren(node, inner, isInLink)
      endBlock(inner, Number(/^h(\d)$/.exec(name)?.[1]))
    } else {
      // Without a mark, 10<sup>6</sup> would read as 106.
      if (name === 'sup' && /^\d\d/.test(text.slice(-1) + node.textContent)) text += '^'
      visitChildren(node, kind, isInLink || (name === 'a' && !!attributeOf(node, 'href')))
    }
  }

  function visitChildren(node: HtmlNode, kind: TextBlock['kind'], isInLink: boolean): void {
    let number = Number(attributeOf(node, 'start')) || 1
    for (const child of node.childNodes) {
      const isNumbered = node.localName === 'ol' && child.localName === 'li'
      if (isNumbered) marker = `${number++}. `
      visit(child, kind, isInLink)
      if (isNumbered) marker = ''
    }
  }

  visitChildren(root, 'paragraph', false)
  endBlock('paragraph')
  return blocks
}

function cellText(cell: HtmlNode): string {
  return htmlBlocks(cell, { keepLinks: true }).map(textOf).join(' ') || altTextIn(cell)
}

export function isFurniture(node: HtmlNode): boolean {
  if (!node.localName) return false
  const isFootnoteMark = node.localName === 'sup' && elementsIn(node, /^a$/).length > 0
  return (
    isFootnoteMark ||
    NOT_CONTENT.test(node.localName) ||
    FURNITURE_ROLE.test(attributeOf(node, 'role') ?? '') ||
    (!HEADING.test(node.localName) && FURNITURE_ID.test(attributeOf(node, 'id') ?? '')) ||
    attributeOf(node, 'hidden') !== undefined ||
    /display:\s*none/i.test(attributeOf(node, 'style') ?? '')
  )
}
