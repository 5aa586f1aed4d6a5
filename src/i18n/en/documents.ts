import { count } from './count.ts'

type Unit = 'page' | 'slide' | 'row' | 'passage'

const number = (n: number): string => n.toLocaleString('en-GB')
const counted = (n: number, unit: string): string => `${number(n)} ${unit}${n === 1 ? '' : 's'}`

export const documents = {
  documents: {
    size: (pages: number | undefined, tables: number) =>
      [pages && count(pages, 'page'), tables && count(tables, 'table')].filter(Boolean).join(', '),
    rows: (n: number) => counted(n, 'row'),
    columns: (headings: string) => `columns: ${headings}`,
  },

  coverage: {
    read: (name: string, read: number, total: number, unit: Unit, partly: number) =>
      `${name}: read ${number(read)} of ${counted(total, unit)}${partly > 0 ? `, and parts of ${partly} more` : ''}.`,
    all: (name: string) => `${name}: read all of it.`,
    onlyParts: (name: string, partly: number, total: number, unit: Unit) =>
      `${name}: read parts of ${partly} of ${counted(total, unit)}.`,
    skippedPages: (ranges: string, unit: Unit) => `Skipped: ${unit}s ${ranges}.`,
    skippedSections: (titles: string) => `Skipped, whole or in part: ${titles}.`,
    looked: (lookUps: number, passages: number, sources: number) =>
      passages === 0
        ? `Made ${count(lookUps, 'look-up')}, and found no passage.`
        : `Made ${count(lookUps, 'look-up')}, and read ${count(passages, 'passage')} of ${count(sources, 'source')}.`,
    wholeTable: (name: string, table: string) =>
      `${name} has a table: ${table}. Nothing in it was added up or ranked.`,
    partOfTable: (name: string, table: string, shown: number) =>
      `${name} has a table: ${table}. Only ${number(shown)} of its rows ${shown === 1 ? 'is' : 'are'} quoted here, and nothing was added up or ranked.`,
  },
}
