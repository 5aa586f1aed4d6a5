import { messages } from '../../i18n/messages.ts'
import { titleOf } from '../../report/document/from-outcome.ts'
import type { Format, MadeFile, Wanted } from '../../report/export.ts'
import type { Outcome } from '../../report/report.ts'
import { toJson } from '../../report/text/outcome-json.ts'
import { toMarkdown } from '../../report/text/outcome-markdown.ts'
import { altTextOf, chartTitleOf } from './chart/labels.ts'
import { inWorker } from './file-pool.ts'

const MAX_NAME_CHARACTERS = 80
/** Windows keeps these for devices, whatever the extension. */
const RESERVED_NAME = /^(?:con|prn|aux|nul|com\d|lpt\d)$/

export async function makeFile(outcome: Outcome, wanted: Wanted): Promise<MadeFile> {
  if ('chart' in wanted) return chartFile(outcome, wanted.chart)
  const title = titleOf(outcome)
  const bytes = await bytesOf(outcome, wanted.format, wanted.withEvidence)
  return { name: `${stemOf(title, outcome)}.${wanted.format}`, title, bytes }
}

export function asJson(outcome: Outcome): string {
  return `${JSON.stringify(toJson(outcome), null, 2)}\n`
}

async function bytesOf(
  outcome: Outcome,
  format: Format,
  withEvidence: boolean,
): Promise<Uint8Array> {
  if (format === 'json') return Buffer.from(asJson(outcome))
  if (format === 'csv') return Buffer.from((await import('./csv.ts')).toCsv(outcome))
  // Finding the figures in a long appendix takes 200 ms or more, so that too is a worker's job.
  if (format === 'md' && !withEvidence) return Buffer.from(toMarkdown(outcome))
  return inWorker(format, { outcome, withEvidence })
}

async function chartFile(outcome: Outcome, index: number): Promise<MadeFile> {
  const report = outcome.type === 'report' ? outcome.report : undefined
  const chart = report?.charts?.[index]
  if (!report || !chart) throw new RangeError(`The report has no chart at index ${index}.`)
  const { language } = outcome
  const title = chartTitleOf(chart, messages[language])
  return {
    name: `${stemOf(title, outcome)}-${index + 1}.png`,
    title,
    bytes: await inWorker('png', { chart, sources: report.sources, language }),
    altText: altTextOf(chart, messages[language]),
  }
}

function stemOf(title: string, { language }: Outcome): string {
  const words = title
    .normalize('NFKD')
    .replace(/\p{M}/gu, '')
    .toLowerCase()
    .match(/[a-z\d]+/g)
  const stem = (words ?? []).join('-').slice(0, MAX_NAME_CHARACTERS).replace(/-$/, '')
  return stem && !RESERVED_NAME.test(stem) ? stem : messages[language].exported.fileName
}
