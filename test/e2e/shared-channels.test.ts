import { afterEach, beforeEach, describe, expect, test } from 'vitest'
import { privateSources } from '../../src/db/migrations/0006-private-sources.ts'
import { privateConnectors } from '../../src/db/migrations/0009-private-connectors.ts'
import { runCli } from '../support/cli.ts'
import {
  factsIn,
  followsUp,
  hold,
  json,
  propose,
  research,
  researches,
  rules,
  write,
} from '../support/scripts.ts'
import { buttonsIn, textsOf } from '../support/slack-rules.ts'
import { newFolder } from '../support/storage.ts'
import { cardsIn, repliesTo, shown, useWatching } from '../support/watching.ts'
import { ASKER, until } from '../support/workspace.ts'

/** No person types this word: it stands only in what is private. */
const SECRET = 'Kestrel'
const library = newFolder({ 'plan.md': `The cocoa exports go to Japan under project ${SECRET}.` })
const riset = useWatching({ RISET_LIBRARY: library, RISET_GITHUB_PRIVATE_REPOS: 'allowed/*' })

const TOPIC = 'where do the cocoa exports go'
const QUICK = `quick: ${TOPIC}`
const PRIVATE = { owner: 'allowed', isPrivate: true }
const WHY = 'This channel is shared with another organisation'
const WITHHELD = new RegExp(`I have withheld my answer.*${WHY}`, 's')
const NOT_SHOWN = new RegExp(`I cannot show this.*${WHY}`, 's')
/** Mondays at 09:00 WIB, from 4 January 2027. */
const monday = (week) => Date.UTC(2027, 0, 4 + 7 * week, 2)

/** Every run searches for the exports, and the writer's title gives away what was found. */
function supervisor(call) {
  if (call.step === 0) return research('Exports\ncocoa exports')
  return write()
}
const penulis = (call) =>
  json({ title: call.prompt.includes(SECRET) ? SECRET : 'Exports', answer: factsIn(call) })
const play = (overrides) => riset.model.play({ supervisor, penulis, ...overrides })

let marks = null

/** From now on, nothing that Slack is sent may hold the secret. */
function share(channel) {
  channel.isShared = true
  marks ??= { calls: riset.slack.calls.length, responses: riset.slack.responses.length }
}

function expectNoLeak() {
  const { calls, responses } = riset.slack
  const sent = [calls.slice(marks.calls), responses.slice(marks.responses)]
  marks = null
  expect(JSON.stringify(sent)).not.toContain(SECRET)
}

/** Does what an upgrade does to threads that recorded no files. */
async function upgrade() {
  await riset.sql('alter table threads drop library_files, drop connector_ids')
  await riset.server.database.db.transaction().execute(privateSources)
  await riset.server.database.db.transaction().execute(privateConnectors)
}

async function reported(channel = riset.slack.addChannel({ members: [ASKER] })) {
  const thread = await riset.ask(QUICK, channel)
  expect(thread.text).toContain(SECRET)
  return thread
}

async function viewAfter(act) {
  const { views } = riset.slack
  const before = views.length
  await act()
  await until(() => views.length > before)
  return views.at(-1)
}
const open = (where, label) => viewAfter(() => riset.click(where, label))
const textIn = (view) => textsOf(view).join('\n')
const having = (label, { messages }) =>
  messages.findLast((message) => buttonsIn(message).some(({ text }) => text.text === label))
const isLookUp = ({ method }) => method === 'conversations.info'

beforeEach(() => {
  marks = null
  riset.time = new Date('2027-01-01T00:00Z')
  riset.slack.liftRateLimits()
  play()
})

afterEach(async () => {
  await riset.sql('delete from schedules')
  if (marks) expectNoLeak()
})

test('riset signal gets nothing of the library, in an event’s thread or in one from before the sharing', async () => {
  const { channel: before, root } = await reported()
  const { repo, channel } = await riset.watching('releases')
  share(channel)
  share(before)
  riset.model.play({ penulis: () => ({ status: 402 }) })
  await riset.happen(repo.release())
  const [card] = cardsIn(channel)
  play()
  const signal = ({ id }, { ts }) => {
    const link = `https://acme.slack.com/archives/${id}/p${ts.replace('.', '')}`
    return runCli(['signal', link, 'The harvest is in'], riset.env)
  }
  const sent = await Promise.all([signal(channel, card), signal(before, root)])
  await riset.settled()

  expect(sent.map(({ code }) => code)).toEqual([0, 0])
  expect(riset.model.callsBy('periset')[1].results).toEqual([
    '“cocoa exports”: No passage was found.',
  ])
  expect(repliesTo(channel, card)).toMatch(/library.*shared/)
  expect(shown(before.messages.at(-1))).toMatch(WITHHELD)
})

