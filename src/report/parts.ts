import { z } from 'zod'
import {
  type WrittenDraft,
  type WrittenStatement,
  writtenDraft,
  writtenStatements,
} from './draft.ts'

// A long report is written in parts: each section of its outline, and then what goes around them.

/** What the writer returns for one section of an outline. */
export type WrittenPart = Pick<WrittenDraft, 'sections' | 'disagreements'>

/** This shape is stored. */
export interface OutlinedSection {
  /** A few words. Its heading is written with it. */
  topic: string
  covers: string
  /** The texts of the findings that it tells. No other section does. */
  findings: string[]
  /** Those that an earlier section tells, and that this one compares or calculates with. */
  shared?: string[]
  words: number
  written?: WrittenPart
  revision?: WrittenPart
}

export interface Parts {
  /** A short report has none. */
  sections: WrittenPart[]
  /** All of a short report. Of a long one, the title, the summary and the recommendations. */
  main: WrittenDraft
}

export const UNWRITTEN: WrittenDraft = { answer: [], sections: [], disagreements: [], gaps: [] }

/** A writer that is used to whole reports may open a section in "answer". */
export const writtenPart: z.ZodType<WrittenPart> = z
  .object({ ...writtenDraft.shape, answer: writtenStatements })
  .transform(({ answer, sections: [first, ...rest], disagreements }) => ({
    sections: [{ ...first, body: [...answer, ...(first?.body ?? [])] }, ...rest],
    disagreements,
  }))
  .refine(
    ({ sections }) => sections.some(({ body, table }) => body.length > 0 || table),
    'Give "sections", with a statement in a "body"',
  )

export function partsOf(main: WrittenDraft, outline: OutlinedSection[] = []): Parts {
  return { main, sections: outline.map(({ written }) => written ?? UNWRITTEN) }
}

/** One draft, in which the main part names the statement `a` of the second section `s2.a`. */
export function joined({ main, sections }: Parts): WrittenDraft {
  const parts = [...sections.map((part, at) => withPrefix(part, `s${at + 1}.`)), main]
  return {
    ...main,
    sections: parts.flatMap((part) => part.sections),
    disagreements: parts.flatMap((part) => part.disagreements),
  }
}

/** Every statement gets an id, since the main part may come to rest on any. */
function withPrefix({ sections, disagreements }: WrittenPart, prefix: string): WrittenPart {
  let unnamed = 0
  const renamed = (statement: WrittenStatement): WrittenStatement => ({
    ...statement,
    id: prefix + (statement.id || `_${++unnamed}`),
    basis: statement.basis.map((id) => prefix + id),
  })
  return {
    sections: sections.map((section) => ({ ...section, body: section.body.map(renamed) })),
    disagreements: disagreements.map(renamed),
  }
}
