import { posix } from 'node:path'
import { strFromU8, strToU8, unzipSync, zipSync } from 'fflate'
import type { ChartFiles } from './chart.ts'
import { LAYOUT_ORDER, layoutXml, withColours, withPlaceholders } from './master.ts'

// Mends the file that PptxGenJS 4.0.1 writes. All outside text in it is escaped, so a pattern for
// a tag matches only a tag.

type Parts = Map<string, Uint8Array>

const TYPES = '[Content_Types].xml'

/** `charts` are by the index of their slides. */
export function mended(
  file: Uint8Array,
  charts: Map<number, ChartFiles>,
  locale: string,
): Uint8Array {
  const entries = Object.entries(unzipSync(file))
  // A package has only parts, and its folders are none.
  const parts: Parts = new Map(entries.filter(([path]) => !path.endsWith('/')))
  edit(parts, /^ppt\/theme\//, withColours)
  edit(parts, /slideMaster1\.xml$/, withPlaceholders)
  for (const [at, layout] of [undefined, ...LAYOUT_ORDER].entries())
    edit(parts, new RegExp(`slideLayout${at + 1}\\.xml$`), () => layoutXml(layout))
  for (const [at, files] of charts) putChart(parts, `ppt/slides/slide${at + 1}.xml`, files)
  edit(parts, /slides\/slide\d+\.xml$/, mendedSlide)
  edit(parts, /notesSlide\d+\.xml$/, inParagraphs)
  mendNotesMaster(parts)
  // It lists a master for each slide, which makes PowerPoint offer to repair the file.
  edit(parts, /^\[Content/, (xml) =>
    xml.replace(/<Override PartName="\/([^"]+)"[^>]*>/g, (tag, path) =>
      parts.has(path) ? tag : '',
    ),
  )
  edit(parts, /^ppt\/.*\.xml$/, (xml) => xml.replaceAll(' lang="en-US"', ` lang="${locale}"`))
  edit(parts, /core\.xml$/, (xml) =>
    xml.replace('</dc:title>', `</dc:title><dc:language>${locale}</dc:language>`),
  )
  return zipSync({ [TYPES]: strToU8(read(parts, TYPES)), ...Object.fromEntries(parts) })
}

function mendedSlide(xml: string): string {
  let id = 0
  return (
    xml
      // It adds every placeholder of the layout, and an empty one shows its prompt.
      .replace(/<p:sp>.*?<\/p:sp>/gs, (shape) => (shape.includes('<a:t>') ? inheriting(shape) : ''))
      // It repeats a paragraph's properties before each run, which the schema forbids.
      .replace(/(<\/a:r>(?:<a:br\/>)?)<a:pPr.*?<\/a:pPr>/gs, '$1')
      // It makes text black that was given no colour, and was to take the layout's.
      .replaceAll('<a:solidFill><a:srgbClr val="000000"/></a:solidFill>', '')
      // A table's id is its slide's number plus one, whatever other shapes have.
      .replace(/<p:cNvPr id="\d+"/g, () => `<p:cNvPr id="${++id}"`)
      .replace('<a:tblPr/>', '<a:tblPr firstRow="1"/>')
  )
}

/** A placeholder takes its place and its look from the layout, so that it follows a new theme. */
function inheriting(shape: string): string {
  const hasOwnPlace = !shape.includes('<a:off x="0" y="0"/>')
  const place = hasOwnPlace ? (/<a:xfrm>.*<\/a:xfrm>/s.exec(shape)?.[0] ?? '') : ''
  return shape
    .replace(/<p:ph\s[^>]*type="title"[^>]*>/, '<p:ph type="title"/>')
    .replace(/<p:ph\s[^>]*type="sldNum"[^>]*>/, '<p:ph type="sldNum" sz="quarter" idx="4"/>')
    .replace(/<p:spPr>.*<\/p:spPr>/s, `<p:spPr>${place}</p:spPr>`)
    .replace(/<a:bodyPr.*?<a:p>/s, '<a:bodyPr/><a:lstStyle/><a:p>')
}

/** It writes all the notes as one run, in which a line break is only white space. */
function inParagraphs(notes: string): string {
  return notes.replace(/(<a:r><a:rPr[^>]*><a:t>)([^<]*)/, (_, run: string, text: string) =>
    text
      .split('\r\n')
      .map((line) => run + line)
      .join('</a:t></a:r></a:p><a:p>'),
  )
}

/** PowerPoint wants a theme of its own for each master, and this one listed before the slides. */
function mendNotesMaster(parts: Parts): void {
  const second = (text: string): string => text.replace('theme1.xml', 'theme2.xml')
  parts.set('ppt/theme/theme2.xml', strToU8(read(parts, 'ppt/theme/theme1.xml')))
  edit(parts, /notesMaster1\.xml\.rels$/, second)
  edit(parts, /^\[Content/, (xml) =>
    xml.replace(/<Override PartName="\/ppt\/theme[^>]*>/, (tag) => tag + second(tag)),
  )
  edit(parts, /presentation\.xml$/, (xml) =>
    xml.replace(
      /(<p:sldIdLst>.*?<\/p:sldIdLst>)(<p:notesMasterIdLst>.*?<\/p:notesMasterIdLst>)/s,
      '$2$1',
    ),
  )
}

function putChart(parts: Parts, slide: string, { xml, workbook }: ChartFiles): void {
  const chart = related(parts, slide, 'chart')
  parts.set(chart, strToU8(xml))
  parts.set(related(parts, chart, 'package'), workbook)
}

function related(parts: Parts, path: string, type: string): string {
  const { dir, base } = posix.parse(path)
  const list = read(parts, `${dir}/_rels/${base}.rels`)
  const [, target] = new RegExp(`relationships/${type}" Target="([^"]+)"`).exec(list) ?? []
  if (!target) throw new Error(`${path} has no ${type}.`)
  return posix.resolve('/', dir, target).slice(1)
}

function edit(parts: Parts, paths: RegExp, change: (xml: string) => string): void {
  for (const path of parts.keys())
    if (paths.test(path)) parts.set(path, strToU8(change(read(parts, path))))
}

function read(parts: Parts, path: string): string {
  const part = parts.get(path)
  if (!part) throw new Error(`The deck has no ${path}.`)
  return strFromU8(part)
}
