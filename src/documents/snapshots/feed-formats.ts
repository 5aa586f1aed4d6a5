import type { parseFeed } from 'feedsmith'

type Parsed = ReturnType<typeof parseFeed<string>>
type FeedOf<Format> = Extract<Parsed, { format: Format }>['feed']

export interface Text {
  value?: string
  /** Undefined where the format does not say. */
  isHtml?: boolean
}

/** An item as its feed has it, under the same names for every format. */
export interface Entry {
  id?: string
  link?: string
  date?: string
  title: Text
  text: Text
  /** Media RSS's description, where video and podcast feeds put their words. */
  media?: Text
}

interface Media {
  description?: { value?: string }
  groups?: Media[]
  contents?: Media[]
}

interface Entries {
  title: Text
  /** Where its relative links start, if not at its own address. */
  base?: string
  entries: Entry[]
}

export function entriesOf(parsed: Parsed): Entries {
  switch (parsed.format) {
    case 'rss':
      return fromRss(parsed.feed)
    case 'rdf':
      return fromRdf(parsed.feed)
    case 'atom':
      return fromAtom(parsed.feed)
    case 'json':
      return fromJson(parsed.feed)
  }
}

function fromRss({ title, items = [] }: FeedOf<'rss'>): Entries {
  const entries = items.map((item) => ({
    id: item.guid?.value,
    link: item.link ?? item.enclosures?.[0]?.url,
    date: item.pubDate ?? item.dc?.dates?.[0],
    title: { value: item.title },
    text: { value: item.content?.encoded ?? item.description },
    media: descriptionOf(item.media),
  }))
  return { title: { value: title }, entries }
}

function fromRdf({ title, items = [] }: FeedOf<'rdf'>): Entries {
  const entries = items.map((item) => ({
    id: item.rdf?.about,
    link: item.link,
    date: item.dc?.dates?.[0],
    title: { value: item.title },
    text: { value: item.content?.encoded ?? item.description },
    media: descriptionOf(item.media),
  }))
  return { title: { value: title }, entries }
}

function fromAtom(feed: FeedOf<'atom'>): Entries {
  const textOf = (text?: { value?: string; type?: string }): Text => ({
    value: text?.value,
    isHtml: text?.type === undefined ? undefined : text.type.includes('html'),
  })
  const entries = (feed.entries ?? []).map((entry) => ({
    id: entry.id,
    link: entry.links?.find(({ rel = 'alternate' }) => rel === 'alternate')?.href,
    date: entry.published ?? entry.updated,
    title: textOf(entry.title),
    text: textOf(entry.content?.value ? entry.content : entry.summary),
    media: descriptionOf(entry.media),
  }))
  return { title: textOf(feed.title), base: feed.xml?.base, entries }
}

function fromJson({ title, items = [] }: FeedOf<'json'>): Entries {
  const entries = items.map((item) => ({
    id: item.id,
    link: item.url,
    date: item.date_published,
    title: { value: item.title, isHtml: false },
    text: {
      value: item.content_html ?? item.content_text ?? item.summary,
      isHtml: item.content_html !== undefined,
    },
  }))
  return { title: { value: title, isHtml: false }, entries }
}

function descriptionOf({ description, groups = [], contents = [] }: Media = {}): Text | undefined {
  if (description?.value) return { value: description.value }
  return [...groups, ...contents].map(descriptionOf).find(Boolean)
}
