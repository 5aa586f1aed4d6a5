import { fieldOf, type HtmlNode, tagOf, tagsIn } from './dom.ts'

// Mammoth reads hidden and doubly struck text as any other, and looks at no style's own format.

const EDGE = /(?=<w:[rp][\s>])|(?<=<\/w:r>)/
const FORMATS = ['vanish', 'strike', 'dstrike']
const MAY_HIDE = /<w:(?:vanish|dstrike|[rp]Style)\b/
const MAX_ANCESTORS = 20

/** Whether a style turns a format on or off. Undefined if neither it nor any that it is based on says. */
type FormatOf = (style: string | undefined, format: string) => boolean | undefined

/** Gives what takes the hidden and the struck runs out of a part's XML. */
export function hiddenRunRemover(styles: HtmlNode | undefined): (xml: string) => string {
  const formatOf = formatsIn(styles)
  return (xml) => {
    if (!MAY_HIDE.test(xml)) return xml
    let ofParagraph: string | undefined
    const isShown = (piece: string): boolean => {
      // What follows a tracked change of format is the format that it used to have.
      const [current = ''] = piece.split(/<w:[rp]PrChange/)
      if (/^<w:p[\s>]/.test(piece)) ofParagraph = settingIn(current, 'pStyle')
      if (!/^<w:r[\s>]/.test(piece) || !piece.endsWith('</w:r>')) return true
      const ofRun = settingIn(current, 'rStyle')
      return !FORMATS.some(
        (format) =>
          isOn(settingIn(current, format)) ??
          formatOf(ofRun, format) ??
          formatOf(ofParagraph, format),
      )
    }
    return xml.split(EDGE).filter(isShown).join('')
  }
}

function formatsIn(styles: HtmlNode | undefined): FormatOf {
  const byId = new Map(tagsIn(styles, 'style').map((one) => [fieldOf(one, 'styleid'), one]))
  const known = new Map<string, boolean | undefined>()
  function formatOf(id: string | undefined, format: string, depth = 0): boolean | undefined {
    const style = id && depth < MAX_ANCESTORS ? byId.get(id) : undefined
    if (!style) return undefined
    const key = `${format} ${id}`
    if (!known.has(key)) {
      const run = style.childNodes.find((child) => tagOf(child) === 'rPr')
      const own = run?.childNodes.find((child) => tagOf(child) === format)
      const [parent] = tagsIn(style, 'basedOn')
      known.set(
        key,
        own ? isOn(fieldOf(own, 'val') ?? '') : formatOf(fieldOf(parent, 'val'), format, depth + 1),
      )
    }
    return known.get(key)
  }
  return formatOf
}

/** Empty for a tag with no value. */
function settingIn(xml: string, tag: string): string | undefined {
  const start = xml.search(`<w:${tag}[\\s/>]`)
  if (start < 0) return undefined
  return /w:val=["']([^"']*)/.exec(xml.slice(start, xml.indexOf('>', start)))?.[1] ?? ''
}

function isOn(value: string | undefined): boolean | undefined {
  return value === undefined ? undefined : !/^(?:0|false|off)$/.test(value)
}
