import type { IssueEvent } from './payloads.ts'

// What code can tell of an issue from its labels and its words, in English and Indonesian.

const words = (pattern: string): RegExp => new RegExp(`\\b(?:${pattern})\\b`, 'i')

const BUG_LABEL = words('bugs?|defect|regression|crash|kutu|galat')
const OTHER_LABEL = words('enhancement|feature|question|docs|documentation|proposal|task|fitur')
const SECURITY_LABEL = words('security|vulnerability|keamanan|kerentanan')
const SECURITY_TEXT = words(
  'vulnerab\\w+|exploit\\w*|CVE-\\d+|GHSA-\\w+|XSS|CSRF|SSRF|RCE|IDOR|remote code execution|' +
    '(?:SQL|command|header) injection|(?:path|directory) traversal|privilege escalation|' +
    'auth\\w* bypass|kerentanan|celah keamanan|injeksi SQL',
)

/** What an issue's template puts there, as opposed to its author. */
const BOILERPLATE = /^#{1,6} .*|^_No response_$|^- \[[ xX]\] .*/gm

export function isBugLabel(label: string): boolean {
  return BUG_LABEL.test(label) || SECURITY_LABEL.test(label)
}

/** Undefined where its labels say nothing of that. `triase` is then asked. */
export function isBugByLabels({ labels }: IssueEvent): boolean | undefined {
  if (labels.some(isBugLabel)) return true
  return labels.some((label) => OTHER_LABEL.test(label)) ? false : undefined
}

export function isSecurityReport({ labels, title, body }: IssueEvent): boolean {
  const written = `${title}\n${authorsText(body)}`
  return labels.some((label) => SECURITY_LABEL.test(label)) || SECURITY_TEXT.test(written)
}

/** Without comments, which no reader of the page sees. */
export function visibleText(body: string): string {
  return body.replace(/<!--.*?(?:-->|$)/gs, '').trim()
}

export function wordsIn({ title, body }: IssueEvent): number {
  const pieces = `${title} ${authorsText(body)}`.split(/\s+/)
  return pieces.filter((piece) => /[\p{L}\p{N}]/u.test(piece)).length
}

function authorsText(body: string): string {
  return visibleText(body).replace(BOILERPLATE, '')
}
