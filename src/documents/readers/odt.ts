import type { Content } from '../document.ts'
import { element, fieldOf, type HtmlNode, TEXT_NODE, tagOf, tagsIn, textNode } from './dom.ts'
import { htmlBlocks } from './html-blocks.ts'
import { numeral } from './list-numbers.ts'
import { detailsOf, openOpenDocument, xmlOf } from './office.ts'

/** Comments, deleted text, the table of contents, and what only describes a picture. */
const NOT_TEXT =
  /^(?:annotation|tracked-changes|table-of-content|note-citation|number|title|desc|binary-data|forms|covered-table-cell|.*-source)$/
const HTML_NAMES: Record<string, string> = {
  table: 'table',
  'table-header-rows': 'thead',
  'table-row': 'tr',
  'line-break': 'br',
  tab: 'br',
  s: 'br',
}
const MAX_REPEATS = 100
const CENTIMETRES: Record<string, number> = { cm: 1, mm: 0.1, in: 2.54, pt: 2.54 / 72 }

/** A list as it is being counted. */
interface List {
  style: HtmlNode | undefined
  /** By level, from 1. */
  counts: number[]
}

interface Reading {
  styles: Map<string | undefined, HtmlNode>
  /** By their own ids and by their styles' names, for those that continue them. */
  lists: Map<string | undefined, List>
  outline: List
  /** They wait for the end of the paragraph or the table that refers to them. */
  notes: HtmlNode[]
  /** The number of a list's item, which waits for its first paragraph. */
  label: string
}

interface Place {
  list?: List
  depth: number
  isInTable?: boolean
}

export function readOdt(bytes: Uint8Array): Content {
  const parts = openOpenDocument(bytes)
  const content = xmlOf(parts, 'content.xml')
  const sheets = parts.has('styles.xml') ? [xmlOf(parts, 'styles.xml'), content] : [content]
  const styles = sheets.flatMap((sheet) => tagsIn(sheet, 'style', 'list-style'))
  const reading: Reading = {
    styles: new Map(styles.map((style) => [`${tagOf(style)} ${fieldOf(style, 'name')}`, style])),
    lists: new Map(),
    outline: { style: tagsIn(sheets[0], 'outline-style')[0], counts: [] },
    notes: [],
    label: '',
  }
  const body = tagsIn(content, 'body').flatMap((node) => htmlOf(node, reading, { depth: 0 }))
  const blocks = htmlBlocks(element('div', body), { keepLinks: true, expectHeadings: true })
  const hasPictures = tagsIn(content, 'frame').some(isLargePicture)
  return { ...detailsOf(parts), blocks, ...(hasPictures && { omissions: [{ cause: 'pictures' }] }) }
}

/** Of 8 by 3 centimetres or more, as in a Word file. */
function isLargePicture(frame: HtmlNode): boolean {
  const size = (name: string): number => {
    const length = fieldOf(frame, name) ?? ''
    return Number.parseFloat(length) * (CENTIMETRES[length.slice(-2)] ?? 0)
  }
  return tagsIn(frame, 'image').length > 0 && size('width') >= 8 && size('height') >= 3
}

function htmlOf(node: HtmlNode, reading: Reading, place: Place): HtmlNode[] {
  const tag = tagOf(node)
  if (node.nodeType === TEXT_NODE) return [node]
  const isField = node.localName === 'text:title'
  if ((NOT_TEXT.test(tag) && !isField) || isUnseen(node, reading)) return []
  const inner = (changes: Partial<Place> = {}): HtmlNode[] =>
    node.childNodes.flatMap((child) => htmlOf(child, reading, { ...place, ...changes }))
  const withNotes = (block: HtmlNode): HtmlNode[] =>
    place.isInTable ? [block] : [block, ...reading.notes.splice(0)]
  switch (tag) {
    case 'h':
    case 'p': {
      const level = headingLevelOf(node, reading)
      const isCounted = tag === 'h' && !place.list && fieldOf(node, 'is-list-header') !== 'true'
      const label = textNode(isCounted ? nextLabel(reading.outline, level, node) : reading.label)
      reading.label = ''
      const name = level > 0 ? `h${Math.min(level, 6)}` : 'p'
      return withNotes(
        element(name, [label, ...styled(node, inner({ list: undefined, depth: 0 }), reading)]),
      )
    }
    case 'span':
      return styled(node, inner(), reading)
    case 'note': {
      const note = element('li', inner({ isInTable: true }))
      reading.notes.push(note)
      return []
    }
    case 'list':
      return inner({ list: place.list ?? listOf(node, reading), depth: place.depth + 1 })
    case 'list-item': {
      const hasText = node.childNodes.some((child) => /^[ph]$/.test(tagOf(child)))
      if (place.list && hasText) reading.label = nextLabel(place.list, place.depth, node)
      return [element('li', inner())]
    }
    case 'table':
      return withNotes(element('table', inner({ isInTable: true })))
    case 'table-cell': {
      const count = (name: string): number => Number(fieldOf(node, `number-${name}`)) || 1
      const spans = { colspan: count('columns-spanned'), rowspan: count('rows-spanned') }
      const cell = element('td', inner(), spans)
      return Array.from({ length: Math.min(count('columns-repeated'), MAX_REPEATS) }, () => cell)
    }
    default:
      return HTML_NAMES[tag] ? [element(HTML_NAMES[tag], inner())] : inner()
  }
}

