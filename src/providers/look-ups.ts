import type { WatchTarget } from '../db/tables/watch-targets.ts'
import type { Watch } from '../db/tables/watches.ts'
import type { Document } from '../documents/document.ts'
import type { Language } from '../i18n/language.ts'
import type { Envelope } from '../report/event.ts'
import type { Excerpt } from '../report/source.ts'
import type { TargetDetails } from '../report/watch.ts'
import type { Item, RepositorySearch } from '../research/look-ups.ts'

/**
 * What agents may ask of a watch target that is a repository. Nothing that it returns may be from
 * another. Its reads throw `Unavailable` or `UnreadableError`.
 */
export interface LookUps<Event extends Envelope = Envelope> {
  /** As people know it. */
  service: string
  /** The repository that has the watch target's name now, which may be another, or newly private. */
  current(watchTarget: TargetDetails, signal: AbortSignal): Promise<TargetDetails>
  /** What matters most comes first. */
  fetch(item: Item, context: LookUpContext<Event>): Promise<Document>
  search(search: RepositorySearch, context: LookUpContext<Event>): Promise<Excerpt[]>
  /** How to read a link, if it is to an item of the watch target. Nothing is sent until that is called. */
  readerOf(url: string, context: LookUpContext<Event>): (() => Promise<Document>) | undefined
}

export interface LookUpContext<Event extends Envelope = Envelope> {
  watch: Watch
  watchTarget: WatchTarget
  /** The event of the thread's card, if it is this watch target's. */
  event: Event | undefined
  language: Language
  signal: AbortSignal
}
