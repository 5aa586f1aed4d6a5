import mammoth from 'mammoth'
import { unique } from '../../lib/text.ts'
import { type Block, type Content, tidy } from '../document.ts'
import { chartOf } from './chart.ts'
import { withEquationsAsText } from './docx-equations.ts'
import { hiddenRunRemover } from './docx-hidden.ts'
import { withNumbers } from './docx-numbering.ts'
import { attributeOf, elementsIn, type HtmlNode, parseHtml, tagOf, tagsIn } from './dom.ts'
import { htmlBlocks } from './html-blocks.ts'
import { targetsIn } from './links.ts'
import { detailsOf, mainPathOf, openOffice, picturesIn, relationsOf, xmlOf } from './office.ts'
import { type Parts, zipParts } from './zip.ts'

const OPTIONS = {
  styleMap: ["p[style-name='Title'] => h1:fresh", "p[style-name^='toc '] => !"],
  includeEmbeddedStyleMap: false,
  convertImage: mammoth.images.imgElement(async () => ({ src: '' })),
}
const NOTE_ID = /^(?:foot|end)note-\d+$/
const BACK_LINK = /<a href="#(?:foot|end)note-ref-\d+">↑<\/a>/g

export async function readDocx(bytes: Uint8Array): Promise<Content> {
  const parts = rewritten(openOffice(bytes))
  const { value } = await mammoth.convertToHtml(
    { buffer: Buffer.from(zipParts(withNumbers(parts))) },
    OPTIONS,
  )
  const body = withNotesInPlace(parseHtml(`<div>${value.replace(BACK_LINK, '')}</div>`))
  return {
    ...detailsOf(parts),
    blocks: [...htmlBlocks(body, { keepLinks: true, expectHeadings: true }), ...chartsOf(parts)],
    ...picturesIn(parts, [mainPathOf(parts)]),
    margins: marginsOf(parts),
    ...targetsIn(body),
  }
}

/** Without a line that is only a page's number. */
function marginsOf(parts: Parts): string[] {
  const lines = relationsOf(parts, mainPathOf(parts))
    .filter(({ type, path }) => /^(?:header|footer)$/.test(type) && parts.has(path))
    .flatMap(({ path }) => tagsIn(xmlOf(parts, path), 'p'))
    .map((paragraph) => {
      const pieces = tagsIn(paragraph, 't', 'tab', 'ptab', 'br')
      return tidy(pieces.map(textOfPiece).join(''))
    })
  return unique(lines.filter((line) => /\D/.test(line)))
}

function textOfPiece(piece: HtmlNode): string {
  return tagOf(piece) === 't' ? (piece.textContent ?? '') : ' '
}

/** They follow the text, each under its own titles. */
function chartsOf(parts: Parts): Block[] {
  return relationsOf(parts, mainPathOf(parts))
    .filter(({ type, path }) => type === 'chart' && parts.has(path))
    .map(({ path }) => chartOf(xmlOf(parts, path)))
    .flatMap(({ titles, rows }) => {
      const headings = (titles.length > 0 ? titles : ['']).map(
        (text): Block => ({ kind: 'heading', text }),
      )
      return rows.length > 0 ? [...headings, ...rows] : []
    })
}

/** Without hidden text, and with the equations that Mammoth would drop. */
function rewritten(parts: Parts): Parts {
  const shown = new Map(parts)
  const styles = relationsOf(parts, mainPathOf(parts)).find(
    ({ type, path }) => type === 'styles' && parts.has(path),
  )
  const withoutHidden = hiddenRunRemover(styles && xmlOf(parts, styles.path))
  for (const [path, bytes] of parts) {
    const xml = new TextDecoder().decode(bytes)
    const changed = withEquationsAsText(withoutHidden(xml))
    if (changed !== xml) shown.set(path, Buffer.from(changed))
  }
  return shown
}

/** Mammoth lists notes at the end, where they would stand under the last chapter's heading. */
function withNotesInPlace(page: HtmlNode): HtmlNode {
  const elements = elementsIn(page, /^div$/)[0]?.childNodes ?? []
  const idOf = (node: HtmlNode): string => attributeOf(node, 'id') ?? ''
  const list = elements.find((node) =>
    node.childNodes.some((item) => item.localName === 'li' && NOTE_ID.test(idOf(item))),
  )
  const notes = new Map(list?.childNodes.map((note) => [`#${idOf(note)}`, note]))
  const notesOf = (node: HtmlNode): HtmlNode[] =>
    elementsIn(node, /^a$/).flatMap((link) => notes.get(attributeOf(link, 'href') ?? '') ?? [])
  const childNodes = elements.flatMap((node) => (node === list ? [] : [node, ...notesOf(node)]))
  return { nodeType: page.nodeType, textContent: null, childNodes }
}
