import { messages } from '../../src/i18n/messages.ts'
import { alertmanager } from '../../test/support/alert-bodies.ts'
import type { FakeRepository } from '../../test/support/fake-repository.ts'
import type { Random } from './random.ts'
import { type Request, type Sender, slashCommand } from './sending.ts'
import type { Stage } from './stage.ts'
import {
  type Channel,
  cardsWith,
  type Expected,
  repliesUnder,
  repliesWith,
  shows,
} from './traces.ts'

type Kind = 'command' | 'reply' | 'note' | 'pull' | 'issue' | 'alert'

export interface Inputs {
  /** One for each input, in order. */
  steps: (() => Promise<void>)[]
  expected: Expected[]
  channels: Channel[]
  /** Those that no try got acknowledged. */
  refused: Kind[]
}

const MIX: Record<Kind, number> = { command: 5, reply: 4, note: 5, pull: 3, issue: 1, alert: 2 }
const TOPIC = 'cepat: adopsi kendaraan listrik di Indonesia'
const BUG =
  'I opened an invoice and clicked Export in Firefox. I expected a PDF, but the page went blank and nothing was downloaded.'
const INPUTS_PER_CHANNEL = 8
/** More would be merged into a summary card, where one event cannot be told from another. */
const EVENTS_PER_WATCH = 3

/** Each input has a mark of its own, by which its answer is found in Slack. */
export async function planInputs(
  stage: Stage,
  sender: Sender,
  random: Random,
  size: number,
): Promise<Inputs> {
  const { slack, door, github } = stage
  const round = Object.entries(MIX).flatMap(([kind, n]) => Array<Kind>(n).fill(kind as Kind))
  const kinds = random.shuffled(
    Array.from({ length: size }, (_, n) => round[(n * 7) % round.length] ?? 'note'),
  )
  const channels: Channel[] = Array.from({ length: Math.ceil(size / INPUTS_PER_CHANNEL) }, () =>
    slack.addChannel(),
  )
  const watches = await addWatches(
    stage,
    kinds.filter((kind) => kind === 'pull' || kind === 'issue').length,
  )
  const hooks = await addHooks(stage, kinds.filter((kind) => kind === 'alert').length)
  const watched = new Set([...watches, ...hooks].map(({ channel }) => channel))
  const expected: Expected[] = []
  const refused: Kind[] = []
  /** Each gets one reply: several that wait together would share an answer. */
  const threads: { channel: Channel; asker: string }[] = []
  let marks = 0

  function newMark(): string {
    marks += 1
    return `U${String(marks).padStart(6, '0')}`
  }

  async function sendUntilTaken(
    request: Request,
    ...traces: Omit<Expected, 'isAcknowledged'>[]
  ): Promise<boolean> {
    const isAcknowledged = await sender.insist(() => sender.once(request))
    expected.push(...traces.map((trace) => ({ ...trace, isAcknowledged })))
    return isAcknowledged
  }

  function message(channel: Channel, fields: object): Request {
    const event = { type: 'message', channel: channel.id, ts: slack.nextTs(), ...fields }
    const payload = { type: 'event_callback', team_id: 'T1', event }
    return async (port) => (await door.send(port, 'events_api', payload)).status === 200
  }

  /** Slack never sends a command again. The person types a new one, and both may be answered. */
  function command(channel: Channel): Promise<boolean> {
    return sender.insist(async () => {
      const asker = newMark()
      const payload = slashCommand(channel.id, asker, TOPIC)
      const isAcknowledged = await sender.once(
        async (port) =>
          (await door.send(port, 'slash_commands', payload)).text === messages.id.intake.accepted,
      )
      expected.push(
        { name: `the card for ${asker}`, isAcknowledged, find: () => cardsWith(channel, asker) },
        {
          name: `the report for ${asker}`,
          isAcknowledged,
          find: () => repliesWith(channel, asker),
        },
      )
      if (isAcknowledged) threads.push({ channel, asker })
      return isAcknowledged
    })
  }

  /** In the newest thread, so that some steer a run. Those are quoted in its report. */
  function reply(elsewhere: Channel): Promise<boolean> {
    const index = threads.findLastIndex(
      ({ channel, asker }) => cardsWith(channel, asker).length > 0,
    )
    const [thread] = index < 0 ? [] : threads.splice(index, 1)
    if (!thread) return command(elsewhere)
    const { channel, asker } = thread
    const user = newMark()
    const place = { thread_ts: cardsWith(channel, asker)[0]?.ts, parent_user_id: 'UBOT' }
    const request = message(channel, {
      user,
      text: `berapa penjualannya, untuk ${user}?`,
      ...place,
    })
    return sendUntilTaken(request, {
      name: `the answer to ${user}`,
      find: () => repliesWith(channel, user),
    })
  }

  function note(channel: Channel): Promise<boolean> {
    const user = newMark()
    const request = message(channel, { user, text: `<@UBOT> remember: we call it ${user}` })
    return sendUntilTaken(request, {
      name: `the note of ${user}`,
      find: () => repliesWith(channel, user),
    })
  }

  function webhook(kind: 'pull' | 'issue'): Promise<boolean> {
    const watch = watches.pop()
    if (!watch) throw new Error('Too few watches were added.')
    const { repository, channel } = watch
    const title = `Export is blank for ${newMark()}`
    const happening =
      kind === 'pull'
        ? repository.openPull({ title })
        : repository.openIssue({ title, labels: ['bug'], body: BUG })
    const card = { name: `the card of “${title}”`, find: () => cardsWith(channel, title) }
    const ticket = {
      name: `the ticket of “${title}”`,
      find: () => repliesUnder(channel, card.find()),
    }
    const request: Request = async (port) => (await github.deliver(port, happening)) === 200
    return sendUntilTaken(request, card, ...(kind === 'issue' ? [ticket] : []))
  }

  /** It fires, and then resolves. A card says how often it was reported only if that was twice. */
  async function alert(): Promise<boolean> {
    const hook = hooks.pop()
    if (!hook) throw new Error('Too few alert watches were added.')
    const { channel, deliver } = hook
    const name = `Latency${newMark()}`
    const cards = () => cardsWith(channel, `Alert: ${name}`)
    const saying = (text: string) => cards().filter((card) => shows(card, text))
    const hasFired = await sendUntilTaken(
      deliver(alertmanager({ name })),
      { name: `the card of ${name}`, find: () => [...cards(), ...saying('reported')] },
      { name: `the investigation of ${name}`, find: () => repliesUnder(channel, cards()) },
    )
    const resolve = { name: `the resolve of ${name}`, find: () => saying('Resolved after 5 min') }
    return hasFired && sendUntilTaken(deliver(alertmanager({ name, to: 5 })), resolve)
  }

  const senders = {
    alert,
    command,
    reply,
    note,
    pull: () => webhook('pull'),
    issue: () => webhook('issue'),
  }
  const steps = kinds.map((kind, n) => async (): Promise<void> => {
    const channel = channels[n % channels.length]
    if (!channel || !(await senders[kind](channel))) refused.push(kind)
  })
  return { steps, expected, refused, channels: [...channels, ...watched] }
}

