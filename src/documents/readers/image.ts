import type { Content, FileHints } from '../document.ts'
import { imageOn, pageCountOf } from './image-pages.ts'
import { pdfBlocks } from './pdf-blocks.ts'
import { linesOf } from './pdf-lines.ts'

/** An image has no text until OCR has read it. Only a TIFF can have several pages. */
export function readImage(bytes: Uint8Array, { scans }: FileHints = {}): Content {
  imageOn(bytes, 1)
  const pages = Array.from({ length: pageCountOf(bytes) }, (_, index) => index + 1)
  const scannedPages = pages.filter((page) => !scans?.recognized[page])
  const blocks = pdfBlocks(pages.map((page) => linesOf(scans?.recognized[page] ?? []))).map(
    ({ page, ...block }) => ({ ...block, ...(pages.length > 1 && { page }), isOcr: true as const }),
  )
  return {
    blocks,
    ...(pages.length > 1 && { pageCount: pages.length }),
    ...(scannedPages.length > 0 && { scannedPages }),
  }
}
