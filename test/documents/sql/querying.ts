import { afterAll } from 'vitest'
import type { Document } from '../../../src/documents/document.ts'
import { createSql, type Sql } from '../../../src/documents/sql/sql.ts'
import { readOne } from '../reading.ts'

/** One for a test file, closed after it. */
export function openSql(): Sql {
  const sql = createSql()
  afterAll(sql.close)
  return sql
}

export async function csv(name: string, ...lines: string[]): Promise<Document> {
  const { document } = await readOne(`${name}.csv`, lines.join('\n'))
  if (!document) throw new Error(`${name} could not be read.`)
  return document
}

/** Invented rates, with a national one that is no sum and no plain mean. */
export function rates(): Promise<Document> {
  return csv(
    'rates',
    'Provinsi,Poverty 2021 (%),Poverty 2022 (%)',
    'ACEH,15.1,14.5',
    'BALI,4.9,4.5',
    'JAWA BARAT,8.4,8.0',
    'MALUKU,17.2,16.0',
    'PAPUA,27.0,26.5',
    'PAPUA BARAT,21.9,21.25',
    'NUSA TENGGARA TIMUR,20.8,20.0',
    'INDONESIA,9.9,9.6',
  )
}

export function sales(): Promise<Document> {
  return csv(
    'sales',
    'Provinsi;Date;Sales (Rp juta);Units',
    'ACEH;13/02/2021;1.250;3',
    'BALI;01/02/2021;43.188;7',
    'PAPUA;01/03/2021;900;0',
  )
}