interface Watch {
  repository: FakeRepository
  channel: Channel
}

/** Returns the watch for each of so many events. */
async function addWatches({ slack, door, github, fleet }: Stage, events: number): Promise<Watch[]> {
  const watches: Watch[] = []
  while (watches.length < events) {
    const name = `acme/shop${watches.length}`
    const watch = { repository: github.addRepository({ name }), channel: slack.addChannel() }
    const payload = slashCommand(watch.channel.id, 'UWATCHER', `watch ${name} pulls issues`)
    await door.send(fleet.ready()[0]?.port, 'slash_commands', payload)
    watches.push(...Array<Watch>(EVENTS_PER_WATCH).fill(watch))
  }
  return watches
}

interface Hook {
  channel: Channel
  deliver(body: object): Request
}

/** Returns the hook for each of so many alerts. */
async function addHooks({ slack, door, fleet }: Stage, alerts: number): Promise<Hook[]> {
  const hooks: Hook[] = []
  while (hooks.length < alerts) {
    const channel = slack.addChannel()
    const payload = slashCommand(channel.id, 'UWATCHER', 'watch alerts:prod')
    const { text } = await door.send(fleet.ready()[0]?.port, 'slash_commands', payload)
    const [, path, secret] = /(\/webhooks\/\S+)\nRISET_SECRET=([\w-]+)/.exec(text) ?? []
    if (!secret) throw new Error(`An alert watch was refused: ${text}`)
    const headers = { authorization: `Bearer ${secret}` }
    const deliver: Hook['deliver'] = (body) => async (port) => {
      const request = { method: 'POST', headers, body: JSON.stringify(body) }
      return (await fetch(`http://127.0.0.1:${port}${path}`, request)).ok
    }
    hooks.push(...Array<Hook>(EVENTS_PER_WATCH).fill({ channel, deliver }))
  }
  return hooks
}
