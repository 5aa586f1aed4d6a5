import { imageMeta } from 'image-meta'
import { UnreadableError } from '../document.ts'

/** A phone's largest photos. Decoded, each pixel takes four bytes, several times over. */
const MAX_PIXELS = 50_000_000
const MAX_TIFF_PAGES = 10_000
const TYPES = ['png', 'jpg', 'webp', 'gif', 'bmp', 'tiff']

export function pageCountOf(bytes: Uint8Array): number {
  return tiffOf(bytes)?.directories.length ?? 1
}

/** One page as an image of its own. Its size is checked here, before anything decodes it. */
export function imageOn(
  bytes: Uint8Array,
  page: number,
): { image: Uint8Array; orientation: number } {
  const image = new Uint8Array(bytes)
  // A decoder reads only the page that the header points to.
  const tiff = tiffOf(image)
  tiff?.view.setUint32(4, tiff.directories[page - 1] ?? 0, tiff.isLittleEndian)
  const { type = '', width = 0, height = 0, orientation = 1 } = imageMeta(image)
  if (!TYPES.includes(type)) throw new UnreadableError('unsupported')
  if (width * height === 0) throw new UnreadableError('damaged')
  if (width * height > MAX_PIXELS) throw new UnreadableError('too-large')
  return { image, orientation }
}

interface Tiff {
  view: DataView
  isLittleEndian: boolean
  /** Where each page's directory is. Each ends by pointing to the next. */
  directories: number[]
}

function tiffOf({ buffer, byteOffset, length }: Uint8Array): Tiff | undefined {
  const view = new DataView(buffer, byteOffset, length)
  const signature = length >= 8 ? view.getUint32(0) : 0
  const isLittleEndian = signature === 0x49492a00
  if (!isLittleEndian && signature !== 0x4d4d002a) return undefined
  const directories = new Set<number>()
  let at = view.getUint32(4, isLittleEndian)
  while (at > 0 && !directories.has(at)) {
    if (directories.size >= MAX_TIFF_PAGES) throw new UnreadableError('too-large')
    directories.add(at)
    const end = at + 2 <= length ? at + 2 + 12 * view.getUint16(at, isLittleEndian) : length
    if (end + 4 > length) throw new UnreadableError('damaged')
    at = view.getUint32(end, isLittleEndian)
  }
  return { view, isLittleEndian, directories: [...directories] }
}
