/** What a watch is of. `host` is set when it was given as a link. */
export type Target =
  | { type: 'repository'; name: string; number?: number; host?: string }
  | { type: 'hook'; name: string }

const HOOK = /^ci:[\w.-]{1,50}(?= |$)/i
const NAME = /^(?<name>[\w-]+\/[\w.-]+?)(?: ?#(?<number>\d{1,9}))?[,.]?(?: \(https?:\S+\))?(?= |$)/
const LINK =
  /^(?:https?:\/\/|git@)?(?:www\.)?(?<host>[\w-]+(?:\.[\w-]+)+(?::\d+)?)[/:](?<name>[\w-]+\/[\w.-]+?)(?:\.git)?(?:\/(?:pull|issues)\/(?<number>\d{1,9}))?(?:[/?#]\S*)?[,.]?(?= |$)/i

/** The target that a text starts with, and the words after it. */
export function targetIn(given: string): { target: Target; rest: string } | undefined {
  const text = given
    .replace(/^repo(?:sitory|sitori)? /i, '')
    .replace(/^[`"“]([^`"”]+)[`"”]/, '$1')
    .replace(/^ci: /i, 'ci:')
  const match = HOOK.exec(text) ?? NAME.exec(text) ?? LINK.exec(text)
  if (!match) return undefined
  const rest = text.slice(match[0].length).trim()
  const { name, number, host } = match.groups ?? {}
  if (!name) return { target: { type: 'hook', name: match[0].toLowerCase() }, rest }
  return {
    target: {
      type: 'repository',
      name,
      host: host?.toLowerCase(),
      number: number ? Number(number) : undefined,
    },
    rest,
  }
}
