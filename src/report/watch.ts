/** Something that events come from, such as a repository, as its provider describes it. */
export interface TargetDetails {
  /** Its provider's lasting id for it, which a rename does not change. */
  id: string
  name: string
  url?: string
  /** Set for a feed or a page: where it is fetched. It may hold a secret, so it is never shown. */
  address?: string
  isPrivate: boolean
  defaultBranch?: string
}

/** What a watch asks for. Any other field is its provider's own, and is stored with it as JSON. */
export interface WatchOptions {
  instruction?: string
  /** The one subject that a thread follows. */
  only?: { number: number }
}
