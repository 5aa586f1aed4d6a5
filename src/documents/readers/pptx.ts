import type { Block, Content } from '../document.ts'
import { chartOf } from './chart.ts'
import { attributeOf, type HtmlNode, tagOf, tagsIn } from './dom.ts'
import { paragraphsIn } from './drawing-text.ts'
import {
  detailsOf,
  mainPathOf,
  openOffice,
  picturesIn,
  relationIdOf,
  relationsOf,
  xmlOf,
} from './office.ts'
import { pairedTexts } from './slide-pairs.ts'
import { slideTableBlocks } from './slide-table.ts'
import type { Parts } from './zip.ts'

const TITLE = /^(?:title|ctrTitle)$/
const MARGIN = /^(?:sldNum|ftr|hdr|dt|sldImg)$/

export function readPptx(bytes: Uint8Array): Content {
  const parts = openOffice(bytes)
  const path = mainPathOf(parts)
  const paths = new Map(relationsOf(parts, path).map((relation) => [relation.id, relation.path]))
  const [list] = tagsIn(xmlOf(parts, path), 'sldIdLst')
  const slides = tagsIn(list, 'sldId').map((slide) => paths.get(relationIdOf(slide)) ?? '')
  const blocks = slides.flatMap((slide, index) =>
    slideBlocks(parts, slide).map((block) => ({
      ...block,
      slide: index + 1,
    })),
  )
  return { ...detailsOf(parts), blocks, pageCount: slides.length, ...picturesIn(parts, slides) }
}

function slideBlocks(parts: Parts, path: string): Block[] {
  const [slide] = tagsIn(xmlOf(parts, path), 'sld')
  if (!slide || /^(?:0|false)$/.test(attributeOf(slide, 'show') ?? '')) return []
  const relations = relationsOf(parts, path)
  const related = (type: string): HtmlNode[] =>
    relations.filter((each) => each.type === type).map((each) => xmlOf(parts, each.path))
  const shapes = shapesIn(slide)
  const titles = shapes.filter((shape) => TITLE.test(roleOf(shape)))
  const title = titles.flatMap(paragraphsIn).join(' ')
  const body = [
    ...bodyBlocks(shapes.filter((shape) => !titles.includes(shape))),
    ...related('diagramData').flatMap(paragraphsIn).map(item),
    ...related('notesSlide').flatMap(shapesIn).flatMap(paragraphsIn).map(paragraph),
  ]
  const charts = related('chart')
    .map(chartOf)
    .filter(({ rows }) => rows.length > 0)
  // A slide's title is often its whole message, and a heading with nothing below it is dropped.
  if (body.length === 0 && charts.length === 0) return title ? [paragraph(title)] : []
  return [
    ...(body.length > 0 ? [heading(title), ...body] : []),
    ...charts.flatMap(({ titles, rows }) => [...[title, ...titles].map(heading), ...rows]),
  ]
}

/** A fallback repeats a shape for older programs. */
function shapesIn(node: HtmlNode): HtmlNode[] {
  return tagsIn(node, 'sp', 'tbl', 'Fallback').filter(
    (shape) => tagOf(shape) !== 'Fallback' && !MARGIN.test(roleOf(shape)),
  )
}

function roleOf(shape: HtmlNode): string {
  const [placeholder] = tagsIn(shape, 'ph')
  return (placeholder && attributeOf(placeholder, 'type')) ?? ''
}

function bodyBlocks(shapes: HtmlNode[]): Block[] {
  const paired = pairedTexts(shapes)
  return shapes.flatMap((shape) => paired.get(shape)?.map(item) ?? shapeBlocks(shape))
}

function shapeBlocks(shape: HtmlNode): Block[] {
  return tagOf(shape) === 'tbl' ? slideTableBlocks(shape) : paragraphsIn(shape).map(item)
}

const heading = (text: string): Block => ({ kind: 'heading', text })
const paragraph = (text: string): Block => ({ kind: 'paragraph', text })
const item = (text: string): Block => ({ kind: 'item', text })
