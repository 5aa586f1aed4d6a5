import { COLOURS } from '../chart/plots.ts'
import { COLOUR } from '../pages/layout.ts'
import {
  type Box,
  INDENT,
  LAYOUTS,
  type Layout,
  PANEL,
  type Placeholder,
  SIZE,
  SLIDE,
  SLIDE_NUMBER,
} from './slide.ts'
import { DECLARATION, emus, fill, frame, NAMESPACES } from './xml.ts'

// The theme, the master and the layouts. PptxGenJS's own master has no placeholders for a slide to
// inherit from, and its theme's colours cannot be set.

export const FONT = { text: 'Arial', code: 'Courier New' }
/** In this order for every layout. PptxGenJS numbers them from 100. */
export const PLACEHOLDERS: Placeholder[] = ['title', 'body', 'section', 'sources']
export const LAYOUT_ORDER = Object.keys(LAYOUTS) as Layout[]

/** The names are PowerPoint's own, by which it finds a layout's like in another template. */
const NAMES: Record<Layout, string> = {
  cover: 'Title Slide',
  text: 'Title and Content',
  beside: 'Content with Caption',
  figure: 'Title Only',
  statement: 'Statement',
}
const GROUP =
  '<p:nvGrpSpPr><p:cNvPr id="1" name=""/><p:cNvGrpSpPr/><p:nvPr/></p:nvGrpSpPr><p:grpSpPr/>'
const RECTANGLE = '<a:prstGeom prst="rect"><a:avLst/></a:prstGeom>'
const NUMBER = `<a:fld id="{F7021451-1387-4CA6-816F-3879F97B5CBC}" type="slidenum"><a:rPr/><a:t>‹#›</a:t></a:fld>`
/** Chinese punctuation would otherwise hang out of its box. */
const NO_HANGING = 'hangingPunct="0"'
const TOP_BAR: Box = { x: 0, y: 0, width: SLIDE.width, height: 6 }
const COVER_RULE: Box = { x: LAYOUTS.cover.title.x, y: 327, width: 96, height: 3 }

export function withColours(theme: string): string {
  const colours = {
    dk1: COLOUR.text,
    lt1: '#ffffff',
    dk2: COLOUR.muted,
    lt2: COLOUR.shade,
    ...Object.fromEntries(COLOURS.slice(0, 6).map((colour, at) => [`accent${at + 1}`, colour])),
    hlink: COLOUR.accent,
    folHlink: COLOUR.accent,
  }
  const scheme = Object.entries(colours)
    .map(([name, colour]) => `<a:${name}><a:srgbClr val="${colour.slice(1)}"/></a:${name}>`)
    .join('')
  return theme
    .replace(/<a:clrScheme .*<\/a:clrScheme>/s, `<a:clrScheme name="Riset">${scheme}</a:clrScheme>`)
    .replace('name="Office Theme"', 'name="Riset"')
}

export function withPlaceholders(master: string): string {
  const { title, body } = LAYOUTS.text
  const shapes = [
    bar(2, TOP_BAR, 'accent1'),
    shape(3, 'title', 'type="title"', title),
    shape(4, 'body', 'type="body" idx="1"', body),
    slideNumber(),
  ]
  const background = '<p:bg><p:bgRef idx="1001"><a:schemeClr val="bg1"/></p:bgRef></p:bg>'
  const levels = [1, 2, 3, 4, 5].map(
    (n) =>
      `<a:lvl${n}pPr marL="${emus(n * INDENT.bullet)}" indent="${-emus(INDENT.bullet)}" algn="l" ${NO_HANGING}>` +
      `<a:buFont typeface="${FONT.text}"/><a:buChar char="${n % 2 ? '•' : '–'}"/>` +
      `${type(SIZE.body, 'tx1', 'mn')}</a:lvl${n}pPr>`,
  )
  const styles =
    `<p:titleStyle>${plain(SIZE.title, 'accent1', 'mj')}</p:titleStyle>` +
    `<p:bodyStyle>${levels.join('')}</p:bodyStyle>`
  return master
    .replace(/<p:cSld.*<\/p:cSld>/s, `<p:cSld>${background}${tree(shapes)}</p:cSld>`)
    .replace(/<p:hf [^>]*>/, '<p:hf hdr="0" ftr="0" dt="0"/>')
    .replace(/<p:titleStyle>.*<\/p:bodyStyle>/s, styles)
}

