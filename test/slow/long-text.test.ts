import { expect, it } from 'vitest'
import { unsupportedFigures } from '../../src/report/figures/check.ts'

// Quadratic work on these would outlast the test's time limit many times over.
it.each(['9', '1,', '1.', '1-', '1 000 ', '(%', 'dua puluh ', '5 to ', 'a', ' ', 'http://'])(
  'reads a very long run of "%s"',
  (piece) => {
    const run = piece.repeat(100_000 / piece.length)
    const figures = unsupportedFigures(`${run}\nIt costs €77.`, 'en', [run])
    expect(figures.at(-1)?.text).toBe('€77')
  },
)
