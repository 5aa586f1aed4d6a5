import { tag } from '../agents/prompt.ts'
import type { Slice } from '../db/tables/slices.ts'
import type { Finding } from '../evidence/finding.ts'
import type { Request } from '../evidence/request.ts'
import type { Language } from '../i18n/language.ts'

export function settingOf(language: Language): string {
  const name = new Intl.DisplayNames('en', { type: 'language' }).of(language)
  return `The report's language is ${name}. Today is ${new Date().toISOString().slice(0, 10)}.`
}

/** What every subagent is told, in place of the thread's history. */
export function sharedBrief({ topic, language, clarification }: Request): string {
  const clarified = clarification
    ? [tag('we-asked', clarification.question), tag('they-answered', clarification.answer)]
    : []
  return [settingOf(language), tag('request', topic), ...clarified].join('\n')
}

export function showFindings(findings: Finding[]): string {
  if (findings.length === 0) return 'Nothing was found.'
  return findings.map(({ text, cites }) => tag('finding', text, { cites: cites.join() })).join('\n')
}

/** Findings under the question that they answer, so that a slice with none shows as searched. */
export function showSlices(slices: readonly Slice[]): string {
  const shown = slices
    .filter(({ state }) => state === 'done')
    .map(({ question, findings }) => `${tag('searched-for', question)}\n${showFindings(findings)}`)
  return shown.join('\n\n')
}
