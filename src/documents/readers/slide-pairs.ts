import { runsOf } from '../../lib/text.ts'
import { isFigure } from '../../report/tables/figure.ts'
import { attributeOf, type HtmlNode, tagsIn } from './dom.ts'
import { paragraphsIn } from './drawing-text.ts'

interface Box {
  shape: HtmlNode
  text: string
  x: number
  y: number
  width: number
  height: number
}

/**
 * Joins a row of figures to the row of names above or below it. The figure's shape gets the text
 * of both, and the name's shape none.
 */
export function pairedTexts(shapes: HtmlNode[]): Map<HtmlNode, string[]> {
  const texts = new Map<HtmlNode, string[]>()
  const rows = rowsOf(shapes.flatMap(boxOf))
  rows.forEach((upper, position) => {
    const lower = rows[position + 1] ?? []
    if (upper.some(({ shape }) => texts.has(shape)) || !linesUp(upper, lower)) return
    const [figures, names] = upper.every(hasFigure) ? [upper, lower] : [lower, upper]
    if (!figures.every(hasFigure) || names.some(hasFigure)) return
    figures.forEach(({ shape, text }, column) => {
      texts.set(shape, [`${names[column]?.text}: ${text}`])
    })
    for (const { shape } of names) texts.set(shape, [])
  })
  return texts
}

function boxOf(shape: HtmlNode): Box[] {
  const [frame] = tagsIn(shape, 'xfrm')
  const [offset, size] = tagsIn(frame, 'off', 'ext')
  const text = paragraphsIn(shape).join(' ')
  if (!offset || !size || !text) return []
  const [x, y] = [Number(attributeOf(offset, 'x')), Number(attributeOf(offset, 'y'))]
  const [width, height] = [Number(attributeOf(size, 'cx')), Number(attributeOf(size, 'cy'))]
  return [{ shape, text, x, y, width, height }]
}

function rowsOf(boxes: Box[]): Box[][] {
  return runsOf(
    boxes.toSorted((one, other) => one.y - other.y),
    (box, [first]) => box.y - first.y < Math.min(first.height, box.height) / 2,
  ).map((row) => row.toSorted((one, other) => one.x - other.x))
}

function linesUp(upper: Box[], lower: Box[]): boolean {
  if (upper.length < 2 || upper.length !== lower.length) return false
  return upper.every((box, column) => isAbove(box, lower[column] ?? box))
}

function isAbove(upper: Box, lower: Box): boolean {
  const shift = Math.abs(upper.x + upper.width / 2 - lower.x - lower.width / 2)
  const gap = lower.y - upper.y - upper.height
  return (
    shift < Math.max(upper.width, lower.width) / 2 && gap < Math.max(upper.height, lower.height)
  )
}

function hasFigure({ text }: Box): boolean {
  return isFigure(text)
}
