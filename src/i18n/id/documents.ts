import type { documents as english } from '../en/documents.ts'

const UNITS = { page: 'halaman', slide: 'slide', row: 'baris', passage: 'kutipan' }

const number = (n: number): string => n.toLocaleString('id-ID')

export const documents: typeof english = {
  documents: {
    size: (pages, tables) =>
      [pages && `${pages} halaman`, tables && `${tables} tabel`].filter(Boolean).join(', '),
    rows: (n) => `${number(n)} baris`,
    columns: (headings) => `kolom: ${headings}`,
  },

  coverage: {
    read: (name, read, total, unit, partly) =>
      `${name}: dibaca ${number(read)} dari ${number(total)} ${UNITS[unit]}${partly > 0 ? `, dan sebagian dari ${partly} lainnya` : ''}.`,
    all: (name) => `${name}: dibaca seluruhnya.`,
    onlyParts: (name, partly, total, unit) =>
      `${name}: dibaca sebagian dari ${partly} di antara ${number(total)} ${UNITS[unit]}.`,
    skippedPages: (ranges, unit) => `Dilewati: ${UNITS[unit]} ${ranges}.`,
    skippedSections: (titles) => `Dilewati, seluruhnya atau sebagian: ${titles}.`,
    looked: (lookUps, passages, sources) =>
      passages === 0
        ? `Dilakukan ${lookUps} penelusuran, dan tidak ada kutipan yang ditemukan.`
        : `Dilakukan ${lookUps} penelusuran, dan dibaca ${passages} kutipan dari ${sources} sumber.`,
    wholeTable: (name, table) =>
      `${name} memuat tabel: ${table}. Isinya tidak dijumlahkan atau diurutkan.`,
    partOfTable: (name, table, shown) =>
      `${name} memuat tabel: ${table}. Hanya ${number(shown)} barisnya yang dikutip di sini, tanpa dijumlahkan atau diurutkan.`,
  },
}
