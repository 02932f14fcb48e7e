const [source, build] = ['src', 'build'].map((folder) => new URL(`../../${folder}/`, import.meta.url).href)

export async function resolve(specifier, context, next) {
  const resolved = await next(specifier, context)
  // The console is built into a bundle, so its modules stay sources.
  if (!resolved.url.startsWith(source) || resolved.url.startsWith(`${source}console/`)) return resolved
  return next(resolved.url.replace(source, build).replace(/\.ts$/, '.js'), context)
}
