import { expect, test } from 'vitest'
import { joinTimed, timed } from '../../src/report/times.ts'
import { phrase } from '../../src/surfaces/slack/text.ts'
import { inOwnZone } from '../../src/surfaces/terminal/times.ts'

const since = timed('2026-03-01T18:30:20Z', (time) => `since ${time}`)
const TOKEN = '<!date^1772389820^{date_num} {time}|2026-03-01 18:30 UTC>'

test('Slack gets a date token for a typed time, and none for what outside text holds', () => {
  const title = 'Down at 2026-03-01 17:00 UTC <!date^1^{time}|x>'

  expect(phrase(joinTimed([title, undefined, since], ' · '))).toBe(
    `Down at 2026-03-01 17:00 UTC &lt;!date^1^{time}|x&gt; · since ${TOKEN}`,
  )
})

test('a time is never inside a link', () => {
  expect(phrase({ ...since, url: 'https://a.example/' })).toBe(
    `<https://a.example/|since >${TOKEN}`,
  )
})

test('the terminal shows a time in its own zone, and names that', () => {
  expect(inOwnZone(since, 'Asia/Jakarta')).toBe('since 2026-03-02 01:30 GMT+7')
})
