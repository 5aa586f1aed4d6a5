import type { PDFiumLibrary } from '@hyzyla/pdfium'
import type { TextItem } from '../document.ts'
import { type File, UnreadableError } from '../document.ts'
import { imageOn } from '../readers/image-pages.ts'
import type { Bitmap } from './bitmap.ts'
import { MAX_PAGE_PIXELS, recognize } from './recognize.ts'
import { type Engine, startEngine } from './tesseract.ts'

/** A scan, and which of its pages is to be read. */
export interface Page extends Pick<File, 'bytes'> {
  isPdf: boolean
  page: number
}

const PIXELS_A_POINT = 300 / 72

let engine: Promise<Engine> | undefined
let renderer: Promise<PDFiumLibrary> | undefined

/** Throws `UnreadableError`, or any other if the engine cannot start. */
export async function readPage(task: Page): Promise<TextItem[]> {
  engine ??= startEngine()
  const started = await engine
  try {
    const { picture, points } = task.isPdf ? await rendered(task) : decoded(task, started)
    const items = recognize(started, picture, points)
    if (!items) throw new UnreadableError('no-text')
    return items
  } catch (error) {
    if (error instanceof UnreadableError) throw error
    // After a fault in WebAssembly, its memory is not to be trusted with another page.
    engine = undefined
    renderer = undefined
    throw new UnreadableError('damaged')
  }
}

interface Picture {
  picture: Bitmap
  /** The size of a pixel, where the page has a size on paper. */
  points?: number
}

function decoded({ bytes, page }: Page, { decode }: Engine): Picture {
  const { image, orientation } = imageOn(bytes, page)
  return { picture: decode(image, orientation) }
}

async function rendered({ bytes, page: number }: Page): Promise<Picture> {
  renderer ??= import('@hyzyla/pdfium').then((pdfium) => pdfium.PDFiumLibrary.init())
  const pdf = await (await renderer).loadDocument(bytes)
  try {
    const page = pdf.getPage(number - 1)
    const { originalWidth, originalHeight } = page.getOriginalSize()
    const room = Math.sqrt(MAX_PAGE_PIXELS / (originalWidth * originalHeight))
    const scale = Math.min(PIXELS_A_POINT, room)
    const { width, height, data } = await page.render({
      scale,
      colorSpace: 'Gray',
      render: 'bitmap',
    })
    return { picture: { width, height, pixels: data }, points: 1 / scale }
  } finally {
    pdf.destroy()
  }
}
