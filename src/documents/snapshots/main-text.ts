import { unique } from '../../lib/text.ts'
import { type Content, charactersIn, type FileHints, tidy } from '../document.ts'
import { decode } from '../readers/decode.ts'
import { attributeOf, elementsIn, type HtmlNode, parseHtml } from '../readers/dom.ts'
import { onlyAsksForScripts } from '../readers/html.ts'
import { htmlBlocks } from '../readers/html-blocks.ts'
import { altTextIn } from '../readers/html-table.ts'
import { controlsIn } from './controls.ts'
import type { PageParts } from './snapshot.ts'

// Readability is of no use here. It drops a list of links, which is what a page of announcements
// is, and a small edit can change its choice of the whole article.

const words = (list: string): RegExp => new RegExp(`(?:^|[ _-])(?:${list})\\d?(?:$|[ _-])`, 'i')
const ADVERT = words(
  'ads?|adv|advert\\w*|adsbygoogle|adsense|ad(?:slot|unit|box)|dfp|sponsor(?:ed)?|iklan|taboola|outbrain',
)
const MARGIN = words(
  'sidebar|related|terkait|trending|terpopuler|(?:popular|recent)[-_](?:posts|news|articles)|most[-_]read|' +
    'comments|komentar|cookies?|consent|newsletter|breadcrumbs?|navbar|footer|testimonials?',
)
const MAX_ADVERT_CHARACTERS = 500
const TEASER =
  /^\W?(?:advertisement|ads?|sponsored|iklan|pariwara|baca juga|read also|related)(?:$| ?[:\]|·–—-](?: |$))/i

/** A page's own text, links included, without its advertisements and its margins. */
export function mainTextOf(
  bytes: Uint8Array,
  { charset, url }: FileHints,
): Content & Omit<PageParts, 'passages'> {
  const page = parseHtml(decode(bytes, 'html', charset))
  const title = tidy(elementsIn(page, /^title$/)[0]?.textContent ?? '')
  const roots = rootsOf(page)
  const halfOfPage = roots.reduce((sum, root) => sum + sizeOf(root), 0) / 2
  const blocks = roots
    .flatMap((root) => htmlBlocks(pruned(root, halfOfPage, root === page), { keepLinks: true }))
    .filter((block) => block.kind === 'table' || !TEASER.test(block.text))
  const cells = roots.flatMap((root) => elementsIn(root, /^t[dh]$/))
  const pictured = unique(cells.filter((cell) => !cell.textContent?.trim()).map(altTextIn)).filter(
    Boolean,
  )
  return {
    title,
    blocks: onlyAsksForScripts(blocks) ? [] : blocks,
    controls: controlsIn(roots, url),
    pictured,
  }
}

function rootsOf(page: HtmlNode): HtmlNode[] {
  const mains = elementsIn(page, /^main$/).filter((main) => sizeOf(main) > 0)
  if (mains.length > 0) return mains
  const [article, ...others] = elementsIn(page, /^article$/)
  const isWhole = article && others.length === 0 && sizeOf(article) > sizeOf(page) / 2
  const hasEveryTable = elementsIn(page, /^(?:article|table)$/).length === 1
  return isWhole && hasEveryTable ? [article] : [page]
}

/** Empties advertisements, margins, and any <header> outside every article and section. */
function pruned(node: HtmlNode, halfOfPage: number, isOutermost: boolean): HtmlNode {
  for (const child of [...node.childNodes].filter(({ localName }) => localName)) {
    const isSiteHeader = isOutermost && child.localName === 'header' && !holdsContent(child)
    if (isSiteHeader || isAdvertOrMargin(child, halfOfPage)) child.textContent = ''
    else
      pruned(child, halfOfPage, isOutermost && !/^(?:article|section)$/.test(child.localName ?? ''))
  }
  return node
}

/** Size counts too, since a wrapper of the whole page can be called "has-sidebar" or "with-ads". */
function isAdvertOrMargin(node: HtmlNode, halfOfPage: number): boolean {
  const names = ['class', 'id', 'aria-label', 'rel']
    .map((name) => attributeOf(node, name))
    .join(' ')
  if (/^(?:html|body)$/.test(node.localName ?? '')) return false
  const isAdvert = node.localName === 'aside' || ADVERT.test(names)
  if (!(isAdvert || MARGIN.test(names)) || holdsContent(node)) return false
  return sizeOf(node) <= Math.max(halfOfPage, isAdvert ? MAX_ADVERT_CHARACTERS : 0)
}

function holdsContent(node: HtmlNode): boolean {
  return elementsIn(node, /^(?:h1|main)$/).length > 0
}

function sizeOf(node: HtmlNode): number {
  return charactersIn(htmlBlocks(node, { keepLinks: true }))
}
