import { unpackDocument } from '../../connectors/attachments/stored.ts'
import type { Outside } from '../../connectors/web/web.ts'
import type { Db } from '../../db/schema.ts'
import { clearDocument, findDocument, listAttachments } from '../../db/tables/attachments.ts'
import { listPassages, markOutdated } from '../../db/tables/passages.ts'
import { isWebAddress } from '../../report/links.ts'
import { isFromLibrary } from '../../report/privacy.ts'
import { type Source, sourcesOf } from '../../report/source.ts'

export interface Outdating {
  sources: { web: Pick<Outside, 'expire'> }
}

/**
 * Has a thread's runs read these sources again. All that it holds of them goes out of use, since a
 * revision is seldom of the cited figure alone.
 */
export async function outdate(
  { db, sources }: Outdating & { db: Db },
  threadId: string,
  revised: Source[],
): Promise<void> {
  const locations = new Set(revised.map(({ location }) => location))
  const isRevised = (source: Source): boolean =>
    locations.has(source.location) && (isWebAddress(source.location) || isFromLibrary(source))
  const passages = (await listPassages(db, threadId)).filter((one) =>
    sourcesOf(one).some(isRevised),
  )
  await markOutdated(
    db,
    threadId,
    passages.map(({ id }) => id),
  )
  const pages = [...locations].filter(isWebAddress)
  for (const page of pages) sources.web.expire(page)
  if (pages.length === 0) return
  // A link may have led to another address, which only its document has.
  for (const { id, file } of await listAttachments(db, threadId)) {
    const packed = !file && (await findDocument(db, id))
    if (packed && isRevised((await unpackDocument(packed)).source)) await clearDocument(db, id)
  }
}
