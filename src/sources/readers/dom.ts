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

export const TEXT_NODE = 3

export function parseHtml(html: string): HtmlNode {
  // linkedom's types lean on the browser's DOM, which this project's `lib` leaves out.
  return new DOMParser().parseFromString(html, 'text/html') as unknown as HtmlNode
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
