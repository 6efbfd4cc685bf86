export async function globMatcher(globs: readonly string[]): Promise<(path: string) => boolean> {
  if (globs.length === 0) return () => false;
  const { default: picomatch } = await import("picomatch");
  const bare = globs.map(bareGlob).filter(Boolean);
  const isMatch = picomatch([...bare, ...bare.map((glob) => `${glob}/**`)], { dot: true, nonegate: true });
  return (path) => isMatch(path);
}

/** `legacy`, `legacy/` and `/legacy` all mean that folder, as people expect from .gitignore. */
export function bareGlob(glob: string): string {
  return glob.replace(/^\.?\//, "").replace(/\/$/, "");
}
