/** On Node 20, `URL.canParse` comes to refuse hosts such as bücher.example once it has been optimised. */
export function isUrl(text: string, base?: string): boolean {
  try {
    return Boolean(new URL(text, base))
  } catch {
    return false
  }
}
