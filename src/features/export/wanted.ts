import { FORMATS, type Format } from '../../report/export.ts'

// The one sentence that asks for a file: [can I] [get] [this] [as a] FORMATS [with evidence]. It counts
// only as a whole message. Any other wording is for the supervisor, who proposes the command.

const NAMES: Record<Format, string[]> = {
  pdf: ['pdf'],
  docx: ['docx', 'doc', 'word'],
  xlsx: ['xlsx', 'excel', 'spreadsheet', 'workbook'],
  pptx: ['pptx', 'ppt', 'powerpoint', 'slides', 'slide', 'deck'],
  md: ['md', 'markdown'],
  csv: ['csv'],
  json: ['json'],
}

const NAME = `(?:an? )?(?:${Object.values(NAMES).flat().join('|')})(?: ?nya)?(?: (?:file|version|document|format))?`
const PLEASE = '(?:(?:please|pls|thanks|dong|ya|too|juga) ){0,2}'
const PARTS = [
  // "Ini PDF-nya" offers a file.
  '(?!(?:this|that|the|ini|itu) )',
  '(?:(?:can|could|would) (?:i|we|you) |(?:i|we) (?:want|need) |(?:tolong|mohon|bisa|boleh) )?',
  PLEASE,
  '(?:(?:get|have|give|send|make|export|download|save|minta|kirim(?:kan)?|buat(?:kan)?|(?:di)?jadikan|(?:di)?ekspor|unduh|simpan)(?: me| us)? )?',
  '(?:(?:this|that|it|(?:the|this) (?:report|findings)|(?:laporan|temuan)(?:nya)?(?: ini)?|ini) )?',
  '(?:(?:as|to|in|into|the|both|sebagai|ke|jadi|dalam|bentuk|versi|format|file) ){0,3}',
  `(?<names>${NAME} (?:(?:(?:and|plus|dan|serta) )?${NAME} ){0,6})?`,
  PLEASE,
  '(?:(?:(?<with>with|and|plus|dengan|beserta|dan)|without|no|tanpa) (?:the )?(?:evidence|appendix|quotes|passages|bukti(?:nya)?|lampiran|kutipan) )?',
  PLEASE,
]
const REQUEST = new RegExp(`^${PARTS.join('')}$`)

/** The files that a message asks for, such as "docx with evidence" or "can I get this as a PDF?". */
export function fileAskedIn(
  text: string,
): { formats: Format[]; withEvidence: boolean } | undefined {
  const words = text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? []
  const parts = REQUEST.exec(words.map((word) => `${word} `).join(''))?.groups
  if (!parts) return undefined
  const named = (parts.names ?? '').replaceAll('nya ', ' ').split(' ')
  return {
    formats: FORMATS.filter((format) => NAMES[format].some((name) => named.includes(name))),
    withEvidence: parts.with !== undefined,
  }
}
