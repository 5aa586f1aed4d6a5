import type { Messages } from '../../../i18n/en.ts'
import type { Language } from '../../../i18n/language.ts'
import { messages } from '../../../i18n/messages.ts'
import { clip, legalInXml } from '../../../lib/text.ts'
import {
  type DocumentSection,
  type Part,
  type ReportDocument,
  type Sentence,
  type Span,
  spansOf,
  textOf,
} from '../../../report/document/document.ts'
import { figuresIn } from '../../../report/figures/check.ts'
import { isWebAddress } from '../../../report/links.ts'
import type { Chart, Datum, Line, NumberedSource } from '../../../report/report.ts'
import { isClaim } from '../../../report/statement.ts'
import { citationsOf } from '../../../report/text/evidence.ts'
import { isExact } from '../../../report/text/wording.ts'
import { remarksOn } from '../chart/labels.ts'
import { needsWholeSlide } from './chart.ts'
import { cutToFit, shown } from './measure.ts'
import { BODY, type Font, INDENT, SIZE } from './slide.ts'
import { type TablePage, tablePages } from './tables.ts'

// What a deck says and in what order, before it is cut into slides.

export interface TextItem {
  type: 'text'
  style: keyof typeof FONTS
  /** As it is shown, which may be less than its sentence. */
  spans: Span[]
  sentence: Sentence
  isCut: boolean
  /** Whether it opens a paragraph or a list. */
  isFirst: boolean
  /** Whether it can stand by itself as a slide's message. */
  canBeTitle?: boolean
  /** Said once on each slide, above the items that share it. */
  lead?: Span[]
  number?: number
}

/** `remarks` go in its slide's footer. */
export type FigureItem = { remarks: string[] } & (
  | { type: 'chart'; chart: Chart; isWide: boolean }
  | ({ type: 'table' } & TablePage)
)

export type Item = TextItem | FigureItem

export interface Topic {
  name: string
  /** Whether the name is a heading of the report, and so the title of its first slide. */
  isHeading: boolean
  isSummary: boolean
  items: Item[]
}

export const FONTS = {
  bullet: { size: SIZE.body },
  plain: { size: SIZE.body },
  quote: { size: 20 },
  remark: { size: 18 },
  source: { size: 16 },
  code: { size: 12, isCode: true },
} satisfies Record<string, Font>

/** With its lead, the longest item still fits on a slide of its own. */
const ITEM_ROOM = { width: BODY.width - INDENT.dash, height: 290 }
const MAX_SITE_CHARACTERS = 50
/** So few do not fill a slide of their own. */
const FEW_SOURCES = 2
/** A claim may round the figure that a chart shows. */
const ROUNDING = 0.01

export function topicsOf(document: ReportDocument): Topic[] {
  const words = messages[document.language]
  const sections = joinedUp(document.sections, words)
  const topics = sections.map((section, at): Topic => {
    const isSummary = section.role === 'answer' || (at === 0 && !section.heading)
    const hasQuotes = section.parts.some(({ type }) => type === 'quote')
    const summary = hasQuotes ? words.exported.passages : words.exported.summary
    return {
      name: section.heading ?? (isSummary ? summary : document.title),
      isHeading: section.heading !== undefined,
      isSummary,
      items: section.parts.flatMap((_, n) => itemsOf(section, n, document.language)),
    }
  })
  const body = topics.filter(({ isSummary }, at) => !isSummary && sections[at]?.role === 'body')
  for (const topic of topics) placeCharts(topic, topic.isSummary ? body : [topic], document)
  return topics.filter(({ items }) => items.length > 0)
}

