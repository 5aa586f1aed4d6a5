import { type Cell, writeXlsx } from 'hucre'
import Papa from 'papaparse'
import { z } from 'zod'
import type { Language } from '../src/i18n/language.ts'

// A data set's table or paragraph, saved as somebody would have saved it.

export const FORMATS = ['csv', 'md', 'xlsx'] as const

export const Source = z.object({
  title: z.string(),
  caption: z.string().optional(),
  table: z.array(z.array(z.string())).optional(),
  text: z.string().optional(),
})
type Source = z.infer<typeof Source>

/** Such as $(1,250.5), -4 and (13)%, once its marks are the English ones. */
const NUMBER = /^(\$?) ?([(-]?)(\$?)(\d{1,3}(?:,\d{3})+|0|[1-9]\d*)(?:\.(\d+))? ?(%?)(\)?) ?(%?)$/

/** `notation` is that of the table's own numbers. */
export async function fileOf(
  { title, caption = '', table = [], text = '' }: Source,
  format: (typeof FORMATS)[number],
  notation: Language,
): Promise<Uint8Array> {
  if (format === 'md') {
    const [head, ...body] = table
    const rows = head ? [head, head.map(() => '---'), ...body] : []
    const lines = rows.map((row) => `| ${row.join(' | ')} |`).join('\n')
    return Buffer.from([title && `# ${title}`, caption, text, lines].filter(Boolean).join('\n\n'))
  }
  const rows = [...[title, caption, text].filter(Boolean).map((line) => [line]), ...table]
  if (format === 'csv') return Buffer.from(Papa.unparse(rows))
  const cells = new Map(
    rows.flatMap((row, y) =>
      row.flatMap((written, x) => {
        const cell = numberCell(notation === 'id' ? withEnglishMarks(written) : written)
        return cell ? [[`${y},${x}`, cell] as const] : []
      }),
    ),
  )
  return writeXlsx({ sheets: [{ name: 'Sheet1', rows, cells }] })
}

function withEnglishMarks(written: string): string {
  return written.replace(/[.,]/g, (mark) => (mark === '.' ? ',' : '.'))
}

/** A number, with the format that shows it as it was written. */
function numberCell(written: string): Partial<Cell> | undefined {
  const [, before, sign, after, whole, decimals = '', inner, closing, outer] =
    NUMBER.exec(written.trim()) ?? []
  if (!whole || (sign === '(') !== (closing === ')')) return undefined
  const percent = inner || outer ? '%' : ''
  const size = Number(`${whole.replaceAll(',', '')}.${decimals}0e${percent ? -2 : 0}`)
  const digits =
    (whole.includes(',') ? '#,##0' : '0') + (decimals && `.${'0'.repeat(decimals.length)}`)
  const form = `${before || after ? '"$"' : ''}${digits}${percent}`
  const numFmt = sign === '(' ? `${form};(${form})` : form
  return { type: 'number', value: sign ? -size : size, style: { numFmt } }
}
