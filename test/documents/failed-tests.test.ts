import { Readable } from 'node:stream'
import { expect, test } from 'vitest'
import { excerptOf } from '../../src/documents/logs/excerpt.ts'

const EXIT = '##[error]Process completed with exit code 1.'
const VITEST = ' FAIL  test/cart.test.ts > cart > adds\nAssertionError: expected 1 to be 2'
const testsIn = async (log) =>
  (await excerptOf(Readable.from([Buffer.from(`${log}\n${EXIT}`)]))).tests

test.each([
  ['Vitest', `${VITEST}\n Tests  1 failed | 3 passed (4)`, 'test/cart.test.ts > cart > adds'],
  ['Jest', 'FAIL a.test.js (5 s)\n  ● Console\n  ● cart › adds', 'a.test.js › cart › adds'],
  ['Mocha', '  1) adds\n  1 failing\n\n  1) cart\n     adds:\n  Error: no', 'cart adds'],
  ['pytest', 'FAILED t/a.py::test_add[a - b] - assert 1 == 2', 't/a.py::test_add[a - b]'],
  ['unittest', 'FAIL: test_add (t.Cart)\nFAILED (failures=1)', 'test_add (t.Cart)'],
  ['Go', '--- FAIL: TestAdd (0.01s)\nFAIL\nFAIL\tshop/cart\t0.2s', 'shop/cart TestAdd'],
  ['Cargo', 'test cart::adds ... FAILED\nerror: test failed, to rerun pass', 'cart::adds'],
  ['Surefire', '[ERROR] a.CartTest.adds -- Time elapsed: 0.1 s <<< FAILURE!', 'a.CartTest.adds'],
  ['Gradle', 'CartTest > adds() FAILED\n> Task :app:test FAILED', 'CartTest > adds()'],
  ['.NET', '  Failed Shop.Cart.Adds [12 ms]', 'Shop.Cart.Adds'],
  ['GoogleTest', '[  FAILED  ] Cart.Adds (0 ms)\n[  FAILED  ] 1 test, listed below:', 'Cart.Adds'],
  ['RSpec', 'rspec ./spec/cart_spec.rb:4 # Cart adds', 'spec/cart_spec.rb Cart adds'],
  ['Minitest', 'Failure:\nCartTest#test_adds [test/cart.rb:4]:', 'CartTest#test_adds'],
  ['PHPUnit', 'There was 1 failure:\n1) A::adds\nThere was 1 risky test:\n1) A::sums', 'A::adds'],
  ['Playwright', '  1) [webkit] › a.spec.ts:3:1 › adds ───', '[webkit] › a.spec.ts › adds'],
  ['TAP', 'not ok 3 - adds\nnot ok 4 - sums # TODO', 'adds'],
  ['node:test', '✖ adds (1.2ms)\n✖ failing tests:', 'adds'],
])('the test that failed under %s is named', async (_, log, name) => {
  expect(await testsIn(log)).toMatchObject({ names: [name], isAll: true })
})

test('a task, a package, a linter’s count and a numbered line are no tests', async () => {
  const log =
    '> Task :lint FAILED\nFAIL\tshop [build failed]\n✖ 2 problems\n1) Run it:\n● shop.service'
  expect(await testsIn(log)).toMatchObject({ names: [], isAll: false })
})

test.each([
  ['a compiler’s error', `${VITEST}\nsrc/a.ts(3,1): error TS2322: Wrong type`],
  ['a file that did not load', `${VITEST}\n FAIL  test/b.test.ts [ test/b.test.ts ]`],
  ['more failures than names', `${VITEST}\n Tests  2 failed (2)`],
  ['an error before the tests', `Error: no database\n${VITEST}`],
  ['an error after the summary', `${VITEST}\n Tests  1 failed (1)\nError: upload refused`],
  ['another failed step', `${VITEST}\n${EXIT}\n##[group]Run lint\n##[endgroup]\nbad style`],
  ['a package with no failed test', '--- FAIL: TestA (0s)\nFAIL\ta\t1s\nFAIL\tb\t1s'],
])('tests are not all that failed where there is %s', async (_, log) => {
  expect(await testsIn(log)).toMatchObject({ names: [expect.any(String)], isAll: false })
})
