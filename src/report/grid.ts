import type { Language } from '../i18n/language.ts'

/** Each of the subjects on each of the measures. */
export interface Axes {
  subjects: string[]
  measures: string[]
}

export interface CellName {
  subject: string
  measure: string
}

/** The table that a request asks for. */
export interface Grid extends Axes {
  /** That of its names. */
  language: Language
  /** By slice, the cells that it is to fill. */
  slices: Record<number, Axes>
  /** By slice, the empty cells that it was sent after once more. */
  secondLooks: Record<number, CellName[]>
}

/** A figure as its source has it, so that it can be written in any language. */
export interface SourceAmount {
  /** Signed, and before its scale. */
  number: number
  decimals: number
  scale: number
  unit: string
  bound?: 'about' | 'above' | 'below'
}

/** What a finding puts into a cell. */
export interface Fill extends CellName {
  /** The researcher's words. They are shown only where there is no amount. */
  text: string
  amount?: SourceAmount
  period?: string
  cites: string[]
}

export function cellsIn({ subjects, measures }: Axes): CellName[] {
  return subjects.flatMap((subject) => measures.map((measure) => ({ subject, measure })))
}

function isSameName(one: string, other: string): boolean {
  const plain = (name: string): string => name.toLowerCase().replace(/[\s.,_-]/g, '')
  return plain(one) === plain(other)
}

export function isAmong(cells: CellName[], { subject, measure }: CellName): boolean {
  return cells.some((one) => isSameName(one.subject, subject) && isSameName(one.measure, measure))
}

/** A name keeps its first place and its first spelling. */
export function joinAxes(...all: (Partial<Axes> | undefined)[]): Axes {
  const joined = (axis: keyof Axes): string[] =>
    all
      .flatMap((axes) => axes?.[axis] ?? [])
      .filter((name, at, names) => names.findIndex((one) => isSameName(one, name)) === at)
  return { subjects: joined('subjects'), measures: joined('measures') }
}

export function without(axes: Axes, names: string[] = []): Axes {
  const isKept = (name: string): boolean => !names.some((one) => isSameName(one, name))
  return { subjects: axes.subjects.filter(isKept), measures: axes.measures.filter(isKept) }
}
