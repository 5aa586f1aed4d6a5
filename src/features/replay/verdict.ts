import type { Language } from '../../i18n/language.ts'
import { messages } from '../../i18n/messages.ts'
import type { Evidence } from '../../report/figures/evidence.ts'
import { type Unknown, unclear } from './fate.ts'
import type { Edit } from './restate.ts'
import type { Change } from './types.ts'

/** What a replay makes of one part of a claim: a figure, a calculation, or a sentence that it rests on. */
export type Verdict =
  | Unknown
  | { type: 'holds'; remark?: string; around?: readonly Evidence[] }
  /** `edits` would make the claim true again, if code can write them. */
  | {
      type: 'changed'
      changes: Change[]
      reasons: string[]
      edits?: Edit[]
      around?: readonly Evidence[]
    }

export function changed(
  changes: Change[],
  language: Language,
  edits?: Edit[],
): Verdict & { type: 'changed' } {
  return {
    type: 'changed',
    changes,
    reasons: changes.map((one) => changeText(one, language)),
    edits,
  }
}

/** For inputs that give nothing now, as a growth from zero does. */
export function withoutResult(changes: Change[], from: string, language: Language): Verdict {
  const words = messages[language].replay
  const { reasons } = changed(changes, language)
  return {
    type: 'changed',
    changes: [...changes, { label: words.result, from }],
    reasons: [...reasons, words.noResult(from)],
  }
}

/** For a change in a place that the claim may not rest on. */
export function perhaps({ reasons }: { reasons: string[] }, language: Language): Unknown {
  return unclear(messages[language].replay.perhaps(reasons.join(' ')))
}

function changeText({ label, from, to }: Change, language: Language): string {
  const words = messages[language].replay
  return to === undefined ? words.lost(label, from) : words.revised(label, from, to)
}

export function slight(changes: Change[], language: Language): Verdict & { type: 'holds' } {
  const words = messages[language].replay
  const remark = changes.map(({ label, from, to = '' }) => words.slight(label, from, to)).join(' ')
  return { type: 'holds', remark }
}
