import type { Language } from '../i18n/language.ts'
import { messages } from '../i18n/messages.ts'
import { uniqueBy } from '../lib/text.ts'
import type { Datum, Line, Report } from './report.ts'

/** What a report's charts show, each point as a fact. Many stand in no sentence. */
export function chartPointsOf({ charts = [] }: Report, language: Language): Line[] {
  const points = charts.flatMap((chart) => chart.points).map((one) => factOf(one, language))
  return uniqueBy(points, ({ text }) => text)
}

export function factOf(datum: Datum, language: Language): Line {
  const { subject, measure, period, value, unit, citations } = datum
  const figure = value.toLocaleString(messages[language].locale, { maximumSignificantDigits: 15 })
  const text = `${subject}, ${measure}, ${period}: ${`${figure} ${unit}`.trim()}.`
  return { kind: 'fact', text, citations }
}
