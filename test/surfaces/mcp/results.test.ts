import fc from 'fast-check'
import { expect, test } from 'vitest'
import { toJson } from '../../../src/report/text/outcome-json.ts'
import { addressOf, idOf } from '../../../src/surfaces/mcp/documents.ts'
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
