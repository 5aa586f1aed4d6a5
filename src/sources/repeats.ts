import { termsOf } from './terms.ts'

const MIN_SHARED = 0.7

// Words that ask for the same thing again, harder.
const FILLER = new Set(
  termsOf(
    'again also additional another current data detail detailed details facts figures find further ' +
      'information info latest more numbers recent research search statistics update updated ' +
      'angka cari detail fakta informasi lagi lanjut lebih lengkap rinci riset statistik tambahan ' +
      'terbaru terkini',
  ),
)

/**
 * Whether a query or a slice asks for what an earlier one did: it brings no new term and keeps most
 * of the old ones. Overlap alone would not do, since one brand or one year can be all that differs.
 */
export function isRepeat(text: string, earlier: string): boolean {
  const terms = meaningfulTerms(text)
  const earlierTerms = meaningfulTerms(earlier)
  const bringsNothing = [...terms].every((term) => earlierTerms.has(term))
  return bringsNothing && terms.size >= earlierTerms.size * MIN_SHARED
}

function meaningfulTerms(text: string): Set<string> {
  return new Set(termsOf(text).filter((term) => !FILLER.has(term)))
}
