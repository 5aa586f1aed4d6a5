import { z } from 'zod'
import type { TextItem } from '../document.ts'
import { LETTER_WIDTH } from './pdf-lines.ts'

// What is typed into a form is kept apart from the text of its page.

const Field = z.object({
  fieldType: z.enum(['Tx', 'Ch', 'Btn']),
  fieldValue: z.union([z.string(), z.array(z.string())]).nullish(),
  rect: z.tuple([z.number(), z.number(), z.number(), z.number()]),
  hidden: z.literal(false).optional(),
  password: z.literal(false).optional(),
  pushButton: z.literal(false).optional(),
  /** The value of a check box, and of a radio button, when it is chosen. */
  exportValue: z.string().nullish(),
  buttonValue: z.string().nullish(),
  options: z.array(z.object({ exportValue: z.string(), displayValue: z.string() })).catch([]),
})
type Field = z.infer<typeof Field>

const USUAL_SIZE = 10

/** Puts each field's value after its label, which is the text to its left or else above it. */
export function withFieldValues(items: TextItem[], annotations: unknown[]): TextItem[] {
  const fields = annotations
    .flatMap((annotation) => Field.safeParse(annotation).data ?? [])
    .sort((one, other) => one.rect[0] - other.rect[0])
  const printed = items.filter(({ str, isTurned }) => /[\p{L}\d]/u.test(str) && !isTurned)
  const byNeighbour = new Map<TextItem | undefined, Field[]>()
  for (const field of fields) {
    const neighbour = neighbourOf(field, printed)
    if (!byNeighbour.get(neighbour)?.push(field)) byNeighbour.set(neighbour, [field])
  }
  const filled = items.flatMap((item) => {
    const own = byNeighbour.get(item) ?? []
    const [only, second] = own
    if (only && !second && only.fieldType !== 'Btn') return [withValue(item, textOf(only))]
    // Several fields on one line are a row of a table, and stay where they are.
    return [item, ...own.map((field) => itemOf(field, item))].sort((one, other) => one.x - other.x)
  })
  return [...filled, ...(byNeighbour.get(undefined) ?? []).map((field) => itemOf(field))]
}

function withValue(label: TextItem, value: string): TextItem {
  const name = label.str.replace(/(?<![\s._])[\s._]+$/, '')
  return value ? { ...label, str: `${name}${/[:?]$/.test(name) ? '' : ':'} ${value}` } : label
}

function itemOf(field: Field, neighbour?: TextItem): TextItem {
  const [left, bottom, right, top] = field.rect
  const { fontSize = USUAL_SIZE, font } = neighbour ?? {}
  const y = neighbour && isLevel(field, neighbour) ? neighbour.y : (top + bottom - fontSize) / 2
  const str = textOf(field)
  const width = Math.min(right - left, str.length * fontSize * LETTER_WIDTH)
  return { str, x: left, y, width, fontSize, font, hasEOL: true }
}

function textOf({ fieldType, fieldValue, exportValue, buttonValue, options }: Field): string {
  if (fieldType === 'Btn')
    return fieldValue && fieldValue === (exportValue ?? buttonValue) ? '[x]' : '[ ]'
  const shown = (value: string): string =>
    options.find((option) => option.exportValue === value)?.displayValue ?? value
  return [fieldValue ?? []].flat().map(shown).join(', ').trim()
}

/** A box to tick more often stands before its label. */
function neighbourOf(field: Field, items: TextItem[]): TextItem | undefined {
  const [left, , right, top] = field.rect
  const level = items.filter((item) => isLevel(field, item)).sort((one, other) => one.x - other.x)
  const next = level.find(({ x, fontSize }) => x >= right - 1 && x < right + 2 * fontSize)
  const above = items
    .filter(({ x, y, width }) => y >= top && x < right && x + width > left)
    .filter(({ y, fontSize }) => y - top < 2 * fontSize)
    .sort((one, other) => one.y - other.y || other.x - one.x)
  const previous = level.findLast(({ x }) => x < left)
  return (field.fieldType === 'Btn' ? next : undefined) ?? previous ?? above[0]
}

function isLevel({ rect: [, bottom, , top] }: Field, { y, fontSize }: TextItem): boolean {
  return y + fontSize / 3 > bottom && y + fontSize / 3 < top
}
