import type { Language } from '../../i18n/language.ts'

export interface Figure {
  text: string
  isYear: boolean
}

export function unsupportedFigures(
  claim: string,
  _language: Language,
  evidence: readonly string[],
): Figure[] {
  const digits = (text: string): string[] => text.match(/\d+(?:[.,]\d+)*/g) ?? []
  const known = new Set(evidence.flatMap(digits))
  return digits(claim)
    .filter((text) => !known.has(text))
    .map((text) => ({ text, isYear: /^(?:19|20)\d\d$/.test(text) }))
}
