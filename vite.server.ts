// The server is shipped as a few large modules. They load in half the time, and read pages a fifth faster,
// as V8 takes no imported value for a constant.
import { readdirSync } from 'node:fs'
import { basename } from 'node:path'
import { fileURLToPath } from 'node:url'
import { defineConfig } from 'vite'
import manifest from './package.json' with { type: 'json' }

/** Those that every command loads, and that touch no network or file. The others stay the user's to update. */
const INLINED =
  `typebox @fastify/type-provider-typebox kysely yaml jsonc-parser saxes json-p3 date-fns temporal-polyfill cheerio es-toolkit
  parse5-htmlparser2-tree-adapter htmlparser2 entities domhandler domutils dom-serializer css-select css-what nth-check
  lru-cache big.js srcset fastest-levenshtein whatwg-mimetype`.split(/\s+/)

const threads = readdirSync('src', { recursive: true, encoding: 'utf8' }).filter((file) =>
  file.endsWith('-thread.ts'),
)

export default defineConfig({
  // cheerio's main module also loads an HTTP client for `fromURL`, which would slow every thread's start.
  resolve: { alias: { cheerio: fileURLToPath(new URL('load-parse.js', import.meta.resolve('cheerio'))) } },
  ssr: {
    noExternal: true,
    external: Object.keys(manifest.dependencies).filter((name) => !INLINED.includes(name)),
  },
  build: {
    ssr: true,
    target: 'node20',
    // Two folders deep like the sources, and flat, so that files are found by the same relative paths.
    outDir: 'dist/server',
    license: { fileName: 'licenses.md' },
    rolldownOptions: {
      input: {
        ...Object.fromEntries(
          ['cli/main.ts', 'index.ts', ...threads].map((file) => [basename(file, '.ts'), `src/${file}`]),
        ),
        // It shares no code with the server, so it comes out as one file that a browser can load.
        instantsearch: 'src/instantsearch/index.ts',
      },
      output: { entryFileNames: '[name].js', chunkFileNames: '[name]-[hash].js', comments: false },
    },
  },
})
