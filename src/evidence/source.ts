/** A document that Riset read. */
export interface Source {
  /** An http(s) URL, or a path within the library. */
  location: string
  title: string
  /** Who published it: the document's own word, or the site's name. */
  publisher?: string
  /** When it was published or last changed: `2024`, `2024-06` or `2024-06-17`. */
  date?: string
}

/** A verbatim stretch of a source. */
export interface Excerpt {
  source: Source
  text: string
  /** Counted from 1, in formats that have pages. */
  page?: number
}

/** An excerpt stored for a thread. Models cite it by `id`, which means nothing elsewhere. */
export interface Passage extends Excerpt {
  id: string
}

/** Excerpts that code picked out, under a label that says what they are. */
export interface Exhibit {
  label: string
  excerpts: Excerpt[]
}

export type Outage = 'rate-limited' | 'quota-spent' | 'bad-key' | 'down'

/** Somewhere that a search looked, or tried to. */
export interface Place {
  /** `library`, or a search back end's display name, such as `Wikipedia`. */
  name: string
  outage?: Outage
}

export type Unreadable = 'unsupported' | 'too-large' | 'no-text' | 'locked' | 'damaged' | 'encoding'

/** A library file that could not be searched. */
export interface SkippedFile {
  location: string
  cause: Unreadable
}
