import { randomUUID } from 'node:crypto'
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { dirname, join } from 'node:path'
import { onTestFinished, vi } from 'vitest'

export function lines(...records: object[]): string {
  return records.map((record) => `${JSON.stringify(record)}\n`).join('')
}

export function folderWith(files: Record<string, string | Buffer>): string {
  const folder = mkdtempSync(join(tmpdir(), 'riset-eval-'))
  onTestFinished(() => rmSync(folder, { recursive: true }))
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true })
    writeFileSync(join(folder, name), content)
  }
  return folder
}

export interface Result {
  status: unknown
  output: string
}

export const squeezed = (text: string): string => text.replace(/ +/g, ' ')

/** Runs bench/eval.ts here, since a process takes a second to start. */
export async function evaluate(...args: string[]): Promise<Result> {
  const { argv, exitCode } = process
  const printed: string[] = []
  const spies = (['log', 'error'] as const).map((method) =>
    vi.spyOn(console, method).mockImplementation((text) => printed.push(text)),
  )
  process.argv = [process.execPath, 'bench/eval.ts', ...args]
  try {
    // A module runs only once under each address.
    const script = `../../bench/eval.ts?run=${randomUUID()}`
    await import(script)
    return { status: process.exitCode, output: squeezed(printed.join('\n')) }
  } finally {
    Object.assign(process, { argv, exitCode })
    for (const spy of spies) spy.mockRestore()
  }
}
