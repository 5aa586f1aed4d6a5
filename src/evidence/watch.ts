/** Something that events come from, such as a repository, as its provider describes it. */
export interface OriginDetails {
  /** Its provider's lasting id for it, which a rename does not change. */
  id: string
  name: string
  url?: string
  isPrivate: boolean
  defaultBranch?: string
}

export const TOPICS = ['ci', 'issues', 'pulls', 'releases', 'security'] as const

export type Topic = (typeof TOPICS)[number]
