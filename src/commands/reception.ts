import { listRecentRuns } from '../db/tables/runs.ts'
import type { Thread } from '../db/tables/threads.ts'
import { lockChannel } from '../db/tables/watches.ts'
import type { Action, Notice } from '../evidence/notice.ts'
import { detectLanguage } from '../i18n/detect.ts'
import type { Messages } from '../i18n/en.ts'
import type { Language } from '../i18n/language.ts'
import { messages } from '../i18n/messages.ts'
import { isSmallTalk } from '../i18n/small-talk.ts'
import type { Inbox } from '../threads/inbox.ts'
import type { Destination, Input, Taking } from '../threads/taking.ts'
import { act } from './actions.ts'
import { begin } from './begin.ts'
import { checkRequest, pointerIn } from './check.ts'
import { type Control, stop } from './controls.ts'
import type { Services } from './errand.ts'
import { type Command, parseCommand } from './grammar.ts'
import { hear, isMeant, type Manner, obey } from './hearing.ts'
import { helpText } from './help.ts'
import { goesOn } from './managing/goals.ts'
import { prepare, type Ready } from './prepare.ts'

/** A message in a channel or a thread. */
export interface Message extends Input, Manner {
  channel: string
  /** The message that its thread hangs from: itself, if it is in none. */
  root: string
  isShared: boolean
  /** What was said in its thread before Riset was brought in. */
  context(): Promise<Extract<Destination, { opening: unknown }>['context']>
}

/** Where every surface brings what people do. Acknowledge the sender only when a method resolves. */
export interface Reception extends Pick<Inbox, 'find' | 'isOpeningIn' | 'isIdle'> {
  /** A slash command. Returns what its sender alone is told, and the thread if one was opened. */
  command(
    command: Command,
    input: Input & { channel: string; replyTo?: string },
  ): Promise<Notice & { thread?: Thread }>
  /** A message in one of Riset's threads, or one that is addressed to Riset. */
  message(message: Message): Promise<void>
  /** A message that someone wants checked, with its files. `author` is who asks. */
  check(message: Omit<Message, 'context' | 'addressee'>, language: Language): Promise<void>
  click(
    threadId: string,
    input: Pick<Input, 'key' | 'author'> & { isShared?: boolean },
    action: Action,
  ): Promise<Thread | undefined>
  /** Ends a thread's work without a word, since its root has been deleted. */
  abandon(threadId: string): Promise<void>
}

const MAX_STOPPED = 50
/** Stands in for an errand that people only mention among themselves, which is never prepared. */
const NOT_FOR_RISET: Ready = { type: 'refusal', text: '' }

const parse = (text: string, isInTalk = false): Command =>
  parseCommand(text, { canAnswer: true, isInTalk })

