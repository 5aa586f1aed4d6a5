import type { Checkpoint } from '../db/tables/runs.ts'
import { askerWords, type Request } from '../report/request.ts'

/** What the rest of Riset may ask of a kind of run, in place of its name. */
export interface KindTraits {
  /** Whether the thread's card shows its progress and its outcome. It starts once that is up. */
  ownsCard: boolean
  /** Whether it starts its thread afresh, so that the limits on sources asked of earlier runs end. */
  startsAfresh?: boolean
  /**
   * Where its topic comes from, if that is no request of a person's or a watch's: it is a reply in the
   * thread, a model partly wrote it, or it is an earlier run's, whoever wrote that.
   */
  topicFrom?: 'reply' | 'model' | 'earlier-run'
  /** Whether it carries on from the thread's last report or check, and sets no topic of its own. */
  isFollowUp?: boolean
  /** Whether it is about someone's draft, and so no report on the thread's topic. */
  isAboutDraft?: boolean
  /** Whether a schedule can repeat it. */
  canRecur?: boolean
  /** Whether a person who asks for it is shown the channel's reports on much the same topic. */
  offersEarlierReports?: boolean
  /** Whether Retry researches again the slices that found nothing. */
  retriesEmptySlices?: boolean
  /** The private texts among its own entries in a checkpoint, which no query in its thread may quote. */
  privateTextsIn?(checkpoint: Checkpoint): string[]
}

export type TraitsOf = (request: Pick<Request, 'kind'>) => KindTraits

/** Whether a request's topic is as people gave it. */
export function hasOwnTopic(request: Request, kindOf: TraitsOf): boolean {
  const { topicFrom } = kindOf(request)
  return !request.eventId && topicFrom !== 'model' && topicFrom !== 'earlier-run'
}

/** The words that may limit its sources, before any reply. A model's are not among them. */
export function limitingWords(request: Request, kindOf: TraitsOf): string[] {
  return askerWords({ ...request, steers: [] }).slice(kindOf(request).topicFrom === 'model' ? 1 : 0)
}
