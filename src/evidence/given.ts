import { ADDRESS, isWebAddress, siteNamesIn } from './links.ts'
import { withoutOperators } from './operators.ts'

// What people say of the links and files that they give, in English and Indonesian.

/** A file as a surface names it. */
export interface GivenFile {
  name: string
  /** Where the surface keeps it. */
  url: string
  size: number
}

const anyOf = (...forms: string[]): RegExp => new RegExp(`\\b(?:${forms.join('|')})`, 'i')

const FILE =
  '(?:files?|pdfs?|spreadsheets?|workbooks?|excel|csvs?|xlsx|docx|pptx|docs?|documents?|decks?|' +
  'slides|attachments?|berkas|dokumen|lampiran|presentasi)\\b'
const THING = `(?:${FILE}|(?:links?|urls?|pages?|articles?|sources?|tautan|halaman|artikel|sumber)\\b)`
const THESE = `(?:(?:these|this|those|my|both|the attached|the given)(?: \\w+)? ${THING}|the ${FILE})`
const THING_INI = `${THING}(?:-\\w+)?(?: \\w+)? (?:ini|itu|berikut|tersebut|terlampir|di atas)\\b`
const ALONE = '(?:these|those|this|the attached|ini|itu)(?=$|[.,:;!]| https?:)'

const ATTACHED = anyOf(
  `the attached\\b(?! (?:to|house|garage))|see attached|attached ${FILE}|${FILE} attached|in the attachment`,
  "I(?:['’]ve| have)?(?: just)? (?:attached|uploaded)",
  'terlampir|lampiran (?:ini|berikut)|(?:saya|aku|kami) (?:lampirkan|unggah)',
)
const POINTED_AT = anyOf(`(?:this|these) ${FILE}(?! format| type)`, `${FILE} (?:ini|berikut)\\b`)
const ONLY = anyOf(
  `only (?:use |using |from |(?:based )?on )?${THESE}|${THESE} only\\b`,
  `(?:use only|only use|using only) ${ALONE}|use (?:these|those|this) only`,
  `hanya (?:\\w+ )?${THING_INI}|${THING_INI} (?:saja|aja)|hanya (?:pakai|gunakan|dari) (?:lampiran|${ALONE})`,
  `(?:pakai|gunakan) (?:ini|itu|lampiran) (?:saja|aja)|(?:pakai|gunakan) hanya ${ALONE}`,
)
const BEYOND = anyOf(
  "(?<!not |n['’]t |never )(?:search (?:the web|everywhere|elsewhere)|use other sources)",
  '(?<!jangan )(?:cari (?:juga )?di (?:web|internet|mana saja)|pakai sumber lain)',
)
const SUMMARY = anyOf(
  'summar|tl;?dr|key (?:points|takeaways)|(?:me)?(?:ringkas|rangkum)|poin (?:utama|penting)',
)

/** Whether a text speaks of something attached. In a follow-up, "this document" may be a source. */
export function speaksOfFile(text: string, { isFollowUp }: { isFollowUp: boolean }): boolean {
  return ATTACHED.test(text) || (!isFollowUp && POINTED_AT.test(text))
}

/** True for "use only these", false for "search the web too", and undefined if it says neither. */
export function confinesToGiven(text: string): boolean | undefined {
  if (ONLY.test(text)) return true
  return BEYOND.test(text) ? false : undefined
}

/** Whether it asks for the gist of what it gives, for which no query would find the passages. */
export function asksForGist(text: string): boolean {
  const isPointing = linksIn(text).length > 0 || speaksOfFile(text, { isFollowUp: false })
  const words = searchWordsOf(text).match(/\p{L}+/gu) ?? []
  return (
    (SUMMARY.test(text) && (isPointing || words.length <= 3)) || (isPointing && words.length === 0)
  )
}

/** Slack shows a pasted link without its scheme. A link to Slack itself would give its login page. */
export function linksIn(text: string): string[] {
  const links = [...withoutOperators(text).matchAll(ADDRESS)].flatMap(([found]) => {
    const address = withoutTrailingMarks(found)
    if (isWebAddress(address)) return address
    const isBare =
      /^[\w.-]+(?:[/?]|$)/.test(address) && siteNamesIn(address.split('/')[0] ?? '').length > 0
    return isBare ? `https://${address}` : []
  })
  return links.filter((link) => URL.canParse(link) && !/\.slack\.com$/.test(new URL(link).hostname))
}

/** What is left to search for. */
export function searchWordsOf(text: string): string {
  return withoutOperators(withoutOperators(text).replace(ADDRESS, ' '))
}

/** A closing bracket belongs to the address only if the address opened it. */
function withoutTrailingMarks(found: string): string {
  const address = found.replace(/[.,;:!?'"”’]{1,5}$/, '')
  const isUnopened = address.endsWith(')') && address.split(')').length > address.split('(').length
  return isUnopened ? withoutTrailingMarks(address.slice(0, -1)) : address
}
