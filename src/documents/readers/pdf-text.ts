import type { getDocumentProxy } from 'unpdf'
import type { TextItem } from '../document.ts'
import { withFieldValues } from './pdf-forms.ts'

export type Pdf = Awaited<ReturnType<typeof getDocumentProxy>>

/** An item as PDF.js gives it. */
interface Drawn {
  str: string
  transform: number[]
  width: number
  fontName: string
  hasEOL: boolean
}

/** In degrees. The text layer of a scan is seldom quite level. */
const ANGLE_STEP = 15

/** The text of each page, with the values of its form. */
export async function textItemsOf(pdf: Pdf, hasForm: boolean): Promise<TextItem[][]> {
  const pages: TextItem[][] = []
  for (let number = 1; number <= pdf.numPages; number++) {
    const page = await pdf.getPage(number)
    const { items } = await page.getTextContent()
    const text = upright(items.filter((item) => 'str' in item))
    pages.push(hasForm ? withFieldValues(text, await page.getAnnotations()) : text)
  }
  return pages
}

/** Turns a page so that most of its text is level, whatever rotation the page itself states. */
function upright(items: Drawn[]): TextItem[] {
  const letters = new Map<number, number>()
  for (const item of items)
    letters.set(angleOf(item), (letters.get(angleOf(item)) ?? 0) + item.str.length)
  const [usual] = [...letters].sort((one, other) => other[1] - one[1])[0] ?? []
  return items.map((item) => {
    const { str, width, hasEOL, fontName: font, transform } = item
    const [, , c = 0, d = 0, x = 0, y = 0] = transform
    const angle = angleOf(item)
    const [cos, sin] = [Math.cos((angle * Math.PI) / 180), Math.sin((angle * Math.PI) / 180)]
    const place = { x: x * cos + y * sin, y: y * cos - x * sin, width, fontSize: Math.hypot(c, d) }
    return { str, hasEOL, font, ...place, ...(angle !== usual && { isTurned: true }) }
  })
}

function angleOf({ transform: [a = 1, b = 0] }: Drawn): number {
  const degrees = (Math.atan2(b, a) * 180) / Math.PI
  return (Math.round(degrees / ANGLE_STEP) * ANGLE_STEP + 360) % 360
}
