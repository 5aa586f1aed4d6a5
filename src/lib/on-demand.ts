import { createRequire } from 'node:module'

/** Loads a package at its first use, for code that cannot wait for `import()`. */
export function onDemand<Package>(name: string): () => Package {
  let loaded: Package | undefined
  return () => (loaded ??= createRequire(import.meta.url)(name) as Package)
}
