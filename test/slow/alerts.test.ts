import { beforeEach, describe, expect, test } from 'vitest'
import { inGroups } from '../../src/lib/text.ts'
import {
  alertmanager,
  grafana,
  group,
  groupedAlert,
  legacySentry,
  pagerDuty,
  sentry,
  sentryIssue,
  sentryIssueAlert,
  sentryMetric,
} from '../support/alert-bodies.ts'
import { watchAlerts } from '../support/alerts.ts'
import { diagnoses, staySilent } from '../support/scripts.ts'
import { cardsIn, shown, useWatching } from '../support/watching.ts'

const riset = useWatching()
beforeEach(() => riset.model.play({ penulis: diagnoses('began to fire') }))

async function watching(...given) {
  const watch = await watchAlerts(riset, ...given)
  const { channel } = watch
  const ofChannel = async (table) =>
    (await riset.sql(`select from ${table} where channel = $1`, `T1:${channel.id}`)).length
  return {
    ...watch,
    cards: () => cardsIn(channel).map(shown),
    events: () => ofChannel('notifications'),
    investigations: () => ofChannel('runs join threads on threads.id = thread_id'),
    activity: async () => (await riset.command(channel, 'activity')).text,
    /** One after the other, and then waits once. */
    async sendAll(...bodies) {
      for (const body of bodies) expect(await watch.post(body)).toBe('200 ok')
      await riset.settled()
    },
  }
}

const one = (pattern) => [expect.stringMatching(pattern)]

/** As if all that was heard had been heard so much earlier. */
const age = (minutes) =>
  riset.sql('update events set received_at = received_at - make_interval(mins => $1)', minutes)

describe('each sender’s own body', () => {
  test('a script’s alert is one card, edited when it repeats and when it resolves', async () => {
    const { send, sendAll, cards } = await watching()

    expect(await send({ id: 'disk', text: 'Disk is 91% full\nOn db-1' })).toBe('200 ok')
    expect(cards()).toEqual(one(/^🔴 \*Alert: Disk is 91% full.*On db-1.*Firing since/s))
    await sendAll(
      { id: 'disk', text: 'Disk is 95% full' },
      { id: 'disk', text: 'Disk is 95% full' },
    )
    expect(cards()).toEqual(one(/95% full.*reported 2 times, last at/s))
    await send({ id: 'disk', text: 'Cleared', status: 'resolved' })
    expect(cards()).toEqual(one(/^🟢.*95% full.*Resolved after \d+ s/s))
  })

  test('Alertmanager’s group is a card for each alert, and says what was truncated', async () => {
    const { send, cards } = await watching()
    const annotations = { runbook_url: 'https://wiki.example/latency' }
    const [a, b] = ['a', 'b'].map((instance) => ({ labels: { instance }, annotations }))

    await send({ ...group(groupedAlert(a), groupedAlert(b)), truncatedAlerts: 7 })
    await send(group(groupedAlert({ ...a, to: 75 }), groupedAlert(b)))

    const [first, second] = ['instance=a', 'instance=b'].map((label) =>
      cards().find((card) => card.includes(label)),
    )
    expect(cards()).toHaveLength(2)
    expect(first).toMatch(
      /^🟢.*prometheus\.example.*Alert: HighLatency.*Resolved after 1 h 15 min/s,
    )
    expect(second).toMatch(
      /^🔴.*left out 7 more alerts.*<https:\/\/wiki\.example\/latency\|Runbook>/s,
    )
    expect(second).not.toContain('reported')
  })

  test('Grafana’s alert shows its values, and may come with basic authentication', async () => {
    const { send, cards, secret } = await watching()
    const headers = { authorization: `Basic ${btoa(`grafana:${secret}`)}` }

    expect(await send(grafana(), { headers })).toBe('200 ok')
    await send(grafana({ to: 12 }), { headers })

    expect(cards()).toEqual(one(/^🟢.*Checkout is slow\nB=44\.2.*Resolved after 12 min/s))
  })

  test('Sentry’s events belong to their issue, whose resolve ends them, with the secret in the URL', async () => {
    const { send, cards, url, secret } = await watching()
    const options = { to: `${url}?secret=${secret}`, headers: {} }

    for (const body of [sentryIssueAlert(0), legacySentry(5), sentryIssueAlert(0)]) {
      expect(await send(body, options)).toBe('200 ok')
    }
    expect(cards()).toEqual(
      one(/^🔴.*total is undefined.*environment=production.*reported 2 times/s),
    )
    await send(sentryIssue('resolved'), options)

    expect(cards()).toEqual(one(/^🟢/))
    expect(cards()[0]).not.toContain('buyer')
  })

  test('Sentry’s metric alert keeps its card as it worsens and resolves', async () => {
    const { sendAll, cards } = await watching()

    await sendAll(sentryMetric('warning'), sentryMetric('critical'), sentryMetric('resolved', 30))

    expect(cards()).toEqual(one(/^🟢.*Too many errors.*critical.*Resolved after 30 min/s))
  })

  test('PagerDuty’s incidents with one key share a card', async () => {
    const { sendAll, cards } = await watching()

    await sendAll(
      pagerDuty('incident.triggered', 0),
      pagerDuty('incident.acknowledged', 1),
      pagerDuty('incident.resolved', 4),
      pagerDuty('incident.triggered', 10, 'Q2'),
      pagerDuty('incident.resolved', 4),
    )
    expect(cards()).toEqual(one(/^🔴.*Q2.*Checkout is down.*reported 2 times/s))
    await sendAll(pagerDuty('incident.resolved', 17, 'Q2'))

    expect(cards()).toEqual(one(/^🟢.*Resolved after 7 min/s))
  })

  test('tests and pings succeed, post nothing, and show in the list', async () => {
    const { sendAll, cards, channel } = await watching()

    await sendAll(
      pagerDuty('pagey.ping', 0),
      grafana({ name: 'TestAlert', labels: { instance: 'Grafana' } }),
      sentry('created', { installation: { status: 'installed' } }),
      sentryIssue('assigned'),
    )

    expect(cards()).toEqual([])
    expect(JSON.stringify(await riset.command(channel, 'list'))).toContain('last heard')
  })
})

