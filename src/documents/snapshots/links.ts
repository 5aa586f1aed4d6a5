import { isUrl } from '../../lib/urls.ts'
import { looksRandom } from './address.ts'

/** Any extension but a web page's or a picture's. */
const FILE =
  /[^/]\.(?!(?:[sx]?html?|php\d?|aspx?|ashx|jspx?|cfm|cgi|do|action|jpe?g|png|gif|webp|svg)$)[a-z][a-z\d]{1,4}$/i
/** These choose what is served. Any other parameter may be a cache-buster, a session or a signature. */
const CHOOSING = /^(?:(?:file|doc|document|attachment|download)[_-]?)?id$|^(?:file(?:name)?|doc)$/i

export function namesFile({ pathname, searchParams }: URL): boolean {
  return [pathname.replace(/;[^/]*/g, ''), ...searchParams.values()].some((one) => FILE.test(one))
}

/** An address without what can differ each time that the same thing is linked. */
export function lastingPartOf(address: string): string {
  if (!isUrl(address)) return address
  const { origin, pathname, searchParams } = new URL(address)
  const parts = pathname.replace(/;[^/]*/g, '').split('/')
  const isFile = FILE.test(parts.at(-1) ?? '')
  const path = parts.map((part, index) => {
    const isName = isFile && index === parts.length - 1
    return !isName && (looksRandom(part) || /\d{10}/.test(part)) ? '…' : part
  })
  const query = [...searchParams]
    .filter(([name, value]) => !isFile && (CHOOSING.test(name) || FILE.test(value)))
    .map(([name, value]) => `${name}=${value}`)
  return origin + path.join('/') + (query.length > 0 ? `?${query.sort().join('&')}` : '')
}
