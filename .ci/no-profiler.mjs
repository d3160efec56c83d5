// Takes the place of secretlint's profiler, which keeps every mark and searches them all at each new one.
export const secretLintProfiler = { mark() {} };
