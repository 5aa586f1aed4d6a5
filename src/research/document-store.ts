import type { Db } from '../db/schema.ts'
import type { OwnerWrite } from '../db/tables/runs.ts'
import { findStoredDocument, saveStoredDocument } from '../db/tables/stored-documents.ts'
import type { Document } from '../documents/document.ts'
import { pack, unpack } from '../documents/packing.ts'
import { sha256 } from '../lib/sha256.ts'
import { identityOf, type Source } from '../report/source.ts'

/** A thread's whole copies of the documents that have a `key`, for later attempts and follow-ups. */
export interface DocumentStore {
  save(document: Document): Promise<void>
  find(source: Source): Promise<Document | undefined>
}

export function digestOf(source: Source): string {
  return sha256(identityOf(source))
}

export function openDocumentStore(db: Db, write: OwnerWrite, threadId: string): DocumentStore {
  const saved = new Map<string, Promise<void>>()

  async function save({ blocks, ...head }: Document, digest: string): Promise<void> {
    const document = await pack(head, blocks)
    await write((transaction) => saveStoredDocument(transaction, { threadId, digest, document }))
  }

  return {
    async save(document) {
      if (!document.source.key) return
      const digest = digestOf(document.source)
      if (!saved.has(digest)) saved.set(digest, save(document, digest))
      await saved.get(digest)
    },
    async find(source) {
      const packed = source.key && (await findStoredDocument(db, threadId, digestOf(source)))
      if (!packed) return undefined
      const { head, blocks } = await unpack<Omit<Document, 'blocks'>>(packed)
      return { ...head, blocks }
    },
  }
}
