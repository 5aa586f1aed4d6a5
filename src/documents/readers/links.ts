import { clip } from '../../lib/text.ts'
import { isUrl } from '../../lib/urls.ts'
import { type Content, type Link, tidy } from '../document.ts'
import { attributeOf, elementsIn, type HtmlNode } from './dom.ts'
import { isFurniture } from './html-blocks.ts'

const MAX_LINKS = 200
const MAX_TEXT_CHARACTERS = 200
const MAX_URL_CHARACTERS = 2000
const DOWNLOAD = /\.(?:pdf|xls[xm]|csv|tsv|docx|pptx)(?:$|[?&])/i

export interface Anchor extends Link {
  isDownload: boolean
}

export function baseOf(page: HtmlNode, url: string): string {
  const [base] = elementsIn(page, /^base$/)
  return absolute(base && attributeOf(base, 'href'), url) ?? url
}

export function canonicalOf(page: HtmlNode, base: string): string | undefined {
  const link = elementsIn(page, /^link$/).find((each) =>
    /\bcanonical\b/i.test(attributeOf(each, 'rel') ?? ''),
  )
  return absolute(link && attributeOf(link, 'href'), base)
}

/** The links below a node, outside its menus, that lead to another page. */
export function anchorsIn(node: HtmlNode, base: string): Anchor[] {
  if (isFurniture(node)) return []
  if (node.localName !== 'a') {
    return node.childNodes.flatMap((child) => anchorsIn(child, base))
  }
  const href = attributeOf(node, 'href')
  const url = href?.startsWith('#') ? undefined : absolute(href, base)
  if (!url) return []
  const isDownload = DOWNLOAD.test(url) || attributeOf(node, 'download') !== undefined
  const text = clip(tidy(node.textContent ?? '') || labelOf(node), MAX_TEXT_CHARACTERS)
  return text || isDownload ? [{ text, url, isDownload }] : []
}

/** Each address once. When there are too many, downloads are the last to go. */
export function linksOf(anchors: Anchor[]): Link[] {
  const byUrl = new Map<string, Anchor>()
  for (const anchor of anchors) if (!byUrl.get(anchor.url)?.text) byUrl.set(anchor.url, anchor)
  const all = [...byUrl.values()]
  const ranked = all.toSorted((one, other) => Number(other.isDownload) - Number(one.isDownload))
  const kept = new Set(ranked.slice(0, MAX_LINKS))
  return all.filter((anchor) => kept.has(anchor)).map(({ text, url }) => ({ text, url }))
}

/** Where a file's links lead, other than to its own parts. */
export function targetsIn(page: HtmlNode): Pick<Content, 'targets'> {
  const targets = elementsIn(page, /^a$/).flatMap((anchor) => {
    const url = clip(tidy(attributeOf(anchor, 'href') ?? ''), MAX_URL_CHARACTERS)
    const text = clip(tidy(anchor.textContent ?? ''), MAX_TEXT_CHARACTERS)
    return text && url && !url.startsWith('#') ? { text, url } : []
  })
  return targets.length > 0 ? { targets } : {}
}

function labelOf(anchor: HtmlNode): string {
  const [image] = elementsIn(anchor, /^img$/)
  const label = attributeOf(anchor, 'aria-label') ?? attributeOf(anchor, 'title')
  return tidy(label ?? (image && attributeOf(image, 'alt')) ?? '')
}

function absolute(href: string | undefined, base: string): string | undefined {
  if (!href || !isUrl(href, base)) return undefined
  const url = new URL(href, base)
  url.hash = ''
  return /^https?:$/.test(url.protocol) && url.href.length <= MAX_URL_CHARACTERS
    ? url.href
    : undefined
}
