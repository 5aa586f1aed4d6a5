import { fieldOf, type HtmlNode, parseXml, tagOf, tagsIn } from './dom.ts'

const EQUATION = /<m:oMath[\s>].*?<\/m:oMath>/gs
const DISPLAY = /<m:oMathParaPr>.*?<\/m:oMathParaPr>|<\/?m:oMathPara(?:\s[^>]*)?>/gs
const ONE_TERM = /^(?:[\p{L}\p{N}.,%]*|\([^()]*\))$/u

/** Word's XML with each equation written on one line, as in `r=(a+b)/2`. */
export function withEquationsAsText(xml: string): string {
  return xml
    .replace(EQUATION, (equation) => runOf(linear(parseXml(equation))))
    .replace(DISPLAY, () => runOf(' '))
}

/** A run of plain text in Word's XML. */
export function runOf(text: string): string {
  const escaped = text.replace(/[&<>]/g, (sign) => `&#${sign.charCodeAt(0)};`)
  return `<w:r><w:t xml:space="preserve">${escaped}</w:t></w:r>`
}

function linear(node: HtmlNode): string {
  const tag = tagOf(node)
  const children = (name: string): HtmlNode[] =>
    node.childNodes.filter((one) => tagOf(one) === name)
  const part = (name: string, separator = ''): string => children(name).map(linear).join(separator)
  const term = (name: string): string => bracketed(part(name))
  const script = (mark: string, name: string): string => (part(name) ? mark + term(name) : '')
  const setting = (name: string, usual: string): string =>
    fieldOf(tagsIn(children(`${tag}Pr`)[0], name)[0], 'val') ?? usual
  switch (tag) {
    case 't':
      return node.textContent ?? ''
    case 'del':
      return ''
    case 'f': {
      // Without a space, one and a half would read as 11/2.
      return ` ${term('num')}/${term('den')} `
    }
    case 'sSub':
    case 'sSup':
    case 'sSubSup':
      return `${part('e')}${script('_', 'sub')}${script('^', 'sup')} `
    case 'sPre':
      return `${script('_', 'sub')}${script('^', 'sup')} ${part('e')}`
    case 'limLow':
    case 'limUpp':
      return `${part('e')}${script(tag === 'limLow' ? '_' : '^', 'lim')} `
    case 'rad':
      return part('deg') ? `${term('e')}^(1/${term('deg')})` : `√${term('e')} `
    case 'nary':
      return `${setting('chr', '∫')}${script('_', 'sub')}${script('^', 'sup')} ${part('e')}`
    case 'd':
      return (
        setting('begChr', '(') + part('e', setting('sepChr', '|')).trim() + setting('endChr', ')')
      )
    case 'func':
      return `${part('fName')} ${part('e')}`
    case 'eqArr':
      return part('e', '; ')
    case 'm':
      return part('mr', '; ')
    case 'mr':
      return part('e', ', ')
    default:
      return node.childNodes.map(linear).join('')
  }
}

function bracketed(text: string): string {
  return ONE_TERM.test(text.trim()) ? text.trim() : `(${text.trim()})`
}
