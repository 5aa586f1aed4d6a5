import { DOMParser } from 'linkedom'

/** The little of the DOM that is used here. The compiler is given no browser types. */
export interface HtmlNode {
  nodeType: number
  /** Only elements have one. */
  localName?: string
  textContent: string | null
  childNodes: HtmlNode[]
  attributes?: Iterable<{ name: string; value: string }>
}

const ELEMENT_NODE = 1
export const TEXT_NODE = 3

export function parseHtml(html: string): HtmlNode {
  return parse(html, 'text/html')
}

function parse(text: string, type: 'text/html' | 'text/xml'): HtmlNode {
  // linkedom's types lean on the browser's DOM, which this project's `lib` leaves out.
  return new DOMParser().parseFromString(text, type) as unknown as HtmlNode
}

/** linkedom's own look-up misses names that were written in capitals. */
export function attributeOf(node: HtmlNode, wanted: string): string | undefined {
  return [...(node.attributes ?? [])].find(({ name }) => name.toLowerCase() === wanted)?.value
}

/** The outermost elements below a node whose names match. */
export function elementsIn(node: HtmlNode, names: RegExp): HtmlNode[] {
  return node.childNodes.flatMap((child) =>
    names.test(child.localName ?? '') ? [child] : elementsIn(child, names),
  )
}

export function parseXml(xml: string): HtmlNode {
  return parse(xml, 'text/xml')
}

/** An XML element's name, without the prefix that each program is free to choose. */
export function tagOf({ localName = '' }: HtmlNode): string {
  return localName.slice(localName.indexOf(':') + 1)
}

/** The outermost XML elements below a node that have one of these names. */
export function tagsIn(node: HtmlNode | undefined, ...names: string[]): HtmlNode[] {
  return (node?.childNodes ?? []).flatMap((child) =>
    names.includes(tagOf(child)) ? [child] : tagsIn(child, ...names),
  )
}

/** An XML attribute, whatever its prefix. `name` is in small letters. */
export function fieldOf(node: HtmlNode | undefined, name: string): string | undefined {
  return [...(node?.attributes ?? [])].find((each) => each.name.toLowerCase().endsWith(`:${name}`))
    ?.value
}

export function textNode(text: string): HtmlNode {
  return { nodeType: TEXT_NODE, textContent: text, childNodes: [] }
}

/** For a reader that rewrites its format as HTML. */
export function element(
  localName: string,
  childNodes: HtmlNode[],
  attributes: Record<string, string | number> = {},
): HtmlNode {
  return {
    nodeType: ELEMENT_NODE,
    localName,
    childNodes,
    textContent: childNodes.map(({ textContent }) => textContent).join(''),
    attributes: Object.entries(attributes).map(([name, value]) => ({ name, value: `${value}` })),
  }
}
