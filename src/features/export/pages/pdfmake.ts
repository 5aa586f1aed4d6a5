import { createRequire } from 'node:module'
import type { Family } from '../fonts.ts'

// @types/pdfmake would bring the browser's globals into the whole project, where they clash with Node's.

/** A node of a document definition. */
export type Content = Record<string, unknown>

interface Definition extends Content {
  content: Content[]
  footer(page: number, pages: number): Content
}

interface Pdfmake {
  setFonts(families: Record<string, Family>): void
  setUrlAccessPolicy(isAllowed: (url: string) => boolean): void
  setLocalAccessPolicy(isAllowed: (path: string) => boolean): void
  createPdf(definition: Definition): { getBuffer(): Promise<Uint8Array> }
}

const require = createRequire(import.meta.url)

export const pdfmake: Pdfmake = require('pdfmake')