describe('bad deliveries', () => {
  test('are refused with the cause, and store nothing', async () => {
    const { post, url, secret, events } = await watching()
    const many = Array.from({ length: 1001 }, () => groupedAlert())

    expect(await post({ text: 'x' }, { headers: {} })).toMatch(/^401 .*Bearer.*basic.*\?secret=/)
    expect(await post({ text: 'x' }, { to: `${url}?secret=${secret}x`, headers: {} })).toMatch(
      /^401/,
    )
    expect(await post({ text: 'x' }, { to: url.replace('/alerts/', '/ci/') })).toMatch(/^404/)
    expect(await post('down')).toMatch(/^400 The body is not JSON/)
    for (const body of ['null', '[]', '"text"', '{"messages": []}']) {
      expect(await post(body)).toMatch(/^400 The body is of no sender/)
    }
    expect(await post({ text: ' ' })).toMatch(/^400 text:/)
    expect(await post({ text: 'x', url: 'javascript:x' })).toBe('400 url: Give an http(s) URL')
    expect(await post({ alerts: [{ status: 'firing', startsAt: 'noon' }] })).toMatch(
      /^400 alerts\.0\.startsAt:/,
    )
    expect(await post(group(...many))).toMatch(/^413 .*1000 alerts/)
    expect(await post({ text: 'x'.repeat(11 * 2 ** 20) })).toBe('413 The body is over 10 MB.')
    await riset.settled()
    expect(await events()).toBe(0)
  })

  test('outside text is masked, cut, and pings and links nothing', async () => {
    const { send, cards } = await watching()
    const token = `ghp_${'a1B2'.repeat(9)}`
    const alert = groupedAlert({
      name: '<!channel> \u0000\ud800',
      labels: { password: 'hunter2-99', 'a\u0000': 'b' },
      annotations: {
        description: `<@U123> used ${token} ${'long '.repeat(50_000)}`,
        runbook_url: 'javascript:alert(1)',
      },
    })

    expect(await send(group({ ...alert, generatorURL: 'file:///etc/passwd' }))).toBe('200 ok')

    const stored = JSON.stringify(
      await riset.sql('select event from events order by id desc limit 1'),
    )
    expect(cards()).toEqual(one(/used \[masked\].*password=\[masked\]/s))
    expect(cards()[0]).not.toMatch(/<(?:!channel|@U|javascript|file)/)
    expect(stored).not.toMatch(/hunter2|ghp_|file:/)
    expect(stored.length).toBeLessThan(5000)
  })
})

