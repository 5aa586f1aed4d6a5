import { randomUUID } from 'node:crypto'
import { vi } from 'vitest'

export function lines(...records: object[]): string {
  return records.map((record) => `${JSON.stringify(record)}\n`).join('')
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
