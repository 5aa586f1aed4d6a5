import { expect, test } from 'vitest'
import { pointerIn } from '../../src/commands/check.ts'
import { parseCommand } from '../../src/commands/grammar.ts'

test.each(['check the price of rice', 'cek harga beras'])('“%s” stays a topic', (topic) => {
  expect(parseCommand(topic, { canAnswer: true }).request).toMatchObject({ kind: 'report', topic })
  expect(pointerIn(topic)).toBeUndefined()
})

test.each(['check', 'Check this draft, please', 'tolong cek dokumen ini'])(
  '“%s” points at a file',
  (text) => {
    expect(pointerIn(text)).toBeDefined()
  },
)
