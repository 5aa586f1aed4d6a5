import { statSync } from 'node:fs'
import { access, constants, writeFile } from 'node:fs/promises'
import { dirname, extname } from 'node:path'
import { makeFile } from '../features/export/files.ts'
import { UsageError } from '../lib/errors.ts'
import { FORMATS } from '../report/export.ts'
import type { Outcome } from '../report/report.ts'

export interface SaveOptions {
  out?: string
  evidence?: boolean
}

/** Refuses a file that could not be saved before anything is spent on it. */
export async function prepareToSave({
  out,
  evidence = false,
}: SaveOptions): Promise<(outcome: Outcome) => Promise<void>> {
  if (!out && evidence) throw new UsageError('--evidence needs --out.')
  if (!out) return async () => undefined
  const format = FORMATS.find((name) => `.${name}` === extname(out).toLowerCase())
  if (!format)
    throw new UsageError(
      `--out must end in .${FORMATS.slice(0, -1).join(', .')} or .${FORMATS.at(-1)}.`,
    )
  const existing = statSync(out, { throwIfNoEntry: false })
  if (existing?.isDirectory()) throw new UsageError(`--out names a folder: ${out}`)
  await access(existing ? out : dirname(out), constants.W_OK).catch(() => {
    throw new UsageError(`--out names a file that cannot be written: ${out}`)
  })
  return async (outcome) =>
    writeFile(out, (await makeFile(outcome, { format, withEvidence: evidence })).bytes)
}
