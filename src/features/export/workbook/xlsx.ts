import type { ReportDocument } from '../../../report/document/document.ts'

export function toXlsx(_document: ReportDocument): Promise<Uint8Array> {
  throw new Error('This format is not written yet.')
}