export function createReception(inbox: Inbox, services: Services): Reception {
  const { db } = services
  const { serves } = services.access

  /** Outside a thread, stop means the sender's own runs in the channel. The rest mean nothing. */
  async function outsideThread(
    control: Control,
    input: Input,
    channel: string,
    words: Messages,
  ): Promise<Notice> {
    const runs = control === stop ? await listRecentRuns(db, MAX_STOPPED, [channel]) : []
    const own = runs.filter(({ asker, finishedAt }) => asker === input.author && !finishedAt)
    for (const { id, threadId } of own) {
      await click(
        threadId,
        { key: `${input.key}:${id}`, author: input.author },
        { type: 'stop', runId: id },
      )
    }
    return { text: own.length > 0 ? words.notice.stopping(own.length) : words.notice.needsThread }
  }

  const click: Reception['click'] = async (id, { key, author, isShared }, action) => {
    const thread = await inbox.find({ id })
    if (!thread || !serves(thread.channel)) return undefined
    const given =
      action.type === 'say'
        ? {
            command: await prepare(services, parse(action.text), {
              ...thread,
              author,
              threadId: id,
            }),
          }
        : { action }
    const input = { key, author, text: '', ref: null }
    const decide = async (taking: Taking): Promise<void> => {
      await refresh(taking, isShared)
      await (given.command ? obey(taking, given.command) : act(taking, given.action))
    }
    return inbox.take({ existing: { id } }, input, decide, lockFor(given.command, thread.channel))
  }

  return {
    find: inbox.find,
    isOpeningIn: inbox.isOpeningIn,
    isIdle: inbox.isIdle,
    click,

    async command(given, { channel, replyTo, ...input }) {
      const command = await prepare(services, given, { ...input, channel, language: 'en' })
      if (command.type === 'deed') {
        return inbox.takeTogether(async (transaction, take) => {
          await lockChannel(transaction, channel)
          return (await command.deed(transaction, undefined, take)) ?? { text: '' }
        })
      }
      if (command.type === 'help') return { text: helpText(command.languages) }
      if (command.type === 'refusal') return command
      if (command.type === 'control') {
        const { control, argument, language } = command
        const words = messages[language]
        if (control.needsThread) return outsideThread(control, input, channel, words)
        return db
          .transaction()
          .execute((transaction) =>
            control.run({ db: transaction, channel, author: input.author, words }, argument),
          )
      }
      const { request } = command
      const pointer = pointerIn(request.topic)
      if (pointer) return { text: messages[pointer].check.noDraft }
      if (isSmallTalk(request.topic)) return { text: helpText([request.language]) }
      const opening = { channel, root: null, language: request.language, isMuted: false }
      const thread = await inbox.take({ opening }, input, (taking) =>
        begin(taking, request, { replyTo }),
      )
      return { text: messages[request.language].intake.accepted, thread }
    },

    async message({ channel, root, isShared, context, addressee, ...input }) {
      const manner = { addressee }
      const thread = await inbox.find({ channel, root })
      const typed = parse(goesOn(thread, input.text) ?? input.text, addressee !== 'riset')
      const asker = {
        channel,
        author: input.author,
        language: thread?.language ?? 'en',
        threadId: thread?.id,
      }
      const command =
        typed.type === 'errand' && !isMeant(thread, input.author, manner)
          ? NOT_FOR_RISET
          : await prepare(services, typed, asker)
      const isOpening = root === input.ref
      const notice =
        isOpening && command.type === 'control' && command.control.needsThread
          ? await outsideThread(command.control, input, channel, messages[command.language])
          : undefined
      // In other people's threads Riset is a guest, and speaks only when it is spoken to.
      const opening = { channel, root, language: detectLanguage(input.text), isMuted: !isOpening }
      const to: Destination = thread
        ? { existing: { channel, root } }
        : { opening, context: isOpening || !serves(channel) ? [] : await context() }
      const decide = async (taking: Taking): Promise<void> => {
        await refresh(taking, isShared)
        await (notice ? taking.say(notice) : hear(taking, command, manner))
      }
      await inbox.take(to, input, decide, lockFor(command, channel))
    },

    async check({ channel, root, isShared, ...input }, language) {
      const submission = { text: input.text, files: input.files?.map(({ url }) => url) }
      const opening = { channel, root, language, isMuted: true }
      await inbox.take({ opening }, input, async (taking) => {
        await refresh(taking, isShared)
        if (serves(channel)) await begin(taking, checkRequest(submission, language))
        else await taking.say({ text: messages[language].admin.notHere })
      })
    },

    async abandon(id) {
      const input = { key: `gone:${id}`, author: '', text: '', ref: null }
      await inbox.take({ existing: { id } }, input, async (taking) => {
        await taking.change({ isGone: true })
        await taking.stop()
      })
    },
  }
}

function lockFor(command: Ready | undefined, channel: string): Parameters<Inbox['take']>[3] {
  return command?.type === 'deed' ? (transaction) => lockChannel(transaction, channel) : undefined
}

/** A thread in which someone can still act is not gone, even if its root is. */
async function refresh(taking: Taking, isShared = false): Promise<void> {
  if (isShared) await taking.change({ isShared })
  if (taking.thread.isGone) await taking.change({ isGone: false })
}
