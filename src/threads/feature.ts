import type { NoticeContent } from '../db/tables/posts.ts'
import type { Thread } from '../db/tables/threads.ts'
import type { Language } from '../i18n/language.ts'
import type { Closers } from '../lib/closers.ts'
import type { Notice } from '../report/notice.ts'
import type { Request } from '../report/request.ts'
import type { FeatureAgent } from '../research/agents/contract.ts'
import type { Kind } from '../research/kind.ts'
import type { Watched } from '../research/watched.ts'
import type { Asker, Command } from './commands/command.ts'
import type { Keywords } from './commands/keywords.ts'
import type { Ending } from './ending.ts'
import type { Delivered, Delivery } from './surface.ts'
import type { ThreadHooks, ThreadTransaction } from './transaction.ts'

/**
 * What a folder of `features/` adds to Riset. `Needs` names the dependencies that it uses, and the
 * compiler checks that Riset has them. The rest is plain data, so a text is parsed with nothing open.
 */
export interface Feature<Needs = unknown> extends ThreadHooks {
  commands?: Command<Needs>[]
  /** By the name that is stored with each run. */
  runKinds?: Record<string, RunKind<Needs>>
  /** The subagents that only its kinds of run consult. */
  agents?: FeatureAgent[]
  /** A line of the answer to `help`. */
  help?: Record<Language, string>
  /** The command that a message stands for in this thread, if it stands for one. */
  expand?(text: string, thread: Thread | undefined): string | undefined
  /** What to offer in place of a report on a topic that has no keyword. */
  propose?(request: Request): Notice | undefined
  /** The run or the answer that a text asks of this feature. There is no `tx` after a slash. */
  interpret?(text: string, tx?: ThreadTransaction): Promise<Request | Notice | undefined>
  /** Makes and posts the file that a notice names. */
  attach?: (needs: Needs, delivery: FileDelivery) => Promise<Delivered>
  /** Gives runs the events that their channel has heard. One feature may have it. */
  openWatched?: (needs: Needs) => Watched
  /** Begins its background work, in a process that stays up. */
  start?: (needs: Needs, closers: Closers) => Promise<void> | void
}

export type FileDelivery = Delivery<NonNullable<NoticeContent['file']>>

/** A kind of run, with how it begins and ends in its thread. */
export interface RunKind<Needs = unknown> extends Kind {
  /** People ask for it with this, a colon and a topic. */
  keywords?: Keywords
  /** For the supervisor: what follows the colon, and what it does. */
  proposal?: { argument: string; purpose: string }
  /** For one that takes no topic. `text` keeps its lines. */
  read?(text: string, language: Language): Request | Notice
  /** For one that cannot be asked for with no model. */
  refusalWithoutModel?(language: Language): string
  /** Completes what a person asked for, or refuses it, before the transaction. */
  prepare?: (needs: Needs, asker: Asker, request: Request) => Request | Notice
  /** Stores its own state around `start`, which makes the run. */
  begin?(tx: ThreadTransaction, request: Request, start: () => Promise<void>): Promise<void>
  /** Commits with the run's end, in place of posting its outcome. */
  onFinish?(ending: Ending): Promise<void>
}

/** The first answer that any feature gives. */
export async function firstOf<One, Answer>(
  features: readonly One[],
  ask: (feature: One) => Promise<Answer | undefined> | Answer | undefined,
): Promise<Answer | undefined> {
  for (const feature of features) {
    const answer = await ask(feature)
    if (answer !== undefined) return answer
  }
  return undefined
}
