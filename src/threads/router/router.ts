import type { Db } from '../../db/schema.ts'
import type { MessageAddress } from '../../db/tables/messages.ts'
import { listRecentRuns } from '../../db/tables/runs.ts'
import type { Thread } from '../../db/tables/threads.ts'
import { lockChannel } from '../../db/tables/watches.ts'
import { detectLanguage } from '../../i18n/detect.ts'
import type { Language } from '../../i18n/language.ts'
import { messages } from '../../i18n/messages.ts'
import { isSmallTalk } from '../../i18n/small-talk.ts'
import { obstacleText } from '../../report/channel-history.ts'
import type { Action, Notice } from '../../report/notice.ts'
import type { Request } from '../../report/request.ts'
import { stop } from '../commands/built-in.ts'
import type { Asker } from '../commands/command.ts'
import type { Parsed } from '../commands/grammar.ts'
import { firstOf } from '../feature.ts'
import type { Inbox } from '../inbox.ts'
import { claimOriginal, type Edited, revise } from '../messages.ts'
import type { Registry } from '../registry.ts'
import type { Context, Destination, Input, ThreadTransaction } from '../transaction.ts'
import { act } from './actions.ts'
import { begin, hear, isMeant, type Manner, obey, type Ready } from './intent.ts'

type Clicker = Pick<Input, 'key' | 'author'>

type Slash = Input & { channel: string; replyTo?: string }

/** What its sender alone is told, and the thread if one was opened. */
type Acknowledgement = Notice & { thread?: Thread }

/** A message in a channel or a thread. */
export interface Message extends Input, Manner {
  /** Its thread, if the surface has found that already. */
  known?: Thread
  channel: string
  /** The message that its thread hangs from: itself, if it is in none. */
  root: string
  /** Set if an edit addressed it to Riset: the key of the message as it was first sent. */
  editOf?: string
  context(): Promise<Context>
}

/** Where every surface brings what people do. Acknowledge the sender only when a method resolves. */
export interface Router extends Pick<Inbox, 'find' | 'isOpeningIn' | 'isIdle'> {
  /** What is typed after the slash. With `request`, the caller has read the text already. */
  command(slash: Slash, request?: Request): Promise<Acknowledgement>
  /** A message in one of Riset's threads, or one that is addressed to Riset. */
  message(message: Message): Promise<void>
  /** Keeps what an app posted in a thread, as context and as a source. */
  overhear(thread: Thread, input: Input): Promise<void>
  /** A message was edited, or, with no `read`, deleted. */
  revise(address: MessageAddress, read?: () => Promise<Edited>): Promise<void>
  /** Starts a run under someone's message. `author` is who asks. */
  request(message: Omit<Message, 'context' | 'addressee'>, request: Request): Promise<void>
  click(threadId: string, clicker: Clicker, action: Action): Promise<Thread | undefined>
  /** Ends a thread's work without a word, since its root has been deleted. */
  abandon(threadId: string): Promise<void>
}

/** What the router itself uses of the dependencies that it hands to commands. */
interface Parts {
  db: Db
  inbox: Inbox
  /** Whether the operator lets Riset work in a channel. */
  access: { serves(channel: string): boolean }
  hasModel: boolean
  /** Another process has the stored data, and what this one stores ends with it. */
  isTemporary: boolean
}

const MAX_STOPPED = 50

