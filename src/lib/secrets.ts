import { createKeyMasker, MASK } from './private-keys.ts'

// To stay linear, a pattern either cannot fail after an open-ended repeat, or starts only once in
// a run of the characters that it repeats.

const TOKENS = [
  // An installation token is the app's id and a JWT.
  /ghs_(?:\d{1,20}_|(?:[A-Za-z0-9]{1,40}_)?eyJ)[\w-]{8,}(?:\.[\w-]+){0,2}/,
  /gh[pousr]_[A-Za-z0-9]{20,}|github_pat_\w{20,}/,
  /gl(?:pat|ptt|dt|rt|cbt|oas|ft|imt|agent|soat)-[\w-]{20,}(?:\.[\w.-]{4,})?/,
  /(?:xoxe\.)?(?:xox[a-z]|xapp)-\d[\w-]{8,}/,
  /(?:AKIA|ASIA|ABIA|ACCA)[A-Z0-9]{16}\b/,
  /AIza[\w-]{30,}|ya29\.[\w.-]{20,}|GOCSPX-[\w-]{20,}/,
  /sk-(?:ant|proj|svcacct|admin|or)-[\w-]{20,}|sk-[A-Za-z0-9]{20,}/,
  /[sr]k_(?:live|test)_[A-Za-z0-9]{10,}|whsec_[A-Za-z0-9+/=]{20,}/,
  /(?:npm|hf)_[A-Za-z0-9]{30,}|pypi-AgE[\w-]{30,}|tvly-[\w-]{20,}/,
  /riset_[\w-]{43}(?![\w-])/,
  /(?<![_-])eyJ[\w-]{8,}\.[\w-]{2,}\.[\w-]*/,
]
const START = String.raw`(?<=^|[^A-Za-z0-9]|\\[nt]|%[0-9A-F]{2})`
const TOKEN = new RegExp(`${START}(?:${TOKENS.map(({ source }) => source).join('|')})`, 'g')