describe('sharing that begins during a run', () => {
  test.each([
    ['before the library is read', 'periset', researches],
    ['while the report is written', 'penulis', penulis],
  ])('%s withholds the report, on the card too', async (_when, agent, behaviour) => {
    const held = hold(behaviour)
    play({ [agent]: held.behaviour })
    const channel = riset.slack.addChannel()
    await riset.command(channel, QUICK)
    await held.reached
    share(channel)
    held.release()
    await riset.settled()

    expect(channel.messages.map(shown)).toEqual([
      expect.stringContaining('withheld'),
      expect.stringMatching(WITHHELD),
    ])
  })

  test('keeps the names of later slices off the card', async () => {
    const steps = [research('Exports\ncocoa exports'), research(`${SECRET}\nproject Japan`)]
    const leader = hold(
      ({ step }) => steps[step] ?? write(),
      ({ step }) => step === 1,
    )
    const writer = hold(penulis)
    play({ supervisor: leader.behaviour, penulis: writer.behaviour })
    const channel = riset.slack.addChannel()
    await riset.command(channel, `deep: ${TOPIC}`)
    await leader.reached
    share(channel)
    leader.release()
    await writer.reached
    // All cards are edited in turn, so an edit of this one would come before that of a later run.
    play({ periset: hold(researches).behaviour })
    const other = riset.slack.addChannel()
    await riset.command(other, QUICK)
    await until(() => other.messages[0] && shown(other.messages[0]).includes('Exports'))
    await riset.click(other.messages[0], 'Stop')
    writer.release()
    await riset.settled()

    expect(shown(channel.messages.at(-1))).toMatch(WITHHELD)
  })

  test('withholds a command that the supervisor proposes', async () => {
    const { channel } = await reported()
    const steps = followsUp(propose(`deep: project ${SECRET}`), { text: 'Proposed.' })
    const leader = hold(steps)
    play({ supervisor: leader.behaviour })
    await riset.say(channel, 'and what should we do next?')
    await leader.reached
    share(channel)
    leader.release()
    await riset.settled()

    expect(shown(channel.messages.at(-1))).toMatch(NOT_SHOWN)
  })

  test('withholds a goal’s verdict and report, and Continue pays for no more', async () => {
    const judge = hold(rules(() => ['continue', `Nothing says who runs ${SECRET}.`]))
    play({ penilai: judge.behaviour })
    const channel = riset.slack.addChannel()
    await riset.command(channel, `goal: find out ${TOPIC}`)
    await judge.reached
    await until(() => shown(channel.messages[0]).includes(SECRET))
    share(channel)
    judge.release()
    await riset.settled()
    play()
    const before = channel.messages.length
    await riset.click(having('Continue', channel), 'Continue')
    await riset.settled()

    expect(channel.messages.slice(0, before).map(shown)).toEqual(
      expect.arrayContaining([expect.stringMatching(NOT_SHOWN), expect.stringMatching(WITHHELD)]),
    )
    expect(channel.messages.slice(before).map(shown).join()).toMatch(WITHHELD)
    expect(riset.model.calls).toEqual([])
  })
})

describe('a thread from before the sharing', () => {
  test('says why in each view and in place of an export, until the sharing ends', async () => {
    const { channel, root } = await reported()
    const details = await open(root, 'Details')
    expect(textIn(details)).toContain(SECRET)
    share(channel)

    expect(textIn(await open(root, 'Details'))).toMatch(NOT_SHOWN)
    expect(textIn(await open(details, 'Transcript'))).toMatch(NOT_SHOWN)
    expect(textIn(await open(having('Evidence', channel), 'Evidence'))).toMatch(NOT_SHOWN)
    expect((await riset.followUp(channel, 'export md')).text).toMatch(NOT_SHOWN)
    expect(channel.messages.filter(({ files }) => files)).toEqual([])
    expectNoLeak()
    channel.isShared = false
    expect((await riset.followUp(channel, 'export md')).replies[0].files).toHaveLength(1)
  })

  test('loses its title in lists and in links to earlier work, and a new thread works without the library', async () => {
    const { channel } = await reported()
    expect(JSON.stringify(await riset.command(channel, 'list'))).toContain(SECRET)
    share(channel)
    const listed = JSON.stringify(await riset.command(channel, 'list'))

    expect(listed).toContain('Title withheld')
    expect(listed).not.toContain(SECRET)
    expect((await riset.followUp(channel, 'list')).text).toContain('Title withheld')
    await riset.ask(QUICK, channel)
    expect(repliesTo(channel, cardsIn(channel).at(-1))).toMatch(/Title withheld.*library.*shared/s)
  })

  test('keeps a slice’s name out of Dig deeper and out of the App Home', async () => {
    play({ supervisor: (call) => (call.step ? write() : research(`${SECRET}\ncocoa exports`)) })
    const { channel, root } = await reported()
    const details = await open(root, 'Details')
    share(channel)
    await riset.click(details, 'Dig deeper')
    await riset.settled()
    const opened = { type: 'app_home_opened', user: ASKER, tab: 'home' }

    expect(shown(channel.messages.at(-1))).toMatch(WITHHELD)
    expect(textIn(await viewAfter(() => riset.event(channel, opened)))).toContain('Title withheld')
  })

  test('shows nothing while Slack cannot say whether it is shared, and loses no answer', async () => {
    const { channel, root } = await reported()
    share(channel)
    const TRIES = 3
    riset.slack.suffer(500, isLookUp, TRIES)
    expect(textIn(await open(root, 'Details'))).toContain('Slack did not say')

    // The run's first look-up fails, its second is answered, and then the first of its post fails.
    let lookUps = 0
    riset.slack.suffer(500, (call) => isLookUp(call) && ++lookUps !== TRIES + 1, 2 * TRIES)
    const { text, calls } = await riset.followUp(channel, 'and to whom?')
    expect(calls).toEqual([])
    expect(text).toMatch(WITHHELD)

    // A new thread's first look-up is for its card.
    lookUps = 0
    riset.slack.suffer(500, (call) => isLookUp(call) && ++lookUps > 1, TRIES)
    await riset.ask(QUICK, channel)
    expect(lookUps).toBeGreaterThan(TRIES)
    expect(repliesTo(channel, cardsIn(channel).at(-1))).toContain('The library was not searched')
  })

  test('is known by its passages, if it was stored before threads recorded their files', async () => {
    const { channel, root } = await reported()
    play({ supervisor: (call) => (call.step ? write() : research('Tea\ntea prices')) })
    const { channel: untouched, root: other } = await riset.ask('quick: what are tea prices')
    await upgrade()
    share(channel)
    share(untouched)

    expect(textIn(await open(root, 'Details'))).toMatch(NOT_SHOWN)
    expect(textIn(await open(other, 'Details'))).toContain('tea prices')
  })
})

