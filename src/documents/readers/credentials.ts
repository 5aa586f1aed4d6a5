import { createKeyMasker } from '../../lib/private-keys.ts'
import { maskSecrets, maskTokens } from '../../lib/secrets.ts'
import type { Block, Content } from '../document.ts'

// These fail closed: a harmless file that is refused is named, while a secret that is quoted is out.

const NAMES = [
  /\.env(?:rc)?(?:$|[._-])|^env(?:rc)?(?:$|\.)|^\.env/,
  /\.(?:pem|key|p8|p12|pfx|ppk|jks|keystore|keytab|kdbx|gpg|asc|ovpn|jwk|tfstate|tfvars|kubeconfig)(?:$|\.)/,
  /^(?:id_(?:rsa|dsa|ecdsa|ed25519)|ssh_host_|kubeconfig|wp-config\.php|client_secret)/,
  /^[._]?(?:npmrc|yarnrc|pypirc|netrc|pgpass|htpasswd|dockercfg|s3cfg|boto|my\.cnf|shadow|\w+_history)(?:$|\.(?:bak|old|ya?ml))/,
  /(?:^|[._ -])(?:credentials|service[_-]?account.*\.json$|access_?keys\.csv$)/,
  /(?:^|[._-])(?:secrets?|passwords?|tokens?|api[_-]?keys?)(?:$|\.(?:json|ya?ml|toml|ini|conf|cfg|properties|xml|txt)$)/,
  /passwords\.csv$/,
]
/** An agency's "credentials" are its slides. No program keeps its keys in these formats. */
const DOCUMENT = /\.(?:pdf|docx?|pptx|xls[xm]?|od[ts]|rtf|eml|html?)$/

/** A file is one of credentials if it has all the marks of a row. */
const SIGNATURES = [
  [/"type"\s*:\s*"(?:service_account|authorized_user)"/],
  [/"private_?key"\s*:\s*"-----BEGIN/i],
  [/"terraform_version"\s*:/, /"(?:lineage|serial)"\s*:/],
  [/\bkind"?: *"?Config\b/, /\b(?:clusters|users)"?:/],
  [/\bkind"?: *"?Secret\b/, /\b(?:data|stringData)"?:/],
  [/"auths"\s*:\s*\{/],
  [/"kty"\s*:/, /"[dk]"\s*:/],
  [/^\[[\w -]+\]$/m, /^(?:aws_secret_access_key|PrivateKey) *=/m],
  [/^(?:\/\/\S+:)?_(?:authToken|auth|password) *=/m],
  [/^machine \S+\s+login \S+\s+password \S/m],
  [/^(?:PuTTY-User-Key-File-\d|AGE-SECRET-KEY-1)/m],
]
const KEY = /^-----BEGIN [A-Z0-9 ]{0,30}PRIVATE KEY/m
const KEY_LINE = /^(?:-----|[\w+/=]+$|[\w-]+: )/
const VARIABLE = /^(?:export |set |declare -x )?[A-Z_][A-Z0-9_]+ ?=/
/** A token with no name beside it, which nothing would know for one. */
const LONE_TOKEN = /^(?=\S*\d)(?=\S*[a-z])[\w+/=.-]{20,}$/i
const SHORTEST_SECRET = 8
const SHORTEST_TOKEN = 14

export function hasCredentialsName(name: string): boolean {
  const small = name.toLowerCase()
  return !DOCUMENT.test(small) && NAMES.some((pattern) => pattern.test(small))
}

/** Whether a text is a key, or a file of credentials or variables. A log that only shows one is not. */
export function holdsCredentials(text: string): boolean {
  if (SIGNATURES.some((marks) => marks.every((mark) => mark.test(text)))) return true
  const lines = text
    .split('\n')
    .map((line) => line.trim())
    .filter((line) => line && !line.startsWith('#'))
  const isMostly = (pattern: RegExp): boolean =>
    lines.filter((line) => pattern.test(line)).length > lines.length / 2
  const isToken = lines.length === 1 && isMostly(LONE_TOKEN)
  return isToken || isMostly(VARIABLE) || (KEY.test(text) && isMostly(KEY_LINE))
}

/** With every text in it masked as a log is. A key may run over several paragraphs. */
export function masked(content: Content): Content {
  const maskKey = createKeyMasker()
  const blocks = content.blocks.map((block) =>
    block.kind === 'table' ? block : { ...block, text: maskKey(block.text) },
  )
  return JSON.parse(JSON.stringify({ ...content, blocks }), (_, value: unknown) =>
    typeof value === 'string' && value.length >= SHORTEST_SECRET ? maskSecrets(value) : value,
  )
}

/** With only what cannot be mistaken masked: private keys, and tokens of a known form. A table is changed in place, as it may be huge. */
export function withoutTokens(content: Content): Content {
  const maskKey = createKeyMasker()
  const mask = (text: string): string => (text.length < SHORTEST_TOKEN ? text : maskTokens(text))
  const blocks = content.blocks.map((block): Block => {
    if (block.kind !== 'table') return { ...block, text: mask(maskKey(block.text)) }
    const { caption, columns, rows } = block.table
    for (const column of columns) column.heading = mask(column.heading)
    for (const texts of [caption, ...rows.map(({ cells }) => cells)])
      for (const [at, text] of texts.entries())
        texts[at] = mask(text.includes('PRIVATE KEY') ? createKeyMasker()(text) : text)
    return block
  })
  return { ...content, blocks }
}
