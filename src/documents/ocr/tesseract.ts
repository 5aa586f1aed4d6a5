import { readFileSync } from 'node:fs'
import { createRequire } from 'node:module'
import { gunzipSync } from 'node:zlib'
import { UnreadableError } from '../document.ts'
import { type Bitmap, WHITE } from './bitmap.ts'

// Tesseract's WebAssembly build, without the tesseract.js wrapper: that starts a thread outside our
// limits, and takes two languages only from one folder or from the network. Its files are in memory.

const LANGUAGES = ['ind', 'eng']
const LSTM_ONLY = 1
const SEGMENTATION = { columns: 3, rows: 6 }

export interface Bounds {
  x0: number
  y0: number
  x1: number
  y1: number
}

export interface Word {
  text: string
  /** From 0 to 100. */
  confidence: number
  bbox: Bounds
}

export interface TextLine {
  bbox: Bounds
  baseline: Bounds
  rowAttributes: { rowHeight: number }
  words: Word[]
}

export interface Engine {
  /** `orientation` is EXIF's. */
  decode(image: Uint8Array, orientation: number): Bitmap
  /** The lines of each block of text, not yet read. */
  layOut(bitmap: Bitmap): TextLine[][]
  /** By `rows`, a line runs across the whole page, as a table's does. */
  read(bitmap: Bitmap, by: keyof typeof SEGMENTATION): TextLine[]
}

/** Leptonica's picture: rows of 32-bit words, with the first pixel in the highest bits. */
interface Pix {
  get_w(): number
  get_h(): number
  get_d(): number
  get_wpl(): number
  get_data(): number
}

interface Api {
  Init(folder: null, languages: string, mode: number): number
  SetVariable(name: string, value: string): boolean
  /** Reads `/input`. Returns 1 if it cannot. */
  SetImageFile(orientation: number, radians: number): number
  GetInputImage(): Pix
  AnalyseLayout(): unknown
  Recognize(monitor: null): number
  GetJSONText(): string
}

interface Core {
  FS: { writeFile(path: string, bytes: Uint8Array): void }
  HEAPU8: Uint8Array
  TessBaseAPI: new () => Api
}

export async function startEngine(): Promise<Engine> {
  const require = createRequire(import.meta.url)
  const start: (options: object) => Promise<Core> =
    require('tesseract.js-core/tesseract-core-simd-lstm.js')
  const silent = (): void => undefined
  const core = await start({ print: silent, printErr: silent, TesseractProgress: silent })
  for (const code of LANGUAGES) {
    const path = require.resolve(`@tesseract.js-data/${code}/4.0.0_best_int/${code}.traineddata.gz`)
    core.FS.writeFile(`${code}.traineddata`, gunzipSync(readFileSync(path)))
  }
  const api = new core.TessBaseAPI()
  if (api.Init(null, LANGUAGES.join('+'), LSTM_ONLY) !== 0) throw new Error('OCR could not start.')
  api.SetVariable('user_defined_dpi', '300')

  function setImage(image: Uint8Array, orientation = 1): void {
    core.FS.writeFile('/input', image)
    if (api.SetImageFile(orientation, 0) === 1) throw new UnreadableError('damaged')
  }

  function blocksOf(bitmap: Bitmap, segmentation: number, work: () => unknown): TextLine[][] {
    const { width, height, pixels } = bitmap
    api.SetVariable('tessedit_pageseg_mode', String(segmentation))
    setImage(Buffer.concat([Buffer.from(`P5\n${width} ${height}\n255\n`), pixels]))
    work()
    const page: { blocks: { paragraphs: { lines: TextLine[] }[] }[] } = JSON.parse(api.GetJSONText())
    return page.blocks.map(({ paragraphs }) => paragraphs.flatMap(({ lines }) => lines))
  }

  return {
    decode(image, orientation) {
      setImage(image, orientation)
      return bitmapOf(api.GetInputImage(), core)
    },
    layOut: (bitmap) => blocksOf(bitmap, SEGMENTATION.columns, () => api.AnalyseLayout()),
    read: (bitmap, by) => blocksOf(bitmap, SEGMENTATION[by], () => api.Recognize(null)).flat(),
  }
}

/** Tesseract has by now made it black and white, grey, or RGB. */
function bitmapOf(pix: Pix, core: Core): Bitmap {
  const [width, height, depth, stride] = [pix.get_w(), pix.get_h(), pix.get_d(), pix.get_wpl()]
  const words = new Uint32Array(core.HEAPU8.buffer, pix.get_data(), stride * height)
  const pixels = new Uint8Array(width * height)
  for (let y = 0; y < height; y++) {
    for (let x = 0; x < width; x++) {
      const bit = x * depth
      const word = (words[y * stride + (bit >> 5)] ?? 0) << (bit & 31)
      pixels[y * width + x] = greyOf(word, depth)
    }
  }
  return { width, height, pixels }
}

function greyOf(word: number, depth: number): number {
  if (depth === 1) return word < 0 ? 0 : WHITE
  if (depth < 32) return word >>> 24
  return (77 * (word >>> 24) + 150 * ((word >>> 16) & 255) + 29 * ((word >>> 8) & 255)) >> 8
}
