import { Resvg } from '@resvg/resvg-js'
import { FAMILIES } from '../../src/features/export/fonts.ts'
import { COLOUR } from '../../src/features/export/pages/layout.ts'

// The README's picture, drawn from what the tour printed.

const CHARACTER = { width: 9.05, height: 21 }
const COLUMNS = 62
const GAP = 20
const CARD_WIDTH = COLUMNS * CHARACTER.width + 2 * GAP
const WIDTH = 2 * CARD_WIDTH + 3 * GAP
/** Citation marks and buttons, cited cells, and a figure that changed. */
const STRESSED = /(\[[^\]]+\]|»[^«]+«|\S+ → \S+)/

export function picture(printed: string[]): Uint8Array {
  const find = (words: string): string => printed.find((text) => text.includes(words)) ?? ''
  const lines = (columns: number, ...texts: string[]): string[] =>
    texts.flatMap((text) => unindented(text).flatMap((line) => wrapped(line, columns)))
  const report = lines(2 * COLUMNS + 6, find('/riset quick'), find('[Keep current] [Details]'))
  const evidence = lines(COLUMNS, find('Removed claims').split(/\n *Removed claims/)[0] ?? '')
  const correction = lines(COLUMNS, find('Someone changes'), find('Correction:'))

  const top = heightOf(report.length)
  const bottom = heightOf(Math.max(evidence.length, correction.length))
  const below = top + 2 * GAP
  const svg = `<svg xmlns="http://www.w3.org/2000/svg" width="${WIDTH}" height="${below + bottom + GAP}">
    <rect width="100%" height="100%" fill="${COLOUR.shade}"/>
    ${card('A question on a workbook and a PDF', report, [GAP, GAP, WIDTH - 2 * GAP, top])}
    ${card('Its evidence', evidence, [GAP, below, CARD_WIDTH, bottom])}
    ${card('After Keep current', correction, [CARD_WIDTH + 2 * GAP, below, CARD_WIDTH, bottom])}
  </svg>`
  const fontFiles = [FAMILIES.Mono.normal, FAMILIES.Roboto.bold]
  const font = { loadSystemFonts: false, fontFiles }
  return new Resvg(svg, { font, fitTo: { mode: 'zoom', value: 1.25 } }).render().asPng()
}

function unindented(message: string): string[] {
  const [margin = ''] = /^(?: {2}└ )?(?:Riset|you) +/.exec(message) ?? []
  return message.split('\n').map((line) => line.slice(margin.length))
}

function wrapped(line: string, columns: number): string[] {
  if (line.length <= columns) return [line]
  return line.match(new RegExp(`\\S.{0,${columns - 1}}(?= |$)`, 'g')) ?? []
}

function heightOf(lines: number): number {
  return lines * CHARACTER.height + 3 * GAP
}

function card(title: string, lines: string[], [x, y, width, height]: number[]): string {
  const texts = lines.map((line, at) => {
    const spans = line
      .replaceAll('&', '&amp;')
      .replaceAll('<', '&lt;')
      .split(STRESSED)
      .map((text, n) => `<tspan fill="${n % 2 ? COLOUR.accent : COLOUR.text}">${text}</tspan>`)
    return `<text x="${GAP}" y="${3.3 * GAP + at * CHARACTER.height}">${spans.join('')}</text>`
  })
  return `<g transform="translate(${x} ${y})" font-family="DejaVu Sans Mono" font-size="15" xml:space="preserve">
    <rect width="${width}" height="${height}" rx="10" fill="white" stroke="${COLOUR.rule}"/>
    <text x="${GAP}" y="${1.7 * GAP}" font-family="Roboto" font-size="20" fill="${COLOUR.accent}">${title}</text>
    ${texts.join('')}
  </g>`
}
