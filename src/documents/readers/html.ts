import { dateOf } from '../dates.ts'
import { type Block, type Content, type FileHints, textOf, tidy } from '../document.ts'
import { articleOf } from './article.ts'
import { decode } from './decode.ts'
import { attributeOf, elementsIn, type HtmlNode, parseHtml } from './dom.ts'
import { pageBlocks } from './html-blocks.ts'
import { targetsIn } from './links.ts'

const DATE_NAMES = [
  'article:published_time',
  'datepublished',
  'date',
  'dc.date',
  'dcterms.date',
  'pubdate',
  'publishdate',
]
const MAX_NOTICE_CHARACTERS = 400
const SCRIPTS = /\b(?:javascript|js)\b/i
const ASKING = /enabl|disabl|\bturn\b|requir|\bneeds?\b|aktif|nyalakan|perlu|butuh/i
const WAIT = /browser|peramban|loading|reload|refresh|memuat|muat ulang|sorry|maaf/i

export function readHtml(bytes: Uint8Array, { charset, url }: FileHints = {}): Content {
  const page = parseHtml(decode(bytes, 'html', charset))
  const metadata = metadataOf(page)
  const first = (...names: string[]) => names.map((name) => metadata.get(name)).find(Boolean)
  // An icon's <svg> may have a <title> of its own.
  const title = elementsIn(page, /^(?:title|svg)$/).find((node) => node.localName === 'title')
  const details = {
    title: first('og:title', 'dc.title') ?? tidy(title?.textContent ?? ''),
    publisher: first('og:site_name', 'publisher', 'dc.publisher', 'author'),
    date: dateOf(first(...DATE_NAMES) ?? structuredDateOf(page)),
  }
  const body = url
    ? articleOf(page, url, details.title)
    : { blocks: pageBlocks(page), ...targetsIn(page) }
  return { ...details, ...body, ...(onlyAsksForScripts(body.blocks) && { blocks: [] }) }
}

export function onlyAsksForScripts(blocks: Block[]): boolean {
  const whole = blocks.map(textOf).join(' ')
  if (whole.length > MAX_NOTICE_CHARACTERS || !SCRIPTS.test(whole) || !ASKING.test(whole)) {
    return false
  }
  return blocks
    .filter(({ kind }) => kind !== 'heading')
    .flatMap((block) => textOf(block).split(/(?<=[.!?]) /))
    .every((sentence) => !/\d/.test(sentence) && (ASKING.test(sentence) || WAIT.test(sentence)))
}

function metadataOf(page: HtmlNode): Map<string, string> {
  return new Map(
    elementsIn(page, /^meta$/).flatMap((meta) =>
      ['name', 'property', 'itemprop'].map((attribute) => [
        attributeOf(meta, attribute)?.toLowerCase() ?? '',
        tidy(attributeOf(meta, 'content') ?? ''),
      ]),
    ),
  )
}

/** News sites give the date in JSON-LD, nested in many ways and often not quite valid. */
function structuredDateOf(page: HtmlNode): string | undefined {
  return elementsIn(page, /^script$/)
    .filter((script) => attributeOf(script, 'type') === 'application/ld+json')
    .map((script) => script.textContent?.match(/"datePublished"\s*:\s*"([^"]+)"/)?.[1])
    .find(Boolean)
}
