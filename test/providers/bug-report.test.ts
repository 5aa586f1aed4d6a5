import { expect, test } from 'vitest'
import { isBugByLabels, wordsIn } from '../../src/providers/repository/bug-report.ts'

test.each([
  ['Aplikasi force close saat checkout', [], undefined],
  ['Nggak bisa login', [], undefined],
  ['500 on /checkout', [], undefined],
  ['TypeError in the address form', [], undefined],
  ['Address lookup fails', [], undefined],
  ['The export page', ['kind/bug'], true],
  ['Improve error handling docs', [], undefined],
  ['Errors should be friendlier', ['enhancement'], false],
  ['Dark mode', ['debugging'], undefined],
])('whether the labels of “%s”, %j, make it a bug report: %s', (title, labels, isBug) => {
  expect(isBugByLabels({ title, labels })).toBe(isBug)
})

test('a template’s words are not the reporter’s', () => {
  const body =
    '### What happened?\n\nIt broke\n\n### Logs\n\n_No response_\n- [x] I agree\n<!-- a b -->'

  expect(wordsIn({ title: 'Help !', body })).toBe(3)
})
