import nodeModule from 'node:module'

// From Node 22 on, compiled code is kept on disk, which takes half a second off a start.

interface CompileCache {
  enableCompileCache?(): unknown
  /** Writes it now and not at the exit, and frees the copy that is in memory. */
  flushCompileCache?(): void
  getCompileCacheDir?(): string | undefined
}

export const compileCache: CompileCache = Object(nodeModule)
