import { documentOf } from '../../report/document/from-outcome.ts'
import type { Outcome } from '../../report/report.ts'
import { toMarkdown } from '../../report/text/outcome-markdown.ts'
import { appendixMarkdown } from './appendix-markdown.ts'
import type { Drawing } from './chart/draw.ts'
import { layOut } from './pages/from-document.ts'

interface Order {
  outcome: Outcome
  withEvidence: boolean
}

export async function pdf({ outcome, withEvidence }: Order): Promise<Uint8Array> {
  const { toPdf } = await import('./pages/pdf.ts')
  return toPdf(await layOut(outcome, withEvidence))
}

export async function docx({ outcome, withEvidence }: Order): Promise<Uint8Array> {
  const { toDocx } = await import('./pages/docx.ts')
  return toDocx(await layOut(outcome, withEvidence))
}

export async function xlsx({ outcome }: Order): Promise<Uint8Array> {
  const { toXlsx } = await import('./workbook/xlsx.ts')
  return toXlsx(documentOf(outcome))
}

export async function pptx({ outcome }: Order): Promise<Uint8Array> {
  const { toPptx } = await import('./slides/pptx.ts')
  return toPptx(documentOf(outcome))
}

export function md({ outcome, withEvidence }: Order): Uint8Array {
  return Buffer.from(toMarkdown(outcome) + (withEvidence ? appendixMarkdown(outcome) : ''))
}

export async function png(drawing: Drawing): Promise<Uint8Array> {
  const { drawChart } = await import('./chart/draw.ts')
  return (await drawChart(drawing)).bytes
}
