import { expect, test, vi } from 'vitest'
import { guarded } from '../../src/research/guard.ts'

const source = { location: 'a', title: 'A' }
const columns = [{ heading: 'Unit\u0000\n', holds: 'figures' }]
const tableOf = (...cells) => ({ columns, rows: [{ cells }] })

async function resultsFor(results) {
  const log = { warn: vi.fn() }
  const connector = guarded({ id: 'wiki', search: async () => results }, log)
  const found = await connector.search({ signal: new AbortController().signal })
  return { ...found, warning: log.warn.mock.calls[0]?.[0] }
}

test('a plug-in’s table is tidied, and kept with a passage only if its text has the cells', async () => {
  const excerpt = { source, text: 'Unit: 12' }
  const { documents, excerpts } = await resultsFor({
    documents: [{ source, blocks: [{ kind: 'table', table: tableOf('1\u200b2\u0000') }] }],
    excerpts: [
      { ...excerpt, table: tableOf('12') },
      { ...excerpt, table: tableOf('99') },
    ],
  })
  const tidied = { title: [], columns: [{ heading: 'Unit' }], rows: [{ cells: ['12'] }] }

  expect([documents[0].blocks[0].table, excerpts[0].table]).toMatchObject([tidied, tidied])
  expect(excerpts[1].table).toBeUndefined()
})

test.each([[[12]], [['1', '2']]])(
  'a malformed row %j is an outage, with its cause',
  async (cells) => {
    const blocks = [{ kind: 'table', table: tableOf(...cells) }]

    expect(await resultsFor({ documents: [{ source, blocks }] })).toMatchObject({
      places: [{ outage: 'down' }],
      warning: expect.stringContaining('a table is malformed'),
    })
  },
)
