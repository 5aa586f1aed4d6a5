import { unique } from '../text.ts'
import { siteNamesIn } from './links.ts'
import { withOperators, withoutOperators } from './operators.ts'
import { ANYWHERE } from './scope.ts'

const BAN =
  /\b(?:never|not|no|avoid|ban(?:ned)?|block(?:ed)?|exclude|skip|ignore|jangan|hindari|(?:di)?larang|blokir|abaikan|tanpa|bukan|tidak)\b(?! (?:forget|only|just|lupa|hanya))|n['’]t\b(?! forget)/i
/** Where a note turns from what it forbids to something else. */
const TURN =
  /[;!]|\. |\b(?:but|except|other than|instead|prefer|always|tapi|tetapi|melainkan|kecuali|selain|utamakan|selalu)\b|, (?=use|cite|pakai|gunakan)/i

/** The sites that a channel's note bans: by `-site:`, or in words, as in "never cite example.com". */
export function sitesBannedIn(note: string): string[] {
  const text = withoutOperators(note).replace(/\bwikipedia\b(?!\.\w)/gi, 'wikipedia.org')
  const inWords = text.split(TURN).flatMap((clause) => {
    const at = clause.search(BAN)
    if (at < 0) return []
    const after = siteNamesIn(clause.slice(at))
    // "example.com is not reliable"
    return after.length > 0 ? after : siteNamesIn(clause.slice(0, at))
  })
  return unique([...withOperators(ANYWHERE, note, new Date()).notSites, ...inWords])
}
