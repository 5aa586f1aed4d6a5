import { clip, grouped, unique, uniqueBy } from '../../lib/text.ts'
import { isUrl } from '../../lib/urls.ts'
import { isWebAddress } from '../../report/links.ts'
import { tidy } from '../document.ts'
import { attributeOf, element, type HtmlNode, TEXT_NODE } from '../readers/dom.ts'
import { isFurniture } from '../readers/html-blocks.ts'
import { lastingPartOf, namesFile } from './links.ts'
import { isBareFigure } from './page.ts'
import { type Control, keyOf } from './snapshot.ts'
import { withoutStamps } from './stamps.ts'

const MAX_CONTROLS = 5000
const MAX_LABEL_CHARACTERS = 80
const MAX_TEXT_CHARACTERS = 300
const DOWNLOAD = /download|unduh/i
/** Such as "Like 12", "Cart (3)" or "Resend in 0:59". */
const TALLY = /\(?\d[\d.,:]*(?: ?(?:k|rb)\b)?\)?/gi
const PRICE = /\p{Sc}|\b(?:Rp|IDR|USD|EUR)/u

interface Found {
  /** Empty for a button, whose words are what changes. */
  label: string
  text: string
  url?: string
}

/** The buttons and the links to files, which a page's text leaves out. Each is named for what it stands in. */
export function controlsIn(roots: HtmlNode[], url: string | undefined): Control[] {
  const all: (Found & { heading: string; owners: HtmlNode[] })[] = []
  const names = new Map<HtmlNode, string>()
  let heading = ''

  /** Its first words, outside any button. */
  function nameOf(node: HtmlNode): string {
    if (node.nodeType === TEXT_NODE) {
      const text = wordsOf(node)
      return /\p{L}{2}/u.test(text) && !isBareFigure(text) && withoutStamps(text) ? text : ''
    }
    if (!names.has(node)) {
      const isSkipped = isFurniture(node) || controlOf(node, url)
      const first = isSkipped ? undefined : node.childNodes.find(nameOf)
      names.set(node, first ? nameOf(first) : '')
    }
    return names.get(node) ?? ''
  }

  function visit(node: HtmlNode, ancestors: HtmlNode[]): void {
    if (node.localName === 'button' ? isHidden(node) : isFurniture(node)) return
    if (/^h[1-6]$/.test(node.localName ?? '') && nameOf(node)) heading = wordsOf(node)
    const found = controlOf(node, url)
    if (!found) {
      for (const child of node.childNodes) visit(child, [node, ...ancestors])
      return
    }
    const owners = uniqueBy(ancestors.filter(nameOf).reverse(), nameOf).reverse()
    if (found.text) all.push({ ...found, heading, owners })
  }

  for (const root of roots) visit(root, [])
  // Words that every card has beside its button, such as "Quantity", name none of the cards.
  const alike = grouped(all, ({ heading, owners: [first] }) =>
    keyOf(heading, first ? nameOf(first) : ''),
  )
  const controls = alike.flatMap((group) => {
    const isShared = unique(group.map(({ owners }) => owners[0])).length > 1
    return group.map(({ heading, owners, label, text, url }): Control => {
      const named = owners
        .slice(0, isShared ? 2 : 1)
        .map(nameOf)
        .reverse()
      const under = unique([heading, ...named, label].filter(Boolean))
      return {
        place: keyOf(label ? 'link' : 'button', ...under.map((one) => withoutStamps(one))),
        text: clip(text, MAX_TEXT_CHARACTERS),
        under: under.join(' › '),
        url,
      }
    })
  })
  return uniqueBy(controls, ({ place, text }) => place + text).slice(0, MAX_CONTROLS)
}

function controlOf(node: HtmlNode, base: string | undefined): Found | undefined {
  if (node.localName === 'a') return linkOf(node, base)
  const isInput =
    node.localName === 'input' && /^(?:submit|button)$/i.test(attributeOf(node, 'type') ?? '')
  if (!isInput && node.localName !== 'button') return undefined
  const words = isInput ? tidy(attributeOf(node, 'value') ?? '') : wordsOf(node)
  return { label: '', text: PRICE.test(words) ? words : tidy(words.replace(TALLY, '')) }
}

function linkOf(node: HtmlNode, base: string | undefined): Found | undefined {
  const href = attributeOf(node, 'href')
  const url = href && !href.startsWith('#') && isUrl(href, base) && new URL(href, base)
  if (!url || !isWebAddress(url.href)) return undefined
  const label = wordsOf(node) || '↓'
  const isDownload =
    attributeOf(node, 'download') !== undefined || DOWNLOAD.test(`${label} ${url.pathname}`)
  if (!isDownload && !namesFile(url)) return undefined
  // Mirrors take turns to serve one file.
  const file = lastingPartOf(url.href).slice(url.origin.length)
  return { label, text: file, url: url.href }
}

function isHidden(button: HtmlNode): boolean {
  return isFurniture({ ...element('span', []), attributes: button.attributes })
}

function wordsOf(node: HtmlNode): string {
  const shown = (one: HtmlNode): string =>
    one.nodeType === TEXT_NODE
      ? (one.textContent ?? '')
      : one.childNodes.map((child) => (isFurniture(child) ? ' ' : shown(child))).join('')
  return clip(tidy(shown(node)), MAX_LABEL_CHARACTERS)
}