/** A caveat or two would leave a slide nearly empty, so they share one with their neighbours. */
function joinedUp(given: DocumentSection[], words: Messages): DocumentSection[] {
  const asNotes = (section: DocumentSection | undefined): Part[] =>
    (section?.parts ?? []).map((part) =>
      part.type === 'paragraph' ? { ...part, type: 'note' } : part,
    )
  const notes = given.find(({ role }) => role === 'notes')
  const host = given.find(({ role }) => role === 'gaps' || role === 'sources')
  const sources = given.find(({ role }) => role === 'sources')
  const hasFewSources = sources?.parts.every(
    (part) => part.type === 'sources' && part.items.length <= FEW_SOURCES,
  )
  const guest = notes && host !== sources && hasFewSources ? sources : undefined
  const warning = !given[0]?.heading && given[1]?.role === 'answer' ? given[0] : undefined

  return given.flatMap((section): DocumentSection | [] => {
    const { role, heading, parts } = section
    if (section === warning || section === guest) return []
    if (role === 'answer') return { ...section, parts: [...asNotes(warning), ...parts] }
    if (section === notes)
      return host ? [] : { role, heading: words.exported.notes, parts: asNotes(notes) }
    if (section !== host || !notes) return section
    if (role === 'sources')
      return { role, heading: words.slides.sourcesAndNotes, parts: [...asNotes(notes), ...parts] }
    const lead = [{ text: `${heading}:`, isBold: true }]
    const gaps = parts.map((part) => (part.type === 'list' ? { ...part, lead } : part))
    return {
      role,
      heading: guest ? words.slides.gapsAndSources : words.slides.gapsAndNotes,
      parts: [...gaps, ...asNotes(notes), ...(guest?.parts ?? [])],
    }
  })
}

function itemsOf({ role, parts }: DocumentSection, at: number, language: Language): Item[] {
  const words = messages[language]
  const [before, part, after] = [parts[at - 1], parts[at], parts[at + 1]]
  switch (part?.type) {
    case 'paragraph':
      // One side of a disagreement is no slide's message.
      return part.sentences.some(({ line }) => line)
        ? sentenceItems(part.sentences, role !== 'disagreements', language)
        : linesIn(spansOf(part.sentences)).map((spans, n) => textItem('plain', { spans }, n))
    case 'note':
      return before?.type === 'table'
        ? []
        : [textItem('remark', { spans: spansOf(part.sentences) })]
    case 'quote':
      return [textItem('quote', part.sentence)]
    case 'list':
      return part.items.map((sentence, n) => ({
        ...textItem('bullet', unlabelled(sentence), n),
        lead: part.lead,
        number: part.isNumbered ? n + 1 : undefined,
      }))
    // Workings and queries are in the notes, with the claim that they belong to.
    case 'working':
    case undefined:
      return []
    case 'code':
      return part.lines
        .flatMap((text) => text.split('\n'))
        .map((text) => ({ ...textItem('code', { spans: [{ text }] }), isFirst: false }))
    case 'table': {
      const remarks = after?.type === 'note' ? [textOf(spansOf(after.sentences))] : []
      return tablePages(part).map((page) => ({ type: 'table', ...page, remarks }))
    }
    case 'chart':
      return [
        { ...part, isWide: needsWholeSlide(part.chart), remarks: remarksOn(part.chart, words) },
      ]
    case 'sources':
      return part.items.map(({ source, spans }, n) =>
        textItem('source', { spans: sourceSpans(source, spans) }, n),
      )
  }
}

/** The link is on the site's name, since LibreOffice does not wrap one as long as a title. */
function sourceSpans({ n, location }: NumberedSource, spans: Span[]): Span[] {
  const site = isWebAddress(location) ? new URL(location).hostname : undefined
  const link = site
    ? [{ text: ' · ' }, { text: clip(site, MAX_SITE_CHARACTERS), url: location }]
    : []
  const plain = spans.map((span) => ({ ...span, url: undefined }))
  return [{ text: `[${n}] `, isBold: true }, ...plain, ...link]
}

