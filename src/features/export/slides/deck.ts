import type { Messages } from '../../../i18n/en.ts'
import { messages } from '../../../i18n/messages.ts'
import type { ReportDocument, Sentence, Span } from '../../../report/document/document.ts'
import type { Chart } from '../../../report/report.ts'
import { chartTitleOf, qualified } from '../chart/labels.ts'
import { periodLabel } from '../chart/periods.ts'
import { footerOf, marksOf, notesOf } from './evidence.ts'
import { fitted, heightOf, shown } from './measure.ts'
import { type Item, type Topic, topicsOf } from './outline.ts'
import { ABOVE_TABLE, MESSAGE_SIZES, type Page, pagesOf } from './paging.ts'
import { BESIDE_TEXT, BODY, LAYOUTS, SIZE, type Slide } from './slide.ts'

const COVER_SIZES = [SIZE.cover, 34, 28, 24]
const TITLE_SIZES = [...MESSAGE_SIZES, 20, 18]

export function deckOf(document: ReportDocument): Slide[] {
  return [coverOf(document), ...topicsOf(document).flatMap((topic) => slidesOf(topic, document))]
}

function coverOf({ title, dateline }: ReportDocument): Slide {
  const { cover } = LAYOUTS
  const whole = shown([{ text: title }])
  const set = fitted(whole, COVER_SIZES, cover.title, true)
  return {
    layout: 'cover',
    text: { title: [set], body: [fitted([{ text: dateline }], [SIZE.dateline], cover.body)] },
    notes: set.spans === whole ? [] : [title],
  }
}

function slidesOf(topic: Topic, document: ReportDocument): Slide[] {
  const words = messages[document.language]
  const pages = pagesOf(topic)
  const chartAlone = (page: Page): Chart | undefined =>
    page.figure?.type === 'chart' &&
    page.items.length === 1 &&
    !(topic.isHeading && page === pages[0])
      ? page.figure.chart
      : undefined
  // "(1/2)" and "(2/2)" would be wrong around a slide that has a title of its own.
  const isCounted = pages.length > 1 && pages.every((page) => !page.message && !chartAlone(page))
  const nameAt = (at: number): string => {
    if (isCounted) return `${topic.name} (${at + 1}/${pages.length})`
    return at === 0 ? topic.name : words.slides.continued(topic.name)
  }

  return pages.map((page, at): Slide => {
    const { items, layout, message, body, figure } = page
    const chart = chartAlone(page)
    const own = message ? withoutFullStop(message) : chart && [{ text: chartTitleOf(chart, words) }]
    const whole = shown(own ?? [{ text: nameAt(at) }])
    const title = fitted(whole, TITLE_SIZES, LAYOUTS.text.title, true)
    const name = shown([{ text: topic.name }])
    const sentences = [
      ...(own || title.spans === whole ? [] : [{ spans: name }]),
      ...items.filter((item) => item !== figure).flatMap((item) => sentencesOf(item, words)),
      ...(figure ? sentencesOf(figure, words) : []),
    ]
    const isCut = title.spans !== whole || items.some((item) => item.type !== 'chart' && item.isCut)
    const remarks = figure?.remarks ?? []
    const footnotes = [...remarks, ...(isCut ? [words.slides.shortened] : [])]
    return {
      layout,
      text: {
        title: [title],
        section: own && [fitted(name, [SIZE.section], LAYOUTS.text.section)],
        body,
        sources: footerOf(sentences, footnotes, document, words),
      },
      figure: placed(page, !chart),
      notes: [...remarks, ...notesOf(sentences, document, words)],
    }
  })
}

function placed({ figure, body }: Page, hasTitle: boolean): Slide['figure'] {
  if (figure?.type === 'chart')
    return {
      type: 'chart',
      chart: figure.chart,
      hasTitle,
      box: body.length > 0 ? BESIDE_TEXT : BODY,
    }
  const y = BODY.y + (body.length > 0 ? heightOf(body, BODY.width) + ABOVE_TABLE : 0)
  return figure && { ...figure.table, box: { ...BODY, y, height: figure.height } }
}

/** What its slide's notes must tell. */
function sentencesOf(item: Item, words: Messages): Sentence[] {
  if (item.type === 'table') return item.sentences
  if (item.type === 'chart') return figuresOf(item.chart, words)
  const { sentence, style, isCut } = item
  if (style !== 'source') return sentence.line || isCut ? [sentence] : []
  return [{ spans: sentence.spans.map(({ text, url }) => ({ text: url ?? text })) }]
}

function figuresOf({ points }: Chart, words: Messages): Sentence[] {
  return points.map(({ measure, subject, period, value, bound, unit, citations }) => {
    const figure = value.toLocaleString(words.locale, { maximumSignificantDigits: 15 })
    const what = [measure, subject, periodLabel(period, words)].filter(Boolean).join(', ')
    const text = `${what}: ${qualified(figure, bound)}${unit && ` (${unit})`}`
    const spans = [{ text: `${text} ${marksOf(citations, words)}` }]
    return { spans, line: { kind: 'fact', text, citations } }
  })
}

function withoutFullStop(spans: Span[]): Span[] {
  const last = spans.findLastIndex(({ role, text }) => !role && /\p{L}/u.test(text))
  return spans.map((span, at) =>
    at === last ? { ...span, text: span.text.replace(/(?<!\.)\.$/, '') } : span,
  )
}
