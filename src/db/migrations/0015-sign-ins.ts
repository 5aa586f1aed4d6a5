import { type Kysely, sql } from 'kysely'

export async function signIns(db: Kysely<unknown>): Promise<void> {
  await sql`
    create table sign_ins (
      server text primary key,
      url_hash text not null,
      version uuid not null,
      credentials text,
      locked_by uuid,
      locked_until timestamptz
    )
  `.execute(db)
}
