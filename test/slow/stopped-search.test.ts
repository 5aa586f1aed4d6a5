import { afterAll, expect, test } from 'vitest'
import { startFakeBrave } from '../support/fake-brave.ts'
import { startFakeSite } from '../support/fake-site.ts'
import { until, useWorkspace } from '../support/workspace.ts'

const riset = useWorkspace({
  settings: async () => ({ ...brave.env, RISET_SEARCH: 'brave', RISET_FETCH: site.host }),
})
const [brave, site] = await Promise.all([startFakeBrave(), startFakeSite()])
afterAll(() => Promise.all([brave.close(), site.close()]))

test('a search that is stopped while its pages are read is paid for all the same', async () => {
  let isReading = false
  const url = site.serve('/slow', () => {
    isReading = true
  })
  brave.pages.push({ url, title: 'Mobil listrik', text: 'penjualan mobil listrik, electric cars' })
  const channel = riset.slack.addChannel()
  await riset.command(channel, 'cepat: penjualan mobil listrik')
  await until(() => isReading)
  await riset.command(channel, 'stop')
  await riset.settled()

  expect((await riset.command(channel, 'usage')).text).toContain('Brave: $0.0')
})
