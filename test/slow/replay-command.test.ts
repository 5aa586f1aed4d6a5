import { symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { passagesIn, writing } from '../features/replay/replaying.ts'
import { callCli } from '../support/cli.ts'
import { newFolder } from '../support/storage.ts'

const FERRY = 'Ferry results\n(Dollars in millions)\n,2031,2030\nNet sales,"8,412","7,905"\n'
const SALES = 'Net sales were $8,412 million in 2031.'
const REPORT = writing(await passagesIn({ 'ferry.csv': FERRY }), [SALES])

const at = (location) => ({ ...REPORT, sources: [{ ...REPORT.sources[0], location }] })

async function verify(report, library, ...flags) {
  const content = Buffer.isBuffer(report) ? report : JSON.stringify(report)
  const cwd = newFolder({ 'report.json': content })
  return callCli(
    ['verify', 'report.json', '--offline', '--library', library, ...flags],
    {},
    { cwd },
  )
}

test('a revised cell is shown with the claim as it would be now, and the exit code is 4', async () => {
  const library = newFolder({ 'ferry.csv': FERRY.replace('8,412', '8,530') })

  expect(await verify(REPORT, library)).toEqual({
    code: 4,
    stderr: '',
    stdout: `changed     ${SALES}
            Net sales, 2031: 8,412 million is now 8,530 million.
            Now: Net sales were $8,530 million in 2031.

1 claim: 0 hold, 1 changed, 0 cannot be checked.
`,
  })
})

test('a report that PowerShell saved as UTF-16 holds', async () => {
  const bytes = Buffer.from(`\ufeff${JSON.stringify(REPORT)}`, 'utf16le')
  const { code, stdout } = await verify(bytes, newFolder({ 'ferry.csv': FERRY }), '--json')

  expect([code, JSON.parse(stdout)]).toEqual([
    0,
    { claims: [{ text: SALES, status: 'holds', reason: 'Its sources still say this.' }] },
  ])
})

test('a location reaches nothing outside the library, nor what the library never reads', async () => {
  const outside = newFolder({ 'ferry.csv': FERRY })
  const library = newFolder({ '.hidden.csv': FERRY, id_rsa: FERRY })
  symlinkSync(outside, join(library, 'link'))
  const locations = [
    join(outside, 'ferry.csv'),
    `../${outside.split('/').at(-1)}/ferry.csv`,
    'link/ferry.csv',
    '.hidden.csv',
  ]

  for (const location of locations) {
    const { code, stdout } = await verify(at(location), library)

    expect([code, stdout]).toEqual([4, expect.stringContaining('it lies outside the library')])
  }
  expect((await verify(at('id_rsa'), library)).stdout).toContain('may hold keys or passwords')
})

test('a report’s text stays text in the terminal', async () => {
  const text = 'Sales \u001b[2J\u009b31m rose\u202e.'
  const report = { ...at('\u001b]0;title\u0007.csv'), claims: [{ ...REPORT.claims[0], text }] }

  const [plain, json] = [
    await verify(report, newFolder()),
    await verify(report, newFolder(), '--json'),
  ]

  expect(plain.stdout + json.stdout).not.toMatch(/[^\P{Cc}\n]|\p{Bidi_Control}/u)
  expect(JSON.parse(json.stdout).claims[0].text).toBe(text)
})

test.each([
  ['edited Markdown', { markdown: REPORT.markdown.replace('8,412', '9,412') }],
  ['a claim taken out', { claims: [] }],
])('a report with %s does not pass', async (_, parts) => {
  expect(await verify({ ...REPORT, ...parts }, newFolder({ 'ferry.csv': FERRY }))).toMatchObject({
    code: 4,
    stderr: expect.stringContaining('was edited'),
  })
})

test.each([
  [Buffer.from('# A report'), 'It is not JSON'],
  [{ claims: 'none' }, 'It is not a report as Riset saves one: language'],
])('a file that is no report is refused with the cause', async (report, cause) => {
  expect(await verify(report, newFolder())).toMatchObject({
    code: 2,
    stdout: '',
    stderr: expect.stringContaining(cause),
  })
})

test('a revised point of a chart is shown though every claim holds, and the exit code is 4', async () => {
  const series =
    'Ferry results\n(Dollars in millions)\n,2031,2030,2029\nNet sales,"8,412","7,905","7,400"\n'
  const figures = [
    { figure: '$8,412 million', subject: 'Ferry', measure: 'net sales', wholeSeries: true },
  ]
  const claim = 'Net sales were $8,412 million in 2031 and $7,905 million in 2030.'
  const findings = [{ text: SALES, cites: ['p1'], figures }]
  const report = writing(await passagesIn({ 'ferry.csv': series }), [claim], { findings })

  expect(
    await verify(report, newFolder({ 'ferry.csv': series.replace('7,400', '7,430') })),
  ).toEqual({
    code: 4,
    stderr: '',
    stdout: `holds       ${claim}
changed     In a chart: Ferry, net sales, 2029: 7,400,000,000 USD.
            Net sales, 2029: 7,400 million is now 7,430 million.

1 claim: 1 holds, 0 changed, 0 cannot be checked.
Figures in charts and headings: 2 of 3 hold.
`,
  })
})