test('a recurring report drops what it knew of the library, and says so, but one in a thread pauses', async () => {
  const channel = riset.slack.addChannel()
  await riset.command(channel, `every monday 09:00 ${TOPIC}`)
  const { channel: threaded } = await reported()
  await riset.followUp(threaded, `<@UBOT> every monday 09:00 ${TOPIC}`)
  await riset.at(monday(0))
  expect(channel.messages.map(shown).join()).toContain(SECRET)
  share(channel)
  share(threaded)
  play()
  const before = threaded.messages.length
  await riset.at(monday(1))

  expect(threaded.messages.slice(before).map(shown)).toEqual([
    expect.stringMatching(/Paused, because its thread.*now shared/),
  ])
  expect(shown(channel.messages.at(-1))).toContain('This starts afresh')
  expect(JSON.stringify(riset.model.calls)).not.toContain(SECRET)
})

test('an occurrence rests on what it was told of the last, in threads from before an upgrade too', async () => {
  const channel = riset.slack.addChannel()
  await riset.command(channel, `every monday 09:00 ${TOPIC}`)
  await riset.at(monday(0))
  play({ supervisor: () => research('Tea\ntea prices') })
  await riset.at(monday(1))
  const recorded = () =>
    riset.sql('select library_files from threads where channel = $1', `T1:${channel.id}`)
  const both = Array(2).fill({ library_files: [expect.stringContaining('plan.md')] })

  expect(await recorded()).toEqual(both)
  await upgrade()
  expect(await recorded()).toEqual(both)
})

describe('a private repository’s', () => {
  test('card is withheld in place of its next edit', async () => {
    const { repo, channel } = await riset.watching('', PRIVATE)
    riset.model.play({ penulis: () => ({ status: 402 }) })
    const jobs = [{ name: 'test', step: 'npm test', log: '##[error]It broke' }]
    await riset.happen(repo.run({ workflow: SECRET, jobs }))
    expect(shown(channel.messages[0])).toContain(SECRET)
    share(channel)
    await riset.happen(repo.run({ workflow: SECRET, conclusion: 'success' }))

    expect(shown(channel.messages[0])).toMatch(new RegExp(`Withheld.*${WHY}`, 's'))
  })

  test('question takes one look-up of its channel for all that it opens, and one for its answer', async () => {
    const { repo, channel } = await riset.watching('', PRIVATE)
    riset.model.play({ supervisor: () => ({ status: 402 }) })
    riset.slack.calls.length = 0
    await riset.ask(`${QUICK} ${repo.openIssue().subject.html_url}`, channel)

    // The first of all is for its card.
    expect(riset.slack.calls.filter(isLookUp)).toHaveLength(3)
  })

  test('events are left out of a digest, which says so', async () => {
    const { repo, channel } = await riset.watching('releases', PRIVATE)
    await riset.command(channel, 'every monday 09:00 digest')
    await riset.happen(repo.openPull({ title: SECRET }))
    share(channel)
    await riset.at(monday(0))
    await riset.at(monday(1))

    expect(channel.messages.map(shown)).toEqual([expect.stringContaining('A watch here is paused')])
  })
})

test('a channel that loses a folder is treated the same, and told that the operator decides', async () => {
  const { channel, root } = await reported()
  await riset.start({ RISET_LIBRARY: `${library}=CELSEWHERE` })
  const { text, calls } = await riset.followUp(channel, 'and to whom?')

  expect([text, calls]).toEqual([expect.stringMatching(/withheld.*operator’s settings/s), []])
  expect(textIn(await open(root, 'Details'))).toMatch(/cannot show.*operator’s settings/s)
})
