import { type Block, tidy } from '../document.ts'
import { tableBlocks } from '../tables/from-grid.ts'
import { gridRow } from '../tables/grid.ts'
import { attributeOf, type HtmlNode, tagOf, tagsIn } from './dom.ts'
import { paragraphsIn } from './drawing-text.ts'
import { displayed } from './number-format.ts'

interface Chart {
  /** Its own, and those of its axes, which often give the unit. */
  titles: string[]
  rows: Block[]
}

type Points = Map<number, string>

/** The data that a chart was drawn from: a row a category, and a column a series. */
export function chartOf(chart: HtmlNode): Chart {
  const titles = tagsIn(chart, 'title').map(
    (title) => paragraphsIn(tagsIn(title, 'rich')[0]).join(' ') || joined(pointsOf(title)),
  )
  const all = tagsIn(chart, 'ser')
  const rows = new Map<string, string[]>()
  all.forEach((series, position) => {
    const categoryAt = categoriesOf(tagsIn(series, 'cat', 'xVal')[0])
    for (const [index, value] of pointsOf(tagsIn(series, 'val', 'yVal')[0])) {
      const category = categoryAt(index)
      const row = rows.get(`${index} ${category}`) ?? [category, ...all.map(() => '')]
      rows.set(`${index} ${category}`, row.with(position + 1, value))
    }
  })
  const headings = all.some(nameOf) ? [['', ...all.map(nameOf)]] : []
  const grid = [...headings, ...rows.values()].map(gridRow)
  const tables = rows.size > 0 ? tableBlocks(grid, { headingRows: headings.length }) : []
  return { titles: titles.filter(Boolean), rows: tables }
}

function nameOf(series: HtmlNode): string {
  const name = series.childNodes.find((child) => tagOf(child) === 'tx')
  return tidy(
    tagsIn(name, 'v')
      .map((value) => value.textContent)
      .join(' '),
  )
}

/** An outer level, such as the year above its quarters, is named only at its first point. */
function categoriesOf(node: HtmlNode | undefined): (index: number) => string {
  const levels = tagsIn(node, 'lvl').map(pointsOf)
  const [inner = pointsOf(node), ...outer] = levels
  return (index) => {
    const groups = outer.map((level) => [...level].findLast(([start]) => start <= index)?.[1])
    return [...groups.toReversed(), inner.get(index)].filter(Boolean).join(' ')
  }
}

function pointsOf(node: HtmlNode | undefined): Points {
  const [numbers] = tagsIn(node, 'numCache', 'numLit')
  const shared = tagsIn(numbers, 'formatCode')[0]?.textContent || undefined
  return new Map(
    tagsIn(node, 'pt').map((point) => {
      const text = tidy(tagsIn(point, 'v')[0]?.textContent ?? '')
      const isNumber = numbers && text && Number.isFinite(Number(text))
      const pattern = attributeOf(point, 'formatcode') ?? shared
      return [Number(attributeOf(point, 'idx')), isNumber ? displayed(Number(text), pattern) : text]
    }),
  )
}

function joined(points: Points): string {
  return [...points.values()].join(' ')
}
