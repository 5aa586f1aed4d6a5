import { clip, oneLine } from '../../lib/text.ts'
import { isWebAddress } from '../../report/links.ts'
import { type File, UnreadableError } from '../document.ts'
import { type HtmlNode, parseXml, tagOf } from '../readers/dom.ts'
import { charsetOf } from '../readers/read.ts'
import { formatOf } from '../readers/registry.ts'
import { isBookkeeping } from './fields.ts'
import { lastingPartOf } from './links.ts'
import { decodeMarkup, headOf } from './markup.ts'
import { type DataNode, keyOf, MAX_VALUE_CHARACTERS, outlineOf } from './snapshot.ts'

/** The last version is stored, so that a note can give the old value. */
const MAX_NODES = 20_000
/** So many levels are kept, or it is too large. */
const MIN_LEVELS = 2
const MAX_LEVELS = 20
const MAX_NAME_CHARACTERS = 100
const ELEMENT_NODE = 1
const COMMENT_NODE = 8
const XML_ROOT = /^<(?!(?:html|head|body|svg)[\s>])([\p{L}_][^\s/>]*)/iu

/** JSON or XML as a tree. Undefined for anything else. Throws if it is damaged or too large. */
export function readData({ bytes, name, contentType }: File): DataNode | undefined {
  const head = headOf(bytes)
  const tag = XML_ROOT.exec(head)?.[1]
  if (!tag && !/^[{[]/.test(head)) return undefined
  const text = decodeMarkup(bytes, charsetOf(contentType)).trim()
  // Servers give data the type of a page or of text, and those can begin as data does.
  const isOtherFormat = formatOf(name, contentType) !== undefined
  if (tag && isOtherFormat && !text.startsWith('<?xml') && !/\.xml$/i.test(name)) return undefined
  const root = tag ? fromXml(text, tag) : fromJson(text)
  if (root) return withinLimit(root)
  if (isOtherFormat && !/^\[?\s*\{\s*"|^<\?xml/.test(text)) return undefined
  throw new UnreadableError('damaged')
}

function fromJson(text: string): DataNode | undefined {
  const nodeOf = (name: string, value: unknown): DataNode => {
    if (typeof value !== 'object' || value === null) return leaf(name, String(value))
    const entries = Object.entries(value)
    return branch(
      name,
      entries.map(([key, child]) => nodeOf(Array.isArray(value) ? '' : key, child)),
    )
  }
  try {
    return nodeOf('', JSON.parse(text))
  } catch (error) {
    if (error instanceof SyntaxError) return undefined
    throw error
  }
}

function fromXml(text: string, tag: string): DataNode | undefined {
  const nodeOf = (node: HtmlNode): DataNode => {
    const attributes = [...(node.attributes ?? [])]
      .filter(({ name }) => !/^(?:xmlns|xsi)\b/.test(name))
      .map(({ name, value }) => leaf(name, value))
    const fields = [...attributes, ...node.childNodes.filter(isElement).map(nodeOf)]
    const own = node.childNodes
      .filter((child) => !isElement(child) && child.nodeType !== COMMENT_NODE)
      .map(({ textContent }) => textContent)
      .join('')
    const name = tagOf(node)
    if (fields.length === 0) return leaf(name, own)
    return branch(name, own.trim() ? [leaf('', own), ...fields] : fields)
  }
  const root = parseXml(text).childNodes.find(isElement)
  // The parser forgives a file that is cut short, whose lost records would be told as removed.
  const isWhole = text.includes(`</${tag}`) || (root?.childNodes.length === 0 && /\/>$/.test(text))
  return root && isWhole ? branch('', [nodeOf(root)]) : undefined
}

function isElement({ nodeType }: HtmlNode): boolean {
  return nodeType === ELEMENT_NODE
}

function leaf(name: string, value: string): DataNode {
  const line = oneLine(value).normalize()
  const text = isWebAddress(line) && !line.includes(' ') ? lastingPartOf(line) : line
  const hash = keyOf(text)
  const shown = text.length > MAX_VALUE_CHARACTERS ? shortened(text, hash) : text
  return { name: nameOf(name), hash, text: shown || '""' }
}

function branch(name: string, all: DataNode[]): DataNode {
  const children = all.filter((child) => child.children || !isBookkeeping(child, name))
  const held = children.map((child) => `${child.name} ${child.hash}`).sort()
  return { name: nameOf(name), hash: keyOf('branch', held.join()), text: '', children }
}

function nameOf(name: string): string {
  return clip(oneLine(name).normalize(), MAX_NAME_CHARACTERS)
}

/** With a mark of the whole, so that the old and the new differ wherever the change is. */
function shortened(text: string, hash: string): string {
  return `${clip(text, MAX_VALUE_CHARACTERS)} #${hash.slice(0, 6)}`
}

/** A package's every release has hundreds of fields. The deepest levels are kept as outlines. */
function withinLimit(root: DataNode): DataNode {
  let level = [root]
  let room = MAX_NODES
  for (let depth = 0; level.length > 0; depth += 1) {
    const below = level.flatMap(({ children = [] }) => children)
    room -= below.length
    if (room < 0 && depth < MIN_LEVELS) throw new UnreadableError('too-large')
    if (room < 0 || depth === MAX_LEVELS) {
      for (const node of level.filter(({ children }) => children)) {
        node.text = shortened(outlineOf(node), node.hash)
        node.children = undefined
      }
      break
    }
    level = below
  }
  return root
}
