import { Readability } from '@mozilla/readability'
import { type Block, type Content, textOf } from '../document.ts'
import { elementsIn, type HtmlNode } from './dom.ts'
import { htmlBlocks, pageBlocks } from './html-blocks.ts'
import { anchorsIn, baseOf, canonicalOf, linksOf } from './links.ts'

const PRICE = /(?:\bRp\.?|\bIDR|\bUSD|[$€£]) ?\d/
const MIN_PRICES_IN_A_LIST = 3
const MAX_PRICE_LINE_CHARACTERS = 120
/** A shorter text may turn up inside the article by chance. */
const MIN_DISTINCTIVE_CHARACTERS = 30
/** Readability's time grows faster than a page does. */
const MAX_ELEMENTS = 50_000

/**
 * A web page's own text and links. Readability only chooses among the page's blocks, because it
 * rewrites what it keeps, and drops tables and price lists that have little prose.
 */
export function articleOf(page: HtmlNode, url: string, title: string): Content {
  const base = baseOf(page, url)
  const canonical = canonicalOf(page, base)
  const anchors = anchorsIn(page, base).filter((anchor) => anchor.url !== url)
  const whole = withText(pageBlocks(page)) ?? htmlBlocks(page, { keepLinks: true })
  const asides = new Set(
    elementsIn(page, /^aside$/)
      .flatMap((aside) => htmlBlocks(aside))
      .map(keyOf),
  )
  const tableLinks = elementsIn(page, /^table$/).flatMap((table) => anchorsIn(table, base))
  // This takes the page apart, so it comes last.
  const article = findArticle(page)
  const blocks = article && chosen(whole, article, asides, title)
  if (!article || !blocks) return { blocks: whole, links: linksOf(anchors), canonical }
  const inside = new Set([...anchorsIn(article, base), ...tableLinks].map((link) => link.url))
  const links = linksOf(anchors.filter((anchor) => anchor.isDownload || inside.has(anchor.url)))
  return { blocks, links, canonical }
}

function findArticle(page: HtmlNode): HtmlNode | undefined {
  try {
    const options = { serializer: (node: HtmlNode) => node, maxElemsToParse: MAX_ELEMENTS }
    return new Readability(page, options).parse()?.content ?? undefined
  } catch {
    // It refuses a fragment with no <body>, and a page of too many elements.
    return undefined
  }
}

/** The article's blocks and the page's tables. Undefined if the page is no article. */
function chosen(
  whole: Block[],
  article: HtmlNode,
  asides: Set<string>,
  title: string,
): Block[] | undefined {
  const isInArticle = matcherOf(htmlBlocks(article))
  const kept = new Set<Block>()
  let isAboveTable = false
  for (const block of whole.toReversed()) {
    const isOwnTable = block.kind === 'table' && !asides.has(keyOf(block))
    const isTitle: boolean = isTitling(block) && (isAboveTable || title.includes(textOf(block)))
    if (isOwnTable || isTitle || isInArticle(block)) kept.add(block)
    isAboveTable = isOwnTable || (isAboveTable && isTitle)
  }
  const lostPrices = whole.filter(
    (block) => !kept.has(block) && !asides.has(keyOf(block)) && isPriceLine(block),
  )
  if (lostPrices.length >= MIN_PRICES_IN_A_LIST) return undefined
  return withText(whole.filter((block) => kept.has(block)))
}

function matcherOf(blocks: Block[]): (block: Block) => boolean {
  const keys = new Set(blocks.map(keyOf))
  const text = blocks.map(keyOf).join('')
  return (block) => {
    const key = keyOf(block)
    return keys.has(key) || (key.length >= MIN_DISTINCTIVE_CHARACTERS && text.includes(key))
  }
}

/** A heading, or a line such as "Tabel 2" or "(juta Rp)". */
function isTitling(block: Block): boolean {
  if (block.kind === 'table') return false
  return block.kind === 'heading' || /^(?:\(.*\)$|tab(?:el|le) \d)/i.test(block.text)
}

function isPriceLine(block: Block): boolean {
  const text = textOf(block)
  return text.length <= MAX_PRICE_LINE_CHARACTERS && PRICE.test(text)
}

/** Readability moves white space, and can renumber a list. */
function keyOf(block: Block): string {
  return textOf(block).replace(/^\d+\. | /g, '')
}

function withText(blocks: Block[]): Block[] | undefined {
  return blocks.some(({ kind }) => kind !== 'heading') ? blocks : undefined
}
