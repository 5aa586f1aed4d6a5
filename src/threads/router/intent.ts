import { copyAttachments } from '../../db/tables/attachments.ts'
import { copyMessages } from '../../db/tables/messages.ts'
import { findPause } from '../../db/tables/pauses.ts'
import { TERMINAL_CHANNEL, type Thread } from '../../db/tables/threads.ts'
import { isForRiset, listRecentThreadsOf, listWaitingTurns } from '../../db/tables/turns.ts'
import { givenWith } from '../../documents/message.ts'
import { messages } from '../../i18n/messages.ts'
import { isSmallTalk } from '../../i18n/small-talk.ts'
import { type Notice, proposalOf } from '../../report/notice.ts'
import type { Request } from '../../report/request.ts'
import { stop } from '../commands/built-in.ts'
import type { Commit } from '../commands/command.ts'
import { earlierWork } from '../commands/earlier.ts'
import type { Parsed } from '../commands/grammar.ts'
import { hasWords } from '../commands/keywords.ts'
import { firstOf } from '../feature.ts'
import type { Registry } from '../registry.ts'
import type { Start, ThreadTransaction } from '../transaction.ts'

/** A text with nothing left to ask of the outside, so that a transaction can carry it out. */
export type Ready =
  | Extract<Parsed, { type: 'report' }>
  | (Extract<Parsed, { type: 'command' }> & { commit: Commit })
  | { type: 'answer'; notice: Notice }

/** How a message was said. */
export interface Manner {
  addressee: 'riset' | 'someone else' | 'nobody'
  /** In a direct message, people carry on a conversation outside its thread. */
  isDirect?: boolean
}

const MAX_PLEA_WORDS = 6
/** After this long, a direct message is a new topic whatever it says. */
const CONVERSATION_HOURS = 24

/** Whether a message is meant for Riset, as opposed to being said around it. */
export function isMeant(
  thread: Thread | undefined,
  author: string,
  { addressee }: Manner,
): boolean {
  if (addressee !== 'nobody') return addressee === 'riset'
  return thread !== undefined && (!thread.isMuted || thread.pendingQuestion?.asker === author)
}

/** Decides what a message in a thread is: context, a command, a request or a reply. */
export async function hear(
  registry: Registry,
  tx: ThreadTransaction,
  ready: Ready,
  manner: Manner,
): Promise<void> {
  const { thread, turn } = tx
  const pierces = ready.type === 'command' && (await ready.command.piercesMute?.(tx))
  if (!isMeant(thread, turn.author, manner) && !pierces) return tx.keep()
  const isOpening = turn.ref === thread.root
  const given = namesOfGiven(tx)
  const isNewTopic = ready.type === 'report' ? ready.isExplicit : hasWords(turn.text)
  const mayContinue = isOpening && manner.isDirect && !isNewTopic ? await carryOver(tx) : undefined
  if (!hasWords(turn.text) && given) return takeGiven(tx, given)
  if (!hasWords(turn.text) && manner.addressee !== 'riset') return tx.keep()

  const meant = await firstOf(registry.features, (one) => one.interpret?.(turn.text, tx))
  if (meant) return 'text' in meant ? tx.say(meant) : begin(registry, tx, meant)
  const isGreeting = isOpening && isSmallTalk(turn.text)
  if (isGreeting && given) return takeGiven(tx, given)
  if (isGreeting && ready.type === 'report')
    return tx.say({ text: registry.grammar.help([thread.language]) })
  if (ready.type === 'report' && mayContinue)
    return begin(registry, tx, { ...ready.request, mayContinue })
  if (ready.type !== 'report' || ready.isExplicit || isOpening) return obey(registry, tx, ready)
  const { topic } = ready.request
  // During a run the supervisor is waiting on its workers, and would propose this too late.
  if (mentionsStop(topic) && (await tx.isRunning()))
    await tx.say(proposalOf('stop', thread.language))
  if (!isSmallTalk(topic)) await tellOfPause(tx)
  return tx.relay('message', topic)
}

/**
 * Gives a new direct message what its author has just sent with no question, since Riset asked for one.
 * Returns the thread that it may be a follow-up of.
 */
async function carryOver({ db, thread, turn }: ThreadTransaction): Promise<string | undefined> {
  const recent = await listRecentThreadsOf(db, turn, thread.channel, CONVERSATION_HOURS)
  const [last] = recent
  if (last && !last.hasRuns) {
    await copyAttachments(db, last.id, thread.id)
    await copyMessages(db, last.id, thread.id)
  }
  return recent.find(({ hasRuns }) => hasRuns)?.id
}

/** Once for all that waits in a thread. The operator's own terminal goes on during a pause. */
async function tellOfPause(tx: ThreadTransaction): Promise<void> {
  const { db, thread } = tx
  if (thread.channel === TERMINAL_CHANNEL || !(await findPause(db))) return
  if ((await listWaitingTurns(db, thread.id)).some(isForRiset)) return
  await tx.say({ text: messages[thread.language].admin.waits })
}

/** Its files, and the message itself if a table was pasted into it or another is forwarded with it. */
function namesOfGiven({ thread, files, posted }: ThreadTransaction): string {
  const hasMore = posted !== undefined && givenWith(posted.content).length > 0
  const own = hasMore ? [messages[thread.language].intake.thisMessage] : []
  return [...own, ...files.map(({ name }) => name)].join(', ')
}

/** What comes with no words answers Riset's question, if it has one. Else it waits for a question. */
async function takeGiven(tx: ThreadTransaction, names: string): Promise<void> {
  const { thread } = tx
  if (thread.pendingQuestion) return tx.relay('message', names)
  await tx.keep()
  return tx.say({ text: messages[thread.language].intake.gotFiles(names) })
}

function mentionsStop(text: string): boolean {
  const words = text.toLowerCase().match(/\p{L}+/gu) ?? []
  const keywords = Object.values(stop.keywords)
  return words.length <= MAX_PLEA_WORDS && words.some((word) => keywords.includes(word))
}

/** Carries out a command in a thread, whether it was typed or clicked. */
export async function obey(registry: Registry, tx: ThreadTransaction, ready: Ready): Promise<void> {
  if (ready.type === 'report') return begin(registry, tx, ready.request)
  const { db, thread, elsewhere: take } = tx
  // Indonesians say "stop" too, so an English keyword says nothing of the language.
  const words =
    messages[ready.type === 'command' && ready.language === 'id' ? 'id' : thread.language]
  const notice =
    ready.type === 'answer' ? ready.notice : await ready.commit({ db, thread, tx, take, words })
  if (!notice) return undefined
  if (!notice.isSecret) return tx.say(notice)
  await tx.say({ ...notice, to: tx.turn.author })
  return tx.say({ text: messages[thread.language].notice.sentDirectly })
}

/** Starts the run that a person asked for. */
export function begin(
  { kindOf }: Registry,
  tx: ThreadTransaction,
  request: Request,
  opening?: Start,
): Promise<void> {
  const kind = kindOf(request)
  const start = async (): Promise<void> => {
    await tx.start(request, opening)
    const earlier =
      kind.offersEarlierReports && (await earlierWork(tx.db, tx.thread, request, kindOf))
    if (earlier) await tx.say(earlier)
  }
  return kind.begin ? kind.begin(tx, request, start) : start()
}