/** A node's style, and the one that it is based on. */
function stylesOf(node: HtmlNode, { styles }: Reading): HtmlNode[] {
  const own = styles.get(`style ${fieldOf(node, 'style-name')}`)
  const parent = styles.get(`style ${fieldOf(own, 'parent-style-name')}`)
  return [own, parent].filter((style) => style !== undefined)
}

function propertyOf(node: HtmlNode, name: string, reading: Reading): string | undefined {
  return stylesOf(node, reading)
    .map((style) => fieldOf(tagsIn(style, 'text-properties')[0], name))
    .find(Boolean)
}

function isUnseen(node: HtmlNode, reading: Reading): boolean {
  const isStruck = (propertyOf(node, 'text-line-through-style', reading) ?? 'none') !== 'none'
  return isStruck || (propertyOf(node, 'display', reading) ?? fieldOf(node, 'display')) === 'none'
}

function styled(node: HtmlNode, children: HtmlNode[], reading: Reading): HtmlNode[] {
  const isRaised = /^(?:super|[1-9])/.test(propertyOf(node, 'text-position', reading) ?? '')
  if (isRaised) return [element('sup', children)]
  return propertyOf(node, 'font-weight', reading) === 'bold' ? [element('b', children)] : children
}

function headingLevelOf(node: HtmlNode, reading: Reading): number {
  if (tagOf(node) === 'h') return Number(fieldOf(node, 'outline-level')) || 1
  return Number(stylesOf(node, reading).some((style) => fieldOf(style, 'name') === 'Title'))
}

function listOf(node: HtmlNode, { lists, styles }: Reading): List {
  const name = `list-style ${fieldOf(node, 'style-name')}`
  const goesOn = fieldOf(node, 'continue-numbering') === 'true'
  const earlier = lists.get(fieldOf(node, 'continue-list') ?? (goesOn ? name : ''))
  const list = { style: styles.get(name), counts: earlier?.counts ?? [] }
  lists.set(name, list).set(fieldOf(node, 'id'), list)
  return list
}

function nextLabel({ style, counts }: List, depth: number, item: HtmlNode): string {
  const levels = tagsIn(style, 'list-level-style-number', 'outline-level-style')
  const setting = (level: number, name: string): string | undefined =>
    fieldOf(
      levels.find((one) => fieldOf(one, 'level') === String(level)),
      name,
    )
  if (levels.length === 0 || !setting(depth, 'level')) return ''
  const startOf = (level: number): number => Number(setting(level, 'start-value') ?? 1)
  counts[depth] = Number(fieldOf(item, 'start-value') ?? (counts[depth] ?? startOf(depth) - 1) + 1)
  counts.length = depth + 1
  if (!setting(depth, 'num-format')) return ''
  const shown = Math.min(Number(setting(depth, 'display-levels') ?? 1), depth)
  const numbers = Array.from({ length: shown }, (_, index) => depth - shown + 1 + index).map(
    (level) => numeral(counts[level] ?? startOf(level), setting(level, 'num-format') ?? '1'),
  )
  return `${setting(depth, 'num-prefix') ?? ''}${numbers.join('.')}${setting(depth, 'num-suffix') ?? ''} `
}
