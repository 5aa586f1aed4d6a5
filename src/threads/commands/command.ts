import type { Db } from '../../db/schema.ts'
import type { Thread } from '../../db/tables/threads.ts'
import type { Messages } from '../../i18n/en.ts'
import type { Language } from '../../i18n/language.ts'
import { messages } from '../../i18n/messages.ts'
import type { Notice } from '../../report/notice.ts'
import type { Refusal } from '../surface.ts'
import type { Take, ThreadTransaction } from '../transaction.ts'
import type { Keywords } from './keywords.ts'

/** Something that people can type, and that code carries out. `Needs` is what it works with. */
export interface Command<Needs = unknown> {
  keywords: Keywords
  /**
   * Whether the words after its keyword are what it needs. If not, the whole is a topic. Without
   * this, the keyword stands alone, or before a colon if it has an `argument`.
   */
  takes?(rest: string, keyword: string, hasColon: boolean): boolean
  /** With `takes`: other ways to say its keyword. */
  aliases?: Partial<Record<Language, string[]>>
  /** With `takes`: what words that people also say in passing are in a thread, with no mention. */
  inTalk?(rest: string): 'command' | 'proposal' | 'talk'
  /** Whether a text with no keyword asks for it. The whole is then its argument. */
  isAskedIn?(text: string): boolean
  /** What follows its keyword. */
  argument?: string
  /** For the supervisor, which proposes only commands that have one. */
  purpose?: string
  needsThread?: boolean
  /** Whether it also works in a channel that the operator has not listed. */
  worksAnywhere?: boolean
  /** Whether it is of use on a temporary database, since it needs and leaves nothing that lasts. */
  worksTemporarily?: boolean
  /** Whether it waits for nothing: not for another service, nor for the channel's lock. */
  isInstant?: boolean
  /** With `isInstant`: whether it is obeyed in a muted thread with no mention. */
  piercesMute?(tx: ThreadTransaction): Promise<boolean>
  /**
   * No transaction may wait for Slack or GitHub, so this does the asking. It returns the answer, or
   * what is left to store.
   */
  prepare: (needs: Needs, asker: Asker, argument: string) => Promise<Commit | Notice>
}

export interface Asker {
  channel: string
  author: string
  language: Language
  /** The thread that it was said in, if Riset has that already. */
  threadId?: string
}

/** The part of a command that commits with its input, under the channel's lock unless it is instant. */
export type Commit = (context: CommitContext) => Promise<Notice | undefined>

export interface CommitContext {
  db: Db
  /** Both are undefined after a slash. */
  thread?: Thread
  tx?: ThreadTransaction
  /** Brings an input to any thread, in the same transaction. */
  take: Take
  /** In the thread's language, unless the keyword was Indonesian. */
  words: Messages
}

type Instant<Context> = Omit<Command, 'prepare'> & {
  run(context: Context, argument: string): Promise<Notice | undefined>
}

type InChannel = CommitContext & Pick<Asker, 'channel' | 'author'>

/** Makes a command that has nothing to ask first. */
export function instant({ run, ...rest }: Instant<InChannel>): Command {
  return {
    ...rest,
    isInstant: true,
    prepare:
      async (_needs, { channel, author }, argument) =>
      (context) =>
        run({ ...context, channel, author }, argument),
  }
}

/** The same, for one that acts on the thread that it is said in. */
export function inThread({
  run,
  ...rest
}: Instant<InChannel & { tx: ThreadTransaction }>): Command {
  return instant({
    worksTemporarily: true,
    ...rest,
    needsThread: true,
    run: async ({ tx, ...context }, argument) =>
      tx ? run({ ...context, tx }, argument) : { text: context.words.notice.needsThread },
  })
}

/** Slack waits three seconds for the answer to a command. */
export const LOOKUP_MS = 2500

export function cannotPostIn(language: Language, { code, missingScopes }: Refusal): string {
  const { delivery, watch } = messages[language]
  return missingScopes ? delivery.lacksScopes(missingScopes) : watch.cannotPost(code)
}