/** Without a layout, it is the blank one that PptxGenJS puts first. */
export function layoutXml(layout: Layout | undefined): string {
  const isCover = layout === 'cover'
  const panel = layout === 'statement' ? [bar(8, PANEL, 'bg2')] : []
  const shapes = layout
    ? [...panel, ...placeholdersOf(layout), isCover ? bar(9, COVER_RULE, 'bg1') : slideNumber()]
    : []
  const background = isCover ? `<p:bg><p:bgPr>${fill('accent1')}<a:effectLst/></p:bgPr></p:bg>` : ''
  return (
    `${DECLARATION}<p:sldLayout ${NAMESPACES.a} ${NAMESPACES.r} ${NAMESPACES.p} preserve="1">` +
    `<p:cSld name="${layout ? NAMES[layout] : 'Blank'}">${background}${tree(shapes)}</p:cSld>` +
    '<p:clrMapOvr><a:masterClrMapping/></p:clrMapOvr></p:sldLayout>'
  )
}

function placeholdersOf(layout: Layout): string[] {
  const boxes: Partial<Record<Placeholder, Box>> = LAYOUTS[layout]
  return PLACEHOLDERS.flatMap((name, at) => {
    const box = boxes[name]
    if (!box) return []
    const isTitle = name === 'title'
    const isCoverTitle = isTitle && layout === 'cover'
    const isOnPanel = name === 'body' && layout === 'statement'
    const inherits = layout !== 'cover' && (isTitle || name === 'body')
    const size = layout === 'cover' ? SIZE[isTitle ? 'cover' : 'dateline'] : SIZE[name]
    return shape(at + 2, name, isTitle ? 'type="title"' : `type="body" idx="${100 + at}"`, box, {
      style: inherits ? '' : plain(size, layout === 'cover' ? 'bg1' : 'tx2', isTitle ? 'mj' : 'mn'),
      anchor: isCoverTitle || name === 'sources' ? 'b' : isOnPanel ? 'ctr' : 't',
    })
  })
}

function slideNumber(): string {
  const style = plain(SIZE.sources, 'tx2', 'mn', 'r')
  return shape(10, 'number', 'type="sldNum" sz="quarter" idx="4"', SLIDE_NUMBER, {
    style,
    anchor: 'b',
    text: NUMBER,
  })
}

function shape(
  id: number,
  name: string,
  role: string,
  box: Box,
  { style = '', anchor = 't', text = `<a:r><a:rPr/><a:t>${name}</a:t></a:r>` } = {},
): string {
  return (
    `<p:sp><p:nvSpPr><p:cNvPr id="${id}" name="${name}"/><p:cNvSpPr><a:spLocks noGrp="1"/></p:cNvSpPr>` +
    `<p:nvPr><p:ph ${role}/></p:nvPr></p:nvSpPr><p:spPr>${frame(box)}${RECTANGLE}</p:spPr><p:txBody>` +
    `<a:bodyPr wrap="square" lIns="0" tIns="0" rIns="0" bIns="0" anchor="${anchor}"><a:noAutofit/></a:bodyPr>` +
    `<a:lstStyle>${style}</a:lstStyle><a:p>${text}</a:p></p:txBody></p:sp>`
  )
}

function bar(id: number, box: Box, colour: string): string {
  return (
    `<p:sp><p:nvSpPr><p:cNvPr id="${id}" name="decoration"/><p:cNvSpPr/><p:nvPr userDrawn="1"/></p:nvSpPr>` +
    `<p:spPr>${frame(box)}${RECTANGLE}${fill(colour)}<a:ln><a:noFill/></a:ln></p:spPr>` +
    '<p:txBody><a:bodyPr/><a:lstStyle/><a:p/></p:txBody></p:sp>'
  )
}

function tree(shapes: string[]): string {
  return `<p:spTree>${GROUP}${shapes.join('')}</p:spTree>`
}

function plain(size: number, colour: string, font: 'mj' | 'mn', align = 'l'): string {
  return `<a:lvl1pPr marL="0" indent="0" algn="${align}" ${NO_HANGING}><a:buNone/>${type(size, colour, font)}</a:lvl1pPr>`
}

/** A theme has a major font, for titles, and a minor one. */
function type(size: number, colour: string, font: 'mj' | 'mn'): string {
  const faces = `<a:latin typeface="+${font}-lt"/><a:ea typeface="+${font}-ea"/><a:cs typeface="+${font}-cs"/>`
  return `<a:defRPr sz="${size * 100}" b="${Number(font === 'mj')}">${fill(colour)}${faces}</a:defRPr>`
}
