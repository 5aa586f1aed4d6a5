import { afterAll, describe, expect, test } from 'vitest'
import { createSql } from '../../src/documents/sql/sql.ts'
import { digestOfClaim } from '../../src/report/text/outcome-json.ts'
import { sheet, workbook } from '../documents/office-files.ts'
import { replayOn, resultOf, writing } from '../features/replay/replaying.ts'

describe('a query', () => {
  const sql = createSql()
  afterAll(() => sql.close())
  const ORDERS = 'Port,Tonnes\nAmbon,410\nAmbon,45\nBitung,300\nBitung,17\nAru,12'
  const BY_PORT = 'select port, sum(tonnes) from orders group by all order by 2 desc'
  const asking = async (text, claims, files = { 'orders.csv': ORDERS }) =>
    writing(await resultOf(sql, files, text), claims)
  const outcomes = async (json, files) =>
    (await replayOn(json, files, sql)).map(({ status, now }) => now ?? status)

  test('is run again, and only its cited cells are compared', async () => {
    const json = await asking(BY_PORT.replace('2 desc', '1'), [
      'Ambon shipped 455 in total.',
      'Bitung shipped 317 in total.',
      'Aru shipped 12 in total, out of 5 orders.',
    ])

    expect(await outcomes(json, { 'orders.csv': ORDERS })).toEqual(['holds', 'holds', 'holds'])
    expect(await outcomes(json, { 'orders.csv': `${ORDERS}\nBitung,200` })).toEqual([
      'holds',
      'Bitung shipped 517 in total.',
      'Aru shipped 12 in total, out of 6 orders.',
    ])
  })

  test('that ranks tells of a cited row whose place has moved, and writes no new sentence', async () => {
    const json = await asking(BY_PORT, [
      'Ambon shipped the most, at 455.',
      'Aru shipped the least, at 12.',
      'Ambon shipped the most.',
    ])
    const adding = (row) => ({ 'orders.csv': `${ORDERS}\n${row}` })
    const overtaken = {
      status: 'uncheckable',
      unjudged: [{ from: '1 of 3', to: '2 of 3, after Bitung' }],
    }

    expect(await replayOn(json, adding('Bitung,200'), sql)).toMatchObject([
      overtaken,
      { status: 'holds' },
      { unjudged: expect.arrayContaining([expect.objectContaining(overtaken.unjudged[0])]) },
    ])
    expect(await outcomes(json, adding('Kei,5'))).toEqual(['holds', 'uncheckable', 'uncheckable'])
    expect(await outcomes(json, adding('Aru,400'))).toEqual(['holds', 'changed', 'uncheckable'])
  })

  test('that ranks leaves alone a sentence that only gives its cell', async () => {
    const json = await asking(BY_PORT, ['Ambon’s total was 455.'])

    expect(await outcomes(json, { 'orders.csv': `${ORDERS}\nBitung,200` })).toEqual(['holds'])
  })

  test.each([
    ['passes its filter', 'select port, change from trade where change > 0'],
    ['has its sign', 'select port, change from trade order by 2'],
  ])('tells when a second row %s', async (_, text) => {
    const trade = (kei) => ({
      'trade.csv': `Port,Change\nAmbon,-41\nKei,${kei}\nAru,-7\nBitung,35`,
    })
    const json = await asking(text, ['Only Bitung gained, by 35.'], trade(-20))

    expect(await outcomes(json, trade(-21))).toEqual(['holds'])
    expect(await replayOn(json, trade(20), sql)).toMatchObject([
      { unjudged: [{ from: 'Bitung', to: 'Kei; Bitung' }] },
    ])
  })

  test('for the largest has changed when another row is that', async () => {
    const json = await asking(`${BY_PORT} limit 1`, ['Ambon shipped the most.'])

    expect(await outcomes(json, { 'orders.csv': `${ORDERS}\nBitung,200` })).toEqual(['changed'])
  })

  test('that found nothing holds until it finds something', async () => {
    const json = await asking('select port from orders where tonnes > 900', [
      'No order was that large.',
    ])

    expect(await outcomes(json, { 'orders.csv': `${ORDERS}\nAru,5` })).toEqual(['holds'])
    expect(await outcomes(json, { 'orders.csv': `${ORDERS}\nAru,950` })).toEqual(['changed'])
  })

  test('finds its table in a renamed sheet', async () => {
    const rows = (n) =>
      sheet([
        ['Port', 'Tonnes'],
        ['Ambon', n],
        ['Bitung', 300],
        ['Aru', 21],
      ])
    const json = await asking('select sum(tonnes) from book_cargo', ['The tonnes total 731.'], {
      'book.xlsx': workbook({ Cargo: rows(410), Fuel: rows(9) }),
    })

    expect(
      await outcomes(json, { 'book.xlsx': workbook({ Fuel: rows(9), Freight: rows(410) }) }),
    ).toEqual(['holds'])
    expect(await outcomes(json, { 'book.xlsx': workbook({ Cargo: rows(420) }) })).toEqual([
      'The tonnes total 741.',
    ])
    expect(await outcomes(json, { 'book.xlsx': workbook({ Fuel: rows(9) }) })).toEqual([
      'uncheckable',
    ])
  })

  test('is not believed for its hash, and goes through the sandbox', async () => {
    const json = await asking(BY_PORT, ['Ambon shipped 455 in total.'])
    const withSql = (text) => JSON.parse(JSON.stringify(json).replaceAll(BY_PORT, text))
    const forged = JSON.parse(JSON.stringify(json).replaceAll(/\b455\b/g, '999'))
    forged.claims[0].digest = digestOfClaim(forged.claims[0])

    expect(await outcomes(forged, { 'orders.csv': ORDERS })).toEqual([
      'Ambon shipped 455 in total.',
    ])
    for (const text of [
      "select * from read_csv('orders.csv')",
      'drop table orders',
      'select port, 455 from orders',
    ])
      expect(await replayOn(withSql(text), { 'orders.csv': ORDERS }, sql)).toMatchObject([
        { status: 'uncheckable', reason: expect.stringContaining('no longer runs') },
      ])
  })
})
