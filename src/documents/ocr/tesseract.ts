import { readFileSync } from 'node:fs'
import { createRequire } from 'node:module'
import { gunzipSync } from 'node:zlib'
import { UnreadableError } from '../document.ts'
import { type Bitmap, WHITE } from './bitmap.ts'

// Tesseract's WebAssembly build, without the tesseract.js wrapper: that starts a thread outside our
// limits, and takes two languages only from one folder or from the network. Its files are in memory.

/** The first is preferred. The Indonesian model reads 5% as 596. */
const LANGUAGES = ['eng', 'ind']
const LSTM_ONLY = 1
const ONE_BLOCK = '6'

export interface Word {
  text: string
  /** From 0 to 100. */
  confidence: number
  left: number
  right: number
}

export interface Engine {
  /** `orientation` is EXIF's. */
  decode(image: Uint8Array, orientation: number): Bitmap
  /** A line, or lines that touch. */
  read(bitmap: Bitmap): Word[]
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
  Recognize(monitor: null): number
  GetTSVText(page: number): string
}

interface Core {
  FS: { writeFile(path: string, bytes: Uint8Array): void }
  getValue(address: number, type: 'i32'): number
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
  api.SetVariable('tessedit_pageseg_mode', ONE_BLOCK)
  api.SetVariable('tessedit_do_invert', '0')

  function setImage(image: Uint8Array, orientation = 1): void {
    core.FS.writeFile('/input', image)
    if (api.SetImageFile(orientation, 0) === 1) throw new UnreadableError('damaged')
  }

  return {
    decode(image, orientation) {
      setImage(image, orientation)
      return bitmapOf(api.GetInputImage(), core)
    },
    read({ width, height, pixels }) {
      setImage(Buffer.concat([Buffer.from(`P5\n${width} ${height}\n255\n`), pixels]))
      api.Recognize(null)
      return api.GetTSVText(0).split('\n').flatMap(wordOf)
    },
  }
}

function wordOf(row: string): Word[] {
  const [left, , width, , confidence, text = ''] = row.split('\t').slice(6)
  const place = { left: Number(left), right: Number(left) + Number(width) }
  return text.trim() ? [{ text: text.trim(), confidence: Number(confidence), ...place }] : []
}

/** Tesseract has by now made it black and white, grey, or RGB. */
function bitmapOf(pix: Pix, core: Core): Bitmap {
  const [width, height, depth, stride] = [pix.get_w(), pix.get_h(), pix.get_d(), pix.get_wpl()]
  const data = pix.get_data()
  const pixels = new Uint8Array(width * height)
  for (let y = 0; y < height; y++) {
    for (let x = 0; x < width; x++) {
      const bit = x * depth
      const word = core.getValue(data + 4 * (y * stride + (bit >> 5)), 'i32') << (bit & 31)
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
