import { spawn, spawnSync } from 'node:child_process'
import { once } from 'node:events'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { watchAlerts } from '../support/alerts.ts'
import { diagnoses } from '../support/scripts.ts'
import { newFolder } from '../support/storage.ts'
import { cardsIn, repliesTo, shown, useWatching } from '../support/watching.ts'
import { until } from '../support/workspace.ts'

/** Debian's name for it, and its makers'. */
const PROGRAM = ['prometheus-alertmanager', 'alertmanager'].find(
  (name) => !spawnSync(name, ['--version']).error,
)

const riset = useWatching()

/** Returns its address. Without a cluster, it listens on nothing else. */
async function startAlertmanager(config, onTestFinished) {
  const folder = newFolder({ 'config.yml': JSON.stringify(config) })
  const flags = [
    `--config.file=${join(folder, 'config.yml')}`,
    `--storage.path=${join(folder, 'data')}`,
    '--web.listen-address=127.0.0.1:0',
    '--cluster.listen-address=',
  ]
  const env = { PATH: process.env.PATH }
  const child = spawn(PROGRAM, flags, { env, stdio: ['ignore', 'ignore', 'pipe'] })
  const ended = once(child, 'exit')
  onTestFinished(async () => {
    child.kill('SIGKILL')
    await ended
  })
  let log = ''
  child.stderr.on('data', (chunk) => {
    log += chunk
  })
  const [, address] = await until(() => {
    if (child.exitCode !== null) throw new Error(`Alertmanager ended: ${log}`)
    return /Listening on.*address=(127\.0\.0\.1:[1-9]\d*)\s/.exec(log)
  })
  return `http://${address}`
}

test('a real Alertmanager fires and resolves alerts, as a bearer and with a password', async ({
  skip,
  onTestFinished,
}) => {
  skip(!PROGRAM, 'Alertmanager (prometheus-alertmanager) is not installed')
  riset.model.play({ penulis: diagnoses('began to fire') })
  const [bearer, basic] = [await watchAlerts(riset), await watchAlerts(riset)]
  const webhook_configs = [
    { url: bearer.url, http_config: { authorization: { credentials: bearer.secret } } },
    { url: basic.url, http_config: { basic_auth: { username: 'riset', password: basic.secret } } },
  ]
  const config = {
    route: { receiver: 'riset', group_wait: '0s', group_interval: '1s' },
    receivers: [{ name: 'riset', webhook_configs }],
  }
  const address = await startAlertmanager(config, onTestFinished)
  const alert = {
    labels: { alertname: 'DiskFull', instance: 'db-1', severity: 'critical' },
    annotations: { summary: 'The disk is 97% full' },
    startsAt: new Date(Date.now() - 12 * 60_000).toISOString(),
  }

  /** As Prometheus does. Resolves with each channel's cards, once both show the mark. */
  async function tell(alerts, mark) {
    const headers = { 'content-type': 'application/json' }
    const request = { method: 'POST', headers, body: JSON.stringify(alerts) }
    expect((await fetch(`${address}/api/v2/alerts`, request)).status).toBe(200)
    const cards = () => [bearer, basic].map(({ channel }) => cardsIn(channel).map(shown))
    await until(() => cards().every(([card]) => card?.startsWith(mark)))
    await riset.settled()
    return cards()
  }

  const firing = [
    expect.stringMatching(/DiskFull.*97% full\ncritical · instance=db-1.*Firing since/s),
  ]
  expect(await tell([alert], '🔴')).toEqual([firing, firing])
  expect(repliesTo(bearer.channel, cardsIn(bearer.channel)[0])).toContain('DiskFull')

  const endsAt = new Date(Date.parse(alert.startsAt) + 12 * 60_000).toISOString()
  const resolved = [expect.stringMatching(/DiskFull.*Resolved after 12 min/s)]
  expect(await tell([{ ...alert, endsAt }], '🟢')).toEqual([resolved, resolved])
})
