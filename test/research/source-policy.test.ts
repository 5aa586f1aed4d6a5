import { expect, test } from 'vitest'
import { ANYWHERE, NO_WEB } from '../../src/report/scope.ts'
import { sourcePolicyOf } from '../../src/research/source-policy.ts'

function policyFor(topic, heard = []) {
  let narrowings = []
  return sourcePolicyOf({
    thread: { channel: 'T1:C1' },
    request: { kind: 'report', topic },
    kindOf: () => ({}),
    channelScope: ANYWHERE,
    asked: [],
    heard: () => heard,
    narrowings: () => narrowings,
    store: async (stored) => {
      narrowings = stored
    },
    attached: { read: [], skipped: [] },
    messages: { all: () => [] },
    takesFiles: true,
  })
}

test.each([
  ['Don’t search the web for the merger’s price', []],
  ['merger price', ['please don’t search the web for that']],
  ['harga akuisisi', ['jangan cari di web soal itu']],
])('“%s” with the replies %j closes the web before any model has read it', (topic, heard) => {
  expect(policyFor(topic, heard).scope().areas).toEqual(NO_WEB)
})

test.each([
  [
    ['thread', 'web'],
    ['thread', 'web'],
  ],
  [['any', 'library'], ['library']],
  [['web', 'no-web'], NO_WEB],
  [['any', 'any'], undefined],
])('slices of one step that are limited to %j may use %j', async (limits, areas) => {
  const policy = policyFor('merger price')
  await policy.limit(limits)

  expect(policy.scope().areas).toEqual(areas)
})