/** A paragraph labels only the first of several views. As bullets, they all stand under the label. */
function sentenceItems(sentences: Sentence[], canBeTitle: boolean, language: Language): TextItem[] {
  const isView = (at: number): boolean => sentences[at]?.line?.kind === 'judgement'
  const isLabelled = (at: number): boolean => sentences[at]?.spans[0]?.role === 'label'
  const sharesLabel = (at: number): boolean => isView(at) && !isLabelled(at)
  let lead: Span[] | undefined
  return sentences.map(({ spans, line }, at) => {
    const opensViews = isView(at) && isLabelled(at) && sharesLabel(at + 1)
    if (!sharesLabel(at)) lead = opensViews ? spans.slice(0, 1) : undefined
    // The label is followed by a space.
    const own = opensViews ? spans.slice(2) : spans
    return {
      ...textItem('bullet', unlabelled({ spans: own, line }), at),
      lead,
      canBeTitle:
        canBeTitle &&
        !lead &&
        line !== undefined &&
        isClaim(line) &&
        !opensSeries(line, sentences[at + 1]?.line, language),
    }
  })
}

/** An exact result needs no warning, and its working is in the notes. An estimate keeps its label. */
function unlabelled(sentence: Sentence): Sentence {
  const { spans, line } = sentence
  const isPlain = line && isExact(line) && !line.isOfficial && spans[0]?.role === 'label'
  return isPlain ? { ...sentence, spans: spans.slice(2) } : sentence
}

/** One year's figure, which the next sentence follows with another year's, is not what a slide is about. */
function opensSeries(line: Line, next: Line | undefined, language: Language): boolean {
  const [own = [], following = []] = [line, next].map((one) => figuresIn(one?.text ?? '', language))
  const year = own.find(({ isYear }) => isYear)
  const years = following.filter(({ isYear }) => isYear)
  return (
    year !== undefined &&
    own.length === 2 &&
    years.length > 0 &&
    years.length < following.length &&
    years.every(({ value }) => value !== year.value)
  )
}

function linesIn(spans: Span[]): Span[][] {
  const [only, ...more] = spans
  if (!only || more.length > 0) return [spans]
  return only.text.split('\n').flatMap((text) => (text.trim() ? [[{ ...only, text }]] : []))
}

function textItem(style: TextItem['style'], sentence: Sentence, at = 0): TextItem {
  const whole =
    style === 'code'
      ? [{ text: legalInXml(textOf(sentence.spans)).replaceAll('\t', '  ') }]
      : shown(style === 'quote' ? quoted(sentence.spans) : sentence.spans, style === 'quote')
  const spans = cutToFit(whole, FONTS[style], ITEM_ROOM)
  return { type: 'text', style, spans, sentence, isCut: spans !== whole, isFirst: at === 0 }
}

function quoted(spans: Span[]): Span[] {
  return spans.map((span, at) => (at === 0 ? { ...span, text: `“${span.text.trim()}”` } : span))
}

/** Moves each of a topic's charts behind the claim in `among` that gives most of its figures. */
function placeCharts(topic: Topic, among: Topic[], { language }: ReportDocument): void {
  const pointsTold = (line: Line, { points }: Chart): number => {
    const sources = citationsOf(line).map(({ source }) => source)
    const cited = points.filter(({ citations }) =>
      citations.some((c) => sources.includes(c.source)),
    )
    if (cited.length === 0) return 0
    const texts = [line.text, ...(line.working?.inputs ?? []).map(({ figure }) => figure)]
    const figures = texts.flatMap((text) => figuresIn(text, language))
    const isTold = ({ value, unit }: Datum): boolean => {
      // In a sentence, a percentage is read as a fraction.
      const size = Math.abs(unit === '%' ? value / 100 : value)
      return figures.some(
        (one) => !one.isYear && Math.abs(Math.abs(one.value) - size) <= size * ROUNDING,
      )
    }
    return cited.filter(isTold).length
  }
  for (const item of topic.items.filter((one) => one.type === 'chart')) {
    const claims = among.flatMap(({ items }) =>
      items.flatMap((one, at) => {
        const line = one.type === 'text' && one.number === undefined && one.sentence.line
        const isFree = items[at + 1]?.type !== 'chart' || items[at + 1] === item
        return line && isFree ? { items, claim: one, told: pointsTold(line, item.chart) } : []
      }),
    )
    const [best] = claims.filter(({ told }) => told > 0).sort((a, b) => b.told - a.told)
    if (!best) continue
    topic.items.splice(topic.items.indexOf(item), 1)
    best.items.splice(best.items.indexOf(best.claim) + 1, 0, item)
  }
}
