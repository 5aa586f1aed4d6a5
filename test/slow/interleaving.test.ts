import fc from 'fast-check'
import { expect, test } from 'vitest'
import { factsIn, json, never, tagged, wellBehaved } from '../support/scripts.ts'
import { textsOf } from '../support/slack-rules.ts'
import { TOPIC, useWorkspace } from '../support/workspace.ts'

const riset = useWorkspace()
const SEED = 7
const CALLS_IN_A_RUN = 6

const HAPPENINGS = ['reply', 'duplicate', 'later', 'stop', 'model fails', 'claim is lost']
const happening = fc.record({
  // The model call that it happens during. Past the sixth, that is in a follow-up.
  at: fc.integer({ min: 0, max: CALLS_IN_A_RUN + 2 }),
  what: fc.constantFrom(...HAPPENINGS),
  // Whether the run has time to notice before the call ends.
  isNoticed: fc.boolean(),
})

// Each kind of happening comes at each step of the run, among others that are drawn at random.
const scenarios = fc
  .sample(fc.array(happening, { minLength: 2, maxLength: 4 }), {
    seed: SEED,
    numRuns: CALLS_IN_A_RUN * HAPPENINGS.length,
  })
  .map((others, n) => [
    {
      at: n % CALLS_IN_A_RUN,
      what: HAPPENINGS[Math.floor(n / CALLS_IN_A_RUN)],
      isNoticed: n % 2 === 0,
    },
    ...others,
  ])

/** Each scenario has its own channel and its own name in every prompt, so that all run at once. */
function stage(happenings, number) {
  const channel = riset.slack.addChannel()
  const name = `kasus${number}x`
  const replies = []
  let calls = 0

  async function happen({ what, isNoticed }) {
    if (what === 'stop') await riset.say(channel, 'stop')
    if (['reply', 'duplicate', 'later'].includes(what)) {
      const word = `${name}balasan${'abcde'[replies.length]}`
      replies.push(word)
      const text = what === 'later' ? `nanti: ${word}` : word
      const ts = await riset.say(channel, text)
      if (what === 'duplicate') await riset.say(channel, text, { ts })
    }
    if (what === 'claim is lost') {
      await riset.sql(
        `update pgboss.job set state = 'retry', retry_count = retry_count + 1
         where name = 'runs' and state = 'active'
         and singleton_key = (select id::text from threads where root = $1)`,
        channel.messages[0].ts,
      )
    }
    if (isNoticed) await riset.heard()
  }

  async function answer(call) {
    const now = happenings.filter(({ at }) => at === calls)
    calls += 1
    for (const one of now) await happen(one)
    if (now.some(({ what }) => what === 'model fails')) return { status: 400 }
    if (now.some(({ what, isNoticed }) => what === 'stop' && isNoticed)) return never()
    if (call.agent !== 'penulis') return wellBehaved()[call.agent](call)
    const asked = tagged(call.prompt, 'request')[0].text.replaceAll('\n', ' ')
    return json({ answer: [...factsIn(call), { kind: 'talk', text: `Tentang ${asked}.` }] })
  }

  return { channel, name, replies, happenings, answer }
}

test('whatever happens at whatever step, no reply is lost or answered twice', async () => {
  const staged = scenarios.map(stage)
  const answer = (call) => staged.find(({ name }) => call.everything.includes(name)).answer(call)
  riset.model.play(Object.fromEntries(Object.keys(wellBehaved()).map((agent) => [agent, answer])))
  riset.slack.liftRateLimits()
  for (const { channel, name } of staged) await riset.command(channel, `cepat: ${TOPIC} ${name}`)
  await riset.settled(150_000)

  const fates = { steered: 0, answered: 0, dropped: 0 }
  for (const { channel, replies, happenings } of staged) {
    const posts = channel.messages.slice(1)
    const texts = posts.map((post) => textsOf(post).slice(1).join('\n'))
    const runs = await riset.sql(
      'select runs.id, request, outcome from runs join threads on threads.id = thread_id where root = $1',
      channel.messages[0].ts,
    )
    const steered = replies.flatMap((word) =>
      texts.filter((text) => text.includes(`“${word}”`)).map(() => word),
    )
    const answered = replies.flatMap((word) =>
      runs.filter(({ request }) => request.topic.includes(word)).map(() => word),
    )
    const dropped = texts.reduce(
      (sum, text) => sum + Number(/^(\d) balasan yang/.exec(text)?.[1] ?? 0),
      0,
    )
    const why = JSON.stringify(happenings)

    expect(
      texts.filter((text) => / dtk · /.test(text)),
      why,
    ).toHaveLength(runs.length)
    expect(new Set([...steered, ...answered]).size, why).toBe(steered.length + answered.length)
    // A run that wrote nothing has said why in its post. One that wrote has echoed what it was asked.
    const written = runs.filter(({ outcome }) => outcome.report?.mode === 'written')
    for (const word of replies) {
      const echoes = texts.filter((text) => new RegExp(`Tentang [^.]*${word}`).test(text))
      expect(echoes, why).toHaveLength(
        written.filter(({ request }) => request.topic.includes(word)).length,
      )
    }
    expect(steered.length + answered.length + dropped, why).toBe(replies.length)
    fates.steered += steered.length
    fates.answered += answered.length
    fates.dropped += dropped
  }
  expect(Math.min(...Object.values(fates))).toBeGreaterThan(0)
}, 180_000)