export function createRouter<Needs extends Parts>(registry: Registry<Needs>, needs: Needs): Router {
  const { features, grammar, kindOf } = registry
  const { inbox, access } = needs

  async function receiveCommand(slash: Slash, request?: Request): Promise<Acknowledgement> {
    const { channel, author, text } = slash
    const parsed: Parsed<Needs> = request
      ? { type: 'report', request, isExplicit: true }
      : grammar.parse(text, { canAnswer: true })
    const ready = await prepare(parsed, { channel, author, language: 'en' })
    if (ready.type === 'answer') return ready.notice
    if (ready.type === 'report') return open(ready.request, slash)
    if (ready.command.needsThread) return outsideThread(ready, slash)
    return inbox.takeTogether(async (db, take) => {
      await lockFor(ready, channel)?.(db)
      return (await ready.commit({ db, take, words: messages[ready.language] })) ?? { text: '' }
    })
  }

  async function open(
    asked: Request,
    { channel, replyTo, ...input }: Slash,
  ): Promise<Acknowledgement> {
    const request = (await firstOf(features, (one) => one.interpret?.(asked.topic))) ?? asked
    if ('text' in request) return request
    const { topic, language } = request
    if (isSmallTalk(topic)) return { text: grammar.help([language]) }
    const opening = { channel, root: null, language, isMuted: false }
    const thread = await inbox.take({ opening }, input, (tx) =>
      begin(registry, tx, request, { replyTo }),
    )
    return { text: messages[language].intake.accepted, thread }
  }

  async function receiveMessage(message: Message): Promise<void> {
    const { channel, root, context, addressee, isDirect, editOf, known, ...input } = message
    const thread = known ?? (await inbox.find({ channel, root }))
    const ready = await prepareMessage(message, thread)
    const isOpening = root === input.ref
    const isMisplaced = isOpening && ready?.type === 'command' && ready.command.needsThread
    const notice = isMisplaced && (await outsideThread(ready, message))
    // In other people's threads Riset is a guest, and speaks only when it is spoken to.
    const opening = { channel, root, language: detectLanguage(input.text), isMuted: !isOpening }
    const hasContext = !thread && !isOpening && access.serves(channel)
    const before = hasContext ? await context() : undefined
    const to: Destination = thread ? { existing: { channel, root } } : { opening, context: before }
    const decide = async (tx: ThreadTransaction): Promise<void> => {
      if (editOf && !(await claimOriginal(tx.db, tx.thread.id, editOf))) return undefined
      await refresh(tx)
      if (notice) return tx.say(notice)
      if (before?.obstacle && ready?.type === 'report') {
        const words = messages[tx.thread.language]
        await tx.say({ text: words.notice.threadNotRead(obstacleText(before.obstacle, words)) })
      }
      return ready ? hear(registry, tx, ready, { addressee, isDirect }) : tx.keep()
    }
    await inbox.take(to, input, decide, lockFor(ready, channel))
  }

  /** Undefined for a command that people only mention among themselves: nothing is asked for that. */
  async function prepareMessage(
    message: Message,
    thread: Thread | undefined,
  ): Promise<Ready | undefined> {
    const { channel, author, text, addressee } = message
    const meant = (await firstOf(features, (one) => one.expand?.(text, thread))) ?? text
    const parsed = grammar.parse(meant, { canAnswer: true, isInTalk: addressee !== 'riset' })
    const mayAsk = parsed.type === 'command' && !parsed.command.isInstant
    if (mayAsk && !isMeant(thread, author, message)) return undefined
    const language = thread?.language ?? 'en'
    return prepare(parsed, { channel, author, language, threadId: thread?.id })
  }

  async function receiveClick(
    id: string,
    { key, author }: Clicker,
    action: Action,
  ): Promise<Thread | undefined> {
    const thread = await inbox.find({ id })
    if (!thread || !access.serves(thread.channel)) return undefined
    const { channel, language } = thread
    const asker = { channel, language, author, threadId: id }
    const given =
      action.type === 'say'
        ? { ready: await prepare(grammar.parse(action.text, { canAnswer: true }), asker) }
        : { action }
    const decide = async (tx: ThreadTransaction): Promise<void> => {
      await refresh(tx)
      await (given.ready ? obey(registry, tx, given.ready) : act(registry, tx, given.action))
    }
    const input = { key, author, text: '', ref: null }
    return inbox.take({ existing: { id } }, input, decide, lockFor(given.ready, channel))
  }

  /** Outside a thread, stop presses the button of each of the sender's runs. The rest mean nothing. */
  async function outsideThread(
    { command, language }: Extract<Ready, { type: 'command' }>,
    { key, author, channel }: Clicker & { channel: string },
  ): Promise<Notice> {
    const { notice } = messages[language]
    const runs = command === stop ? await listRecentRuns(needs.db, MAX_STOPPED, [channel]) : []
    const own = runs.filter(({ asker, finishedAt }) => asker === author && !finishedAt)
    for (const { id, threadId } of own) {
      await receiveClick(threadId, { key: `${key}:${id}`, author }, { type: 'stop', runId: id })
    }
    return { text: own.length > 0 ? notice.stopping(own.length) : notice.needsThread }
  }

  /** Asks whatever must be asked of the outside, so that a transaction can carry the rest out. */
  async function prepare(parsed: Parsed<Needs>, given: Asker): Promise<Ready> {
    const language: Language = isIndonesian(parsed) ? 'id' : given.language
    const asker = { ...given, language }
    const { admin } = messages[language]
    const worksAnywhere = parsed.type === 'command' && parsed.command.worksAnywhere
    if (!access.serves(asker.channel) && !worksAnywhere) return answer({ text: admin.notHere })
    switch (parsed.type) {
      case 'help':
        return answer({ text: grammar.help(parsed.languages) })
      case 'refusal':
        return answer({ text: parsed.text })
      case 'report':
        return prepareRequest(parsed, asker)
      case 'command': {
        const { command, argument } = parsed
        if (needs.isTemporary && !command.worksTemporarily) return answer({ text: admin.notKept })
        const commit = await command.prepare(needs, asker, argument)
        return typeof commit === 'function' ? { ...parsed, commit } : answer(commit)
      }
    }
  }

  async function prepareRequest(
    asked: Extract<Ready, { type: 'report' }>,
    asker: Asker,
  ): Promise<Ready> {
    const kind = kindOf(asked.request)
    const request = kind.prepare?.(needs, asker, asked.request) ?? asked.request
    if ('text' in request) return answer(request)
    const refusal = !needs.hasModel && kind.refusalWithoutModel?.(request.language)
    if (refusal) return answer({ text: refusal })
    const proposal = !asked.isExplicit && (await firstOf(features, (one) => one.propose?.(request)))
    return proposal ? answer(proposal) : { ...asked, request }
  }

  return {
    find: inbox.find,
    isOpeningIn: inbox.isOpeningIn,
    isIdle: inbox.isIdle,
    command: receiveCommand,
    message: receiveMessage,
    click: receiveClick,
    revise: (address, read) => revise(needs.db, address, read),

    async overhear({ id, channel }, input) {
      if (!access.serves(channel)) return
      await inbox.take({ existing: { id } }, input, (tx) => tx.keep('event'))
    },

    async request({ channel, root, ...input }, request) {
      const { language } = request
      const opening = { channel, root, language, isMuted: true }
      await inbox.take({ opening }, input, async (tx) => {
        await refresh(tx)
        await (access.serves(channel)
          ? begin(registry, tx, request)
          : tx.say({ text: messages[language].admin.notHere }))
      })
    },

    async abandon(id) {
      const input = { key: `gone:${id}`, author: '', text: '', ref: null }
      await inbox.take({ existing: { id } }, input, async (tx) => {
        await tx.change({ isGone: true })
        await tx.stop()
      })
    },
  }
}

function answer(notice: Notice): Ready {
  return { type: 'answer', notice }
}

/** English says nothing of the asker's language, since Indonesians say "watch" too. */
function isIndonesian(parsed: Parsed): boolean {
  if (parsed.type === 'report') return parsed.request.language === 'id'
  if (parsed.type === 'help') return !parsed.languages.includes('en')
  return parsed.type === 'command' && parsed.language === 'id'
}

/** The channel's lock is taken before the thread's. */
function lockFor(ready: Ready | undefined, channel: string): Parameters<Inbox['take']>[3] {
  const isLocked = ready?.type === 'command' && !ready.command.isInstant
  return isLocked ? (transaction) => lockChannel(transaction, channel) : undefined
}

/** A thread in which someone can still act is not gone, even if its root is. */
async function refresh(tx: ThreadTransaction): Promise<void> {
  if (tx.thread.isGone) await tx.change({ isGone: false })
}
