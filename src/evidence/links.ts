const ADDRESS = String.raw`(?:[a-z]{2,15}://|mailto:|www\.)[^\s<>|\x60]+`
const NAME = String.raw`(?<![\w.-])(?:[a-z\d-]{1,63}\.){1,6}`
const COMMON_ENDINGS = 'com|net|org|info|biz|gov|edu|io|co|id|ai|app|dev|me|ly|xyz|top|site|ru|cn'
const NAME_WITH_PATH = String.raw`${NAME}[a-z]{2,24}[/?][^\s<>|\x60]+`
const BARE_NAME = String.raw`${NAME}(?:${COMMON_ENDINGS})\b`

/** Whatever a reader or a chat program could take for a link. */
export const LINK = new RegExp(`${ADDRESS}|${NAME_WITH_PATH}|${BARE_NAME}`, 'gi')

export function linksIn(text: string): string[] {
  return [...text.matchAll(LINK)].map(([link]) => link.replace(/[.,;:!?)\]'"”’]{1,5}$/, ''))
}

/** A site's name, such as Bisnis.com, as opposed to an address that can carry data. */
export function isSiteName(link: string): boolean {
  return !/[/?:]|www\./i.test(link)
}

export function isWebAddress(location: string): boolean {
  return /^https?:\/\//i.test(location)
}
