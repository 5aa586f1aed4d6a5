import { page, type Reply, refusal } from './fake-github-routes.ts'
import type { FakeRepository } from './fake-repository.ts'

/**
 * An account exists while it has a repository, and is an organisation unless its login ends in
 * `-user`. The repository that was added last is the one last pushed to.
 */
export function serveOwner(all: FakeRepository[], path: string, url: URL, caller: string): Reply {
  const [, kind, asked = '', rest] = path.split('/')
  const owned = all.filter(({ name }) => name.toLowerCase().startsWith(`${asked.toLowerCase()}/`))
  const login = owned[0]?.name.split('/')[0]
  const type = login?.endsWith('-user') ? 'User' : 'Organization'
  if (!login || (kind === 'orgs' && type === 'User')) return refusal(404)
  if (!rest) return { status: 200, body: { login, type, html_url: `https://github.com/${login}` } }
  if (rest === 'installation')
    return owned.some(({ hasApp }) => hasApp) ? { status: 200, body: { id: 1 } } : refusal(404)
  const maySee = ({ json, hasApp }: FakeRepository): boolean =>
    !json.private ||
    (kind === 'orgs' && (caller === 'token' || (caller === 'installation' && hasApp)))
  const listed = owned.filter(maySee).map(({ json }) => json)
  return rest === 'repos' ? page(url, listed.toReversed()) : refusal(404)
}