describe('one alert over time', () => {
  test('redeliveries and late deliveries change nothing, and a reminder is counted', async () => {
    const { post, sendAll, cards, events } = await watching()

    await Promise.all([post(alertmanager()), post(alertmanager()), post(alertmanager())])
    await sendAll(alertmanager())
    expect(await events()).toBe(1)
    await age(240)
    await sendAll(alertmanager())
    expect(cards()).toEqual(one(/reported 2 times/))
    await sendAll(alertmanager({ to: 250 }), alertmanager(), alertmanager({ to: 250 }))

    expect(cards()).toEqual(one(/^🟢.*Resolved after 4 h 10 min.*reported 2 times/s))
    expect(await events()).toBe(3)
  })

  test('a resolve that overtakes its firing leaves it resolved', async () => {
    const { sendAll, cards, activity } = await watching()

    await sendAll(alertmanager({ to: 3 }), alertmanager())

    expect(cards()).toEqual([])
    expect(await activity()).toContain('No alert is firing')
  })

  test('a reminder well after a resolve shows that it is still firing', async () => {
    const { sendAll, cards } = await watching()

    await sendAll(alertmanager(), alertmanager({ to: 3 }))
    await age(30)
    await sendAll(alertmanager())

    expect(cards()).toEqual(one(/^🔴/))
  })

  test('flapping buys one card and one investigation, and a firing long after buys another', async () => {
    const { sendAll, cards, investigations } = await watching()
    const flaps = [0, 20, 40, 60, 80].flatMap((from) => [{ from }, { from, to: from + 5 }])

    await sendAll(...flaps.map(alertmanager), alertmanager({ from: 20 }))
    expect(cards()).toEqual(
      one(/^🟢.*Resolved after 5 min.*reported 5 times · recovered 4 times in between/s),
    )
    expect(await investigations()).toBe(1)
    await sendAll(alertmanager({ from: 150 }))

    expect(cards().map((card) => [...card][0])).toEqual(['🟢', '🔴'])
    expect(await investigations()).toBe(2)
  })

  test('one that never resolves gets a new card after a day of silence', async () => {
    const { sendAll, cards } = await watching()

    await sendAll(sentryIssueAlert(0), sentryIssueAlert(23 * 60), sentryIssueAlert(48 * 60))

    expect(cards()).toHaveLength(2)
  })
})

describe('an alert with no card of its own', () => {
  const warnings = (name, length) =>
    Array.from({ length }, (_, n) => ({ text: `${name} ${n}`, severity: 'warning' }))
  const critical = (text) => ({ text, severity: 'critical' })
  const summaryIn = (cards) => cards().find((card) => card.includes('more event'))

  test('leads the summary if it is critical, and gets a card when it repeats and there is room', async () => {
    const { sendAll, cards, activity } = await watching()
    const payments = critical('Payments down')
    // Hours pass in seconds here.
    riset.slack.liftRateLimits()

    await sendAll(
      ...warnings('Restart', 4),
      critical('Cache down'),
      payments,
      ...warnings('Slow', 13),
    )
    expect(summaryIn(cards)).toMatch(/15 still firing.*\n.*Payments down · critical/)
    expect(await activity()).toMatch(/are firing.*\nFiring: Payments down · critical/)

    await age(10)
    await sendAll(payments)
    expect(cards()).toHaveLength(5)
    expect(summaryIn(cards)).toContain('15 more events')

    await Promise.all([riset.later(120), age(120)])
    await sendAll(payments)
    expect(cards().slice(5)).toEqual(one(/^🔴.*Alert: Payments down/))
    await sendAll({ ...payments, status: 'resolved' })
    expect(cards().slice(5)).toEqual(one(/^🟢/))
    expect(summaryIn(cards)).toContain('14 still firing, 1 resolved')
  }, 120_000)

  test('gets a card when it becomes critical, or past the allowance leads the summary', async () => {
    const { sendAll, cards } = await watching()

    await sendAll(...warnings('Disk', 6))
    await sendAll(critical('Disk 5'), critical('Disk 3'))

    expect(cards()).toContainEqual(expect.stringMatching(/^🔴.*Alert: Disk 5.*critical/s))
    expect(summaryIn(cards)).toMatch(/3 more events.*\n.*\n.*Disk 3 · critical/)
  })

  test('is judged again when it becomes critical, if an instruction held it back', async () => {
    const { sendAll, cards } = await watching('"only what is grave"')
    const { supervisor } = riset.model.script

    riset.model.script.supervisor = staySilent
    await sendAll(...warnings('Disk', 1))
    expect(cards()).toEqual([])
    riset.model.script.supervisor = supervisor
    await sendAll(critical('Disk 0'))

    expect(cards()).toEqual(one(/^🔴.*Alert: Disk 0.*critical/s))
  })
})

