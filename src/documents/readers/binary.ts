export const HEAD_BYTES = 8192

/** Common ones, which are then not even opened or downloaded. Any other is told by its bytes. */
const BINARY_NAME =
  /\.(?:mp[34]|m4[av]|mov|avi|mkv|webm|wav|ogg|flac|png|jpe?g|gif|webp|bmp|tiff?|heic|ico|svg|eps|psd|zip|gz|tgz|bz2|xz|7z|rar|tar|jar|iso|dmg|exe|dll|so|wasm|pyc|woff2?|[ot]tf|ppt|odp|xlsb|msg|epub)$/i
const UTF_16_MARK = /^(?:\xff\xfe|\xfe\xff)/
/** Bell, backspace, tab, the ends of lines and pages, and escape all occur in logs. */
const TEXT_CONTROLS = new Set([7, 8, 9, 10, 11, 12, 13, 27])
const MAX_CONTROL_SHARE = 0.02

export function hasBinaryName(name: string): boolean {
  return BINARY_NAME.test(name)
}

/** Looks at the first bytes alone. */
export function isBinary(bytes: Uint8Array): boolean {
  const head = Buffer.from(bytes.subarray(0, HEAD_BYTES))
  const opening = head.toString('latin1', 0, 5)
  if (UTF_16_MARK.test(opening)) return false
  const controls = head.filter((byte) => byte < 32 && !TEXT_CONTROLS.has(byte))
  // A log may have a stray one, however short it is.
  return opening === '%PDF-' || controls.length > 1 + head.length * MAX_CONTROL_SHARE
}
