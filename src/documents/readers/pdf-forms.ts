import { z } from 'zod'
import type { TextItem } from './pdf-lines.ts'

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
  const neighbours = fields.map((field) => neighbourOf(field, printed))
  const before = new Map<TextItem | undefined, TextItem[]>()
  const after = new Map<TextItem | undefined, TextItem[]>()
  fields.forEach((field, position) => {
    const str = textOf(field)
    if (!str) return
    const neighbour = neighbours[position]
    const [left, bottom, right, top] = field.rect
    const { fontSize = USUAL_SIZE, font } = neighbour ?? {}
    const y = neighbour && isLevel(field, neighbour) ? neighbour.y : (top + bottom - fontSize) / 2
    const value = { str, x: left, y, width: right - left, fontSize, font, hasEOL: true }
    const isOnly = neighbours.indexOf(neighbour) === neighbours.lastIndexOf(neighbour)
    const isLabelled = neighbour && isOnly && field.fieldType !== 'Btn'
    const side = neighbour && neighbour.x >= right - 1 ? before : after
    side.set(neighbour, [
      ...(side.get(neighbour) ?? []),
      isLabelled ? joinedTo(neighbour, value) : value,
    ])
  })
  const placed = items.flatMap((item) => [
    ...(before.get(item) ?? []),
    item,
    ...(after.get(item) ?? []),
  ])
  return [...placed, ...(after.get(undefined) ?? [])]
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

function joinedTo(label: TextItem, value: TextItem): TextItem {
  const str = /[\p{L})]$/u.test(label.str.trim()) ? `: ${value.str}` : ` ${value.str}`
  return { ...value, str, x: label.x + label.width, y: label.y, width: 0 }
}
