import { setImmediate as nextTurn } from 'node:timers/promises'
import { lookUp } from '../i18n/dictionary.ts'
import { LANGUAGES, type Language } from '../i18n/language.ts'
import { checkFigures } from '../report/figures/check.ts'
import type { Grammar } from '../threads/commands/grammar.ts'

const SAMPLES: Record<Language, string> = {
  en: 'Sales of electric cars rose 12.5% to 43,188 units in 2024, worth $1.2 billion.',
  id: 'Penjualan mobil listrik naik 12,5% menjadi 43.188 unit pada 2024, senilai Rp1,2 triliun.',
}

/**
 * Does what the first request would otherwise wait for: V8 compiles a pattern at its first uses, and
 * the dictionary is indexed at its own. A request that arrives meanwhile waits for one step at most.
 */
export async function warmUp(grammar: Pick<Grammar, 'parse'>): Promise<void> {
  for (const language of LANGUAGES) {
    const text = SAMPLES[language]
    const steps = [
      () => grammar.parse(text, { canAnswer: true }),
      () => lookUp([], language),
      () => checkFigures(text, language, [{ text }]),
    ]
    for (const step of steps) await nextTurn().then((): unknown => step())
  }
}
