import { monitorEventLoopDelay } from 'node:perf_hooks'
import { documentOf } from '../src/documents/document.ts'
import { createParser } from '../src/documents/parser.ts'
import { createSql } from '../src/documents/sql/sql.ts'
import { messageOf } from '../src/lib/errors.ts'
import { amount, atMost, type Figure, times } from './load/measure.ts'

// A million rows, read and loaded once, and then queried. Two more queries have to be ended.

const ROWS = 1_000_000
const REGIONS = ['Aceh', 'Bali', 'Banten', 'Jawa Barat', 'Maluku', 'Papua', 'Riau']
const QUERIES = {
  Sum: 'select sum(amount_rp) from orders',
  'Group by region and month':
    'select region, month(date), avg(amount_rp), sum(units) from orders group by all',
  'Top five of a month':
    "select * from orders where date between '2024-04-01' and '2024-04-30' order by amount_rp desc limit 5",
}
const RUNAWAYS = {
  '20 GB': 'select sum(length(repeat(region, 3700000))) from (from orders limit 1000)',
  Endless: 'select sum(a.units * b.units) from orders a, orders b',
}

const centsOf = (n: number): number => (n * 7919) % 500_000_000

function lineOf(n: number): string {
  const day = new Date(Date.UTC(2024, 0, 1 + (n % 366))).toISOString().slice(0, 10)
  const rupiah = (centsOf(n) / 100)
    .toFixed(2)
    .replace('.', ',')
    .replace(/\B(?=(\d{3})+,)/g, '.')
  return `INV-${n};${day};${REGIONS[n % REGIONS.length]};${1 + (n % 40)};${rupiah}`
}

function print({ label, value, target }: Figure): void {
  console.log(
    `${label}: ${value}${target ? ` (${target.text}${target.isMet ? '' : ', missed'})` : ''}`,
  )
  if (target?.isMet === false) process.exitCode = 1
}

async function timed<Value>(work: () => Promise<Value>): Promise<[ms: number, value: Value]> {
  const start = performance.now()
  const value = await work()
  return [performance.now() - start, value]
}

const bytes = Buffer.from(
  ['Order;Date;Region;Units;Amount (Rp)', ...times(ROWS, lineOf)].join('\n'),
)
const cents = times(ROWS, centsOf).reduce((sum, one) => sum + one)
const [parser, sql] = [createParser(), createSql()]
const stalls = monitorEventLoopDelay({ resolution: 10 })
stalls.enable()
try {
  const [readMs, content] = await timed(() => parser.parse({ name: 'orders.csv', bytes }))
  const documents = [documentOf(content, 'orders.csv', 'orders')]
  print({ label: `Read ${amount(bytes.length / 1e6, 'MB')}`, value: amount(readMs / 1000, 's') })
  const [loadMs] = await timed(() => sql.describe(documents))
  print({ label: 'Load', value: amount(loadMs / 1000, 's') })
  for (const [label, text] of Object.entries(QUERIES))
    print(atMost(label, (await timed(() => sql.query(documents, text)))[0], 1000, 'ms'))
  for (const [label, text] of Object.entries(RUNAWAYS)) {
    const [ms, said] = await timed(() => sql.query(documents, text).then(() => '', messageOf))
    const stopped = { text: 'stopped', isMet: said.includes('was stopped') }
    print({ label, value: `“${said}” after ${amount(ms / 1000, 's')}`, target: stopped })
    const [nextMs, { rows }] = await timed(() => sql.query(documents, QUERIES.Sum))
    const exact = { text: 'exact', isMet: rows[0]?.[0]?.replace('.', '') === String(cents) }
    print({
      label: 'The next sum',
      value: `${rows} after ${amount(nextMs / 1000, 's')}`,
      target: exact,
    })
  }
  print(atMost('Longest event-loop stall', stalls.max / 1e6, 200, 'ms'))
} finally {
  await Promise.all([parser.close(), sql.close()])
}
