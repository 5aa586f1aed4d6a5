import { sql } from 'kysely'
import type { Db } from '../schema.ts'

/** What a person says that their GitHub login is, in lower case. Nothing proves it. */
export interface GitHubLogin {
  person: string
  login: string
}

declare module '../schema.ts' {
  interface Tables {
    githubLogins: GitHubLogin
  }
}

export function findLogin(
  db: Db,
  matching: Pick<GitHubLogin, 'person'> | Pick<GitHubLogin, 'login'>,
): Promise<GitHubLogin | undefined> {
  const query = db.selectFrom('githubLogins').selectAll()
  return query.where((where) => where.and(matching)).executeTakeFirst()
}

/** Replaces the person's own, unless someone else has that login. Returns who has it then. */
export async function claimLogin(transaction: Db, { person, login }: GitHubLogin): Promise<string> {
  await sql`select pg_advisory_xact_lock(hashtext(${`github:${login}`}))`.execute(transaction)
  const held = await findLogin(transaction, { login })
  if (held) return held.person
  await transaction
    .insertInto('githubLogins')
    .values({ person, login })
    .onConflict((conflict) => conflict.column('person').doUpdateSet({ login }))
    .execute()
  return person
}

/** Returns whether they had one. */
export async function deleteLogin(db: Db, person: string): Promise<boolean> {
  const deletion = db.deleteFrom('githubLogins').where('person', '=', person)
  return (await deletion.returning('login').executeTakeFirst()) !== undefined
}
