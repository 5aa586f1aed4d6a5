import fc from 'fast-check'
import { expect, test } from 'vitest'
import { passagesOf } from '../../../src/documents/passages.ts'
import { readContent } from '../../../src/documents/readers/read.ts'
import { toJson } from '../../../src/report/text/outcome-json.ts'
import { addressOf, idOf, urlOf } from '../../../src/surfaces/mcp/documents.ts'
import { fetchTool, searchTool } from '../../../src/surfaces/mcp/reading.ts'
import { researchTools } from '../../../src/surfaces/mcp/research.ts'
import { MAX_RESULT_BYTES, partsOf, sizeOf } from '../../../src/surfaces/mcp/size.ts'

test('parts fit, lose nothing and split no character, in any script', () => {
  const unit = fc.constantFrom('a', ' ', '\n', '"', '\u0001', '米', '😀', 'x'.repeat(70))
  fc.assert(
    fc.property(fc.string({ unit, maxLength: 120, size: 'max' }), (text) => {
      const parts = partsOf(text, 60)
      expect(parts.join('')).toBe(text)
      expect(parts.filter((part) => sizeOf(part) > 62 || /\p{Cs}/u.test(part))).toEqual([])
    }),
  )
})

test('a line that is too long is cut between words, so that no figure is', () => {
  const parts = partsOf('17.000 '.repeat(100), 60)

  expect(parts.length).toBeGreaterThan(10)
  expect(parts.filter((part) => !/^(17\.000 )+$/.test(part))).toEqual([])
})

test('a file whose name ends like the id of a part has an id of its own', () => {
  for (const location of ['a.md', 'a.md#part=2', 'a.md#page=1'])
    for (const part of [1, 3]) expect(addressOf(idOf(location, part)).location).toBe(location)
})

test('a document’s URL names what its id does', () => {
  for (const location of ['a b/100%.md', 'a.md#part=2']) {
    expect(addressOf(urlOf(location))).toEqual({ location })
    expect(addressOf(urlOf(location, 3))).toEqual(addressOf(idOf(location, 3)))
  }
})

test('each part of a table is a table under its caption, and a hit names its own part', async () => {
  const read = (name, text) => readContent({ name, bytes: Buffer.from(text) })
  const rows = Array.from({ length: 900 }, (_, n) => [
    `Port ${n} | *${'east '.repeat(9)}*`,
    `${n}.5`,
  ])
  const source = { location: 'ports.csv', title: 'Ports' }
  const document = { source, ...(await read('ports.csv', `port,tonnes\n${rows.join('\n')}`)) }
  document.blocks.at(-1).table.caption = ['Exports (in thousands)']
  const excerpts = [...passagesOf(document)].map(({ excerpt }) => excerpt)
  const found = { excerpts: [excerpts.at(-1), excerpts[0]], places: [{}], skipped: [] }
  const documents = { open: async () => document, search: async () => found }
  const { results } = await searchTool(documents).call({ query: 'port' })
  const tables = []
  for (const { id } of results.toReversed()) {
    const { blocks } = await read('part.md', (await fetchTool(documents).call({ id })).text)
    tables.push(...blocks.flatMap(({ table }) => table ?? []))
  }

  expect(results.map(({ id }) => id)).toEqual(['ports.csv#part=2', 'ports.csv'])
  const head = { measure: { scale: 1000 }, columns: [{ heading: 'port' }, { heading: 'tonnes' }] }
  expect(tables).toMatchObject([head, head])
  expect(tables.flatMap((table) => table.rows.map(({ cells }) => cells))).toEqual(rows)
})

test('a report that is too long for one result says so, and its parts join to the whole', async () => {
  const outcome = {
    type: 'no-report',
    why: 'nothingFound',
    topic: 'cocoa',
    language: 'en',
    searched: [],
    caveats: Array.from({ length: 200 }, (_, n) => `“${n}” ${'was "not" read. '.repeat(9)}`),
    usage: { inputTokens: 0, outputTokens: 0, costUsd: 0, calls: {}, delegations: {} },
    durationMs: 0,
  }
  const tools = researchTools(async () => ({ status: async () => ({ state: 'done', outcome }) }))
  const { call } = tools.find(({ name }) => name === 'status')
  const first = await call({ id: 'a' })
  const parts = await Promise.all([1, 2, 3].map((part) => call({ id: 'a', part })))

  expect(first).toMatchObject({ markdown: toJson(outcome).markdown, parts: 3 })
  expect(first.note).toContain('did not fit')
  expect(JSON.parse(parts.map(({ text }) => text).join(''))).toEqual(toJson(outcome))
  expect(Math.max(...[first, ...parts].map(sizeOf))).toBeLessThan(MAX_RESULT_BYTES)
  await expect(call({ id: 'a', part: 4 })).rejects.toThrow('from 1 to 3')
})