test('filters choose by label, and a card says when one could not be applied', async () => {
  const { reply, sendAll, cards, channel } = await watching(
    'severity:critical,page -env:"load test"',
  )
  const named = (name, labels) => alertmanager({ name, labels })

  await sendAll(
    named('Minor', { severity: 'warning' }),
    named('Staged', { severity: 'critical', env: 'Load test' }),
    named('Grave', { severity: 'Critical' }),
    named('Unrated', {}),
  )

  expect(reply).toContain('only where severity is critical or page; not where env is load test')
  expect(cards().sort()).toEqual([
    ...one(/Alert: Grave(?!.*filter)/s),
    ...one(/Alert: Unrated.*filter could not be applied.*no label severity/s),
  ])
  expect((await riset.command(channel, 'watch alerts:prod env:prod*')).text).toContain(
    'no wildcards',
  )
  expect((await riset.command(channel, 'watch alerts:prod')).text).toMatch(
    /unchanged.*severity:critical,page -env:"load test"/s,
  )
})

test('a watch in Indonesian has its cards in Indonesian', async () => {
  const { sendAll, cards } = await watching('', 'pantau')

  await sendAll(alertmanager(), alertmanager({ to: 12 }))

  expect(cards()).toEqual(one(/Peringatan: HighLatency.*Pulih setelah 12 menit/s))
})

test('500 alerts in a minute give five posts and four investigations, and none is lost', async () => {
  const { post, cards, investigations, activity } = await watching()
  const calls = riset.model.calls.length
  const storm = (to?: number) =>
    Array.from({ length: 500 }, (_, n) => {
      const severity = n === 450 ? 'critical' : 'warning'
      return groupedAlert({ name: 'NodeDown', labels: { instance: `n${n}`, severity }, to })
    })
  async function deliver(alerts) {
    for (const some of inGroups(alerts, 100)) expect(await post(group(...some))).toBe('200 ok')
    await riset.settled(200_000)
  }
  const summary = () => cards().find((card) => card.includes('more events'))

  await deliver(storm())
  expect(cards()).toHaveLength(5)
  expect(cards()).toContainEqual(expect.stringMatching(/^🔴.*critical · instance=n450/s))
  expect(summary()).toMatch(/496 more events.*496 still firing, 0 resolved/s)
  expect(await investigations()).toBe(4)
  expect(await activity()).toContain('500 alerts are firing: NodeDown (500)')

  // With the allowance back, the reminders of the two that go on open cards, and the summary still follows them.
  await Promise.all([riset.later(), age(10)])
  await deliver([...storm().slice(10, 12), ...storm(9).toSpliced(10, 2)])
  expect(summary()).toMatch(/2 still firing, 494 resolved\n.*Firing: .*n11.*\n.*Firing: .*n10/)
  expect(await activity()).toMatch(/2 alerts are firing.*\nFiring: .*n11.*\nFiring: .*n10/)

  await deliver(storm(9).slice(10, 12))
  expect(cards().map((card) => [...card][0])).toEqual(Array(7).fill('🟢'))
  expect(await investigations()).toBe(6)
  expect(riset.model.calls.length - calls).toBe(6 * 2)
  const edits = riset.slack.calls.filter(({ method }) => method === 'chat.update')
  expect(edits.length).toBeLessThan(50)
}, 400_000)