/** The first group of each is kept, and the rest is the secret. */
const INTRODUCED = [
  /(hooks\.slack\.com\/(?:services|workflows|triggers)\/|discord\.com\/api\/webhooks\/)[\w/-]+/g,
  /(:\/\/[^\s:/@]{0,200}:)(?!\$\{|\$[A-Z_]+@|\*+@)[^\s/"']{1,500}(?=@)/g,
  /(:\/\/)[\w-]{20,200}(?=(?::[\w-]{0,20}|:\[masked\])?@)/g,
  /([?&;](?:sig|signature|x-(?:amz|goog)-(?:signature|credential)|key|jwt)=)[\w%+/=.~-]{8,}/gi,
  /(authorization["']?[ \t]{0,8}[:=][ \t]{0,8}["']?(?:bearer|basic|token) {1,4})[\w+/=.~-]{4,}/gi,
  /(\b[Bb]earer {1,4})(?=[\w+/.~-]{0,40}\d)[\w+/=.~-]{12,}/g,
  /((?:^|\s)--(?:password|token|api-key|client-secret) )(?=[^\s$]{0,40}\d)[^\s"'$-][^\s"']{5,}/g,
  /(<[\w:.-]{0,40}(?:password|passphrase|secret|token|api[_-]?key)>)(?!\$\{)[^<\s]{4,500}(?=<\/)/gi,
]

const NAME = /token|secret|pass(?:word|wd|phrase)|_(?:pass|auth)(?!:\w)|(?<=[;_])pwd|kata[ _]?sandi/
const KEY_NAME = /(?:api|access|account|secret|private|signing|encryption|master)[_-]?key(?:_base)?/
const ASSIGNMENT = new RegExp(
  `(?<!(?:unexpected|invalid|unknown) )(${NAME.source}|${KEY_NAME.source})` +
    String.raw`((?:\\?["'])?[ \t]{0,8}(?::=|=>|=(?!=)|:(?!:))[ \t]{0,8})` +
    String.raw`(?:(\\?["'])((?:(?!\3)[^\r\n]){1,500})|([^\s"'\`,;()[\]{}<>]+)(?=(.?)))`,
  'gi',
)
const PLACEHOLDER = /^(?:\$[{(A-Z_]|\$[a-z_]*$|\{\{|<|%\w+%|\*+$|\[masked\]$|\.{0,2}\/\w+\/)/
const KEYWORD =
  /^(?:true|false|null|nil|none|undefined|str|string|bool|boolean|required|read|write|inherit)$/i
const REFERENCE = /^[&*@!]?[A-Za-z_]+(?:(?:\??\.|::|->)[A-Za-z_]\w*)*[!?.:]?$/

const UUID = /[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}/gi
const LONG_RUN = /(?<![\w+/-])(?<!\bh1:|\bsha\d{1,3}[:=])[\w+/-]{32,}={0,2}/g

/** Replaces what looks like a credential with `[masked]`, and keeps the number of lines. */
export function maskSecrets(text: string): string {
  return maskKnownSecrets(text).replace(LONG_RUN, maskRandom)
}

/** Only those that a prefix or a name gives away, for text that is random by nature, as an id is. */
export function maskKnownSecrets(text: string): string {
  const keyless = text.includes('PRIVATE KEY')
    ? text.split('\n').map(createKeyMasker()).join('\n')
    : text
  return INTRODUCED.reduce((rest, pattern) => rest.replace(pattern, `$1${MASK}`), keyless)
    .replace(TOKEN, MASK)
    .replace(ASSIGNMENT, maskAssignment)
}

/** Only those that their own prefix gives away, for text in which "token:" may open an ordinary sentence. */
export function maskTokens(text: string): string {
  return text.replace(TOKEN, MASK)
}

function maskAssignment(
  whole: string,
  name: string,
  sign: string,
  quote: string | undefined,
  quoted: string | undefined,
  bare: string | undefined,
  next: string | undefined,
): string {
  const value = quoted ?? bare ?? ''
  if (value.length < 4 || PLACEHOLDER.test(value) || KEYWORD.test(value)) return whole
  // In `"token=" + value`, the quote ends a string.
  if (quote) return /^[ ,)]/.test(value) ? whole : `${name}${sign}${quote}${MASK}`
  return isCode(name, sign, value, next ?? '') ? whole : `${name}${sign}${MASK}`
}

/** Whether a value with no quotes is a variable, a call or prose. */
function isCode(name: string, sign: string, value: string, next: string): boolean {
  if (/[([{<]/.test(next) && /^[\w.:?!-]+$/.test(value)) return true
  if (value.length > 80 || !REFERENCE.test(value)) return false
  if (sign === '=' && name === name.toUpperCase()) return /^(?:process|os|self)\./.test(value)
  const isSetting = sign === '=' ? !/[,)]/.test(next) : sign.trim() === ':' && next === ''
  const isNamedValue = /token|secret|pass|key|\./i.test(value)
  return !isSetting || isNamedValue || (/token/i.test(name) && value.length < 16)
}

function maskRandom(run: string): string {
  if (/^sha\d{1,3}-/.test(run)) return run
  if (isRandom(run)) return MASK
  return run.replace(/[^/]{32,}/g, (part) => (isRandom(part) ? MASK : part))
}

/** Random base64 mixes cases all along. Hashes have one case, and names and paths have words. */
function isRandom(run: string): boolean {
  const sample = run.slice(0, 200).replace(UUID, '')
  const shareOf = (pattern: RegExp): number =>
    1 - sample.replace(pattern, '').length / sample.length
  return (
    sample.length >= 32 &&
    shareOf(/[A-Z]/g) > 0.15 &&
    shareOf(/[a-z]/g) > 0.15 &&
    shareOf(/[/_-]/g) < 0.15 &&
    shareOf(/[A-Z]?[a-z]{3,}|[0-9a-f]{12,}/g) < (/\d/.test(sample) ? 0.5 : 0.35)
  )
}
