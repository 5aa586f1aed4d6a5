import { createRequire } from 'node:module'
import { Resvg } from '@resvg/resvg-js'

const FONT = createRequire(import.meta.url).resolve('dejavu-fonts-ttf/ttf/DejaVuSans.ttf')

export const textAt = (text: string, x: number, y: number, fill = 'black'): string =>
  `<text x="${x}" y="${y}" font-size="24" fill="${fill}">${text}</text>`

/** A PNG of an SVG's elements. */
export function pngOf(elements: string, width: number, height: number, background = 'white') {
  const svg = `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${height}">${elements}</svg>`
  const font = { fontFiles: [FONT], loadSystemFonts: false }
  return new Resvg(svg, { font, background }).render().asPng()
}

/** One line, light on dark. */
export const screenshotOf = (text: string) => pngOf(textAt(text, 20, 50, 'white'), 700, 80, '#223')
