import { legalInXml } from '../../../lib/text.ts'
import type { Box } from './slide.ts'

const SCHEMAS = 'http://schemas.openxmlformats.org'
const EMUS_IN_A_POINT = 12_700

export const DECLARATION = '<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n'
export const NAMESPACES = {
  a: `xmlns:a="${SCHEMAS}/drawingml/2006/main"`,
  c: `xmlns:c="${SCHEMAS}/drawingml/2006/chart"`,
  p: `xmlns:p="${SCHEMAS}/presentationml/2006/main"`,
  r: `xmlns:r="${SCHEMAS}/officeDocument/2006/relationships"`,
}

/** For an element's text or an attribute's value. */
export function escaped(text: string): string {
  return legalInXml(text).replace(/[&<>"]/g, (sign) => `&#${sign.charCodeAt(0)};`)
}

export function emus(points: number): number {
  return Math.round(points * EMUS_IN_A_POINT)
}

/** `colour` is one of the theme's, such as `accent1`, or else is in hex with its `#`. */
export function fill(colour: string): string {
  const value = colour.startsWith('#')
    ? `<a:srgbClr val="${colour.slice(1)}"/>`
    : `<a:schemeClr val="${colour}"/>`
  return `<a:solidFill>${value}</a:solidFill>`
}

export function frame({ x, y, width, height }: Box): string {
  return `<a:xfrm><a:off x="${emus(x)}" y="${emus(y)}"/><a:ext cx="${emus(width)}" cy="${emus(height)}"/></a:xfrm>`
}
