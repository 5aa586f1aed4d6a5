import { runOf } from './docx-equations.ts'
import { fieldOf, type HtmlNode, tagsIn } from './dom.ts'
import { numeral } from './list-numbers.ts'
import { mainPathOf, relationsOf, xmlOf } from './office.ts'
import type { Parts } from './zip.ts'

/** Mammoth reads the fallback beside a choice, so the choice is matched only to be passed. */
const PARAGRAPH = /<mc:Choice\s.*?<\/mc:Choice>|<w:p(?:\s[^>]*)?>\s*<w:pPr>(.*?)<\/w:pPr>/gs
const FORMER_FORMAT = /<w:pPrChange\s[^>]*[^/]>.*?<\/w:pPrChange>/gs
const DELETED = /<w:(?:del|moveFrom)\s/
const LEVEL_START = /<w:lvl\s[^>]*[^/]>/g
const MAX_STYLE_DEPTH = 20
const FIRST_NUMERALS: Record<string, string> = {
  decimalZero: '01',
  lowerLetter: 'a',
  upperLetter: 'A',
  lowerRoman: 'i',
  upperRoman: 'I',
}

interface Level {
  start: number
  format: string
  /** Such as `%1.%2)`. */
  pattern: string
  /** It starts again after a paragraph of one of so many top levels. */
  restartsAfter: number
  /** Whether all the numbers in it are written in digits. */
  isLegal: boolean
  style: string | undefined
}

interface List {
  /** Lists of one definition count on from each other. */
  definition: string
  levels: Map<number, Level>
  /** The levels that start again when this list first reaches them. */
  restarts: Set<number>
}

type ById = Map<string | undefined, HtmlNode>

/** Mammoth knows only that a paragraph is in a list, so the number that Word shows is typed into it. */
export function withNumbers(parts: Parts): Parts {
  const main = mainPathOf(parts)
  const pathOf = (type: string): string =>
    relationsOf(parts, main).find((one) => one.type === type)?.path ?? `word/${type}.xml`
  if (!parts.has(pathOf('numbering'))) return parts
  const numbering = xmlOf(parts, pathOf('numbering'))
  const styleSheet = parts.has(pathOf('styles')) ? xmlOf(parts, pathOf('styles')) : undefined
  const styles = byId(styleSheet, 'style', 'styleid')
  const numbered = new Map(parts)
  const rewrite = (path: string, change: (xml: string) => string): void => {
    const part = parts.get(path)
    if (part) numbered.set(path, Buffer.from(change(new TextDecoder().decode(part))))
  }
  for (const path of [main, pathOf('footnotes'), pathOf('endnotes')]) {
    rewrite(path, (xml) => numberParagraphs(xml, listsOf(numbering, styles), styles))
  }
  // To Mammoth every list is then one of bullets, which get no number of their own.
  rewrite(pathOf('numbering'), (xml) => xml.replace(LEVEL_START, '$&<w:numFmt w:val="bullet"/>'))
  return numbered
}

function numberParagraphs(xml: string, lists: Map<string, List>, styles: ById): string {
  const counts = new Map<string, Map<number, number>>()
  return xml.replace(FORMER_FORMAT, '').replace(PARAGRAPH, (opening, properties?: string) => {
    if (!properties || DELETED.test(properties)) return opening
    const own = (name: string): string | undefined =>
      new RegExp(`<w:${name}\\s+w:val=["']([^"']*)`).exec(properties)?.[1]
    const lineage = lineageOf(own('pStyle'), styles)
    const setting = (name: string): string | undefined =>
      own(name) ?? lineage.map((id) => settingOf(styles.get(id), name)).find(Boolean)
    const list = lists.get(setting('numId') ?? '')
    if (!list) return opening
    const linked = [...list.levels].find(([, { style }]) => style && style === lineage[0])?.[0]
    const count = counts.get(list.definition) ?? new Map<number, number>()
    counts.set(list.definition, count)
    const label = nextLabel(list, Number(setting('ilvl') ?? linked ?? 0), count)
    return label ? opening + runOf(`${label} `) : opening
  })
}

function nextLabel({ levels, restarts }: List, depth: number, count: Map<number, number>): string {
  const level = levels.get(depth)
  if (!level) return ''
  if (restarts.delete(depth)) count.delete(depth)
  for (const [other, { start, restartsAfter }] of levels) {
    if (other === depth) count.set(other, (count.get(other) ?? start - 1) + 1)
    else if (other < depth) count.set(other, count.get(other) ?? start)
    else if (depth < restartsAfter) count.delete(other)
  }
  if (level.format === 'bullet') return ''
  return level.pattern.replace(/%(\d)/g, (_, place: string) => {
    const { format = 'none', start = 1 } = levels.get(Number(place) - 1) ?? {}
    if (format === 'none' || format === 'bullet') return ''
    const first = level.isLegal ? undefined : FIRST_NUMERALS[format]
    return numeral(count.get(Number(place) - 1) ?? start, first ?? '1')
  })
}

function listsOf(numbering: HtmlNode, styles: ById): Map<string, List> {
  const definitions = byId(numbering, 'abstractNum', 'abstractnumid')
  const lists = byId(numbering, 'num', 'numid')
  const listOf = (list: HtmlNode): List => {
    const named = settingOf(list, 'abstractNumId')
    const style = styles.get(settingOf(definitions.get(named), 'numStyleLink'))
    const linked = style && settingOf(lists.get(settingOf(style, 'numId')), 'abstractNumId')
    const definition = linked ?? named ?? ''
    const written = [...tagsIn(definitions.get(definition), 'lvl'), ...tagsIn(list, 'lvl')]
    const levels = new Map(written.map((level) => [depthOf(level), levelOf(level)]))
    const restarts = new Set<number>()
    for (const override of tagsIn(list, 'lvlOverride')) {
      const [level, start] = [levels.get(depthOf(override)), settingOf(override, 'startOverride')]
      if (!level || !start) continue
      level.start = Number(start)
      restarts.add(depthOf(override))
    }
    return { definition, levels, restarts }
  }
  return new Map([...lists].map(([id = '', list]) => [id, listOf(list)]))
}

function levelOf(level: HtmlNode): Level {
  return {
    start: Number(settingOf(level, 'start') ?? 0),
    format: settingOf(level, 'numFmt') ?? 'decimal',
    pattern: settingOf(level, 'lvlText') ?? '',
    restartsAfter: Number(settingOf(level, 'lvlRestart') ?? depthOf(level)),
    isLegal: tagsIn(level, 'isLgl').some(
      (flag) => !/^(?:0|false)$/.test(fieldOf(flag, 'val') ?? ''),
    ),
    style: settingOf(level, 'pStyle'),
  }
}

/** A style, and those that it is based on. */
function lineageOf(id: string | undefined, styles: ById, room = MAX_STYLE_DEPTH): string[] {
  if (!id || room === 0) return []
  return [id, ...lineageOf(settingOf(styles.get(id), 'basedOn'), styles, room - 1)]
}

function byId(root: HtmlNode | undefined, tag: string, attribute: string): ById {
  return new Map(tagsIn(root, tag).map((node) => [fieldOf(node, attribute), node]))
}

function depthOf(level: HtmlNode): number {
  return Number(fieldOf(level, 'ilvl'))
}

function settingOf(node: HtmlNode | undefined, name: string): string | undefined {
  return fieldOf(tagsIn(node, name)[0], 'val')
}
