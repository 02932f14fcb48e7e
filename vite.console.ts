import { join } from 'node:path'
import { defineConfig } from 'vite'

const root = join(import.meta.dirname, 'src/console')

export default defineConfig({
  root,
  // Relative, so that the console also works under a reverse proxy's path.
  base: './',
  build: {
    outDir: '../../dist/console',
    emptyOutDir: true,
    license: { fileName: 'licenses.md' },
    // The content security policy takes no inline font.
    assetsInlineLimit: 0,
    modulePreload: { polyfill: false },
    rolldownOptions: {
      // The server wraps picker.js in the sandboxed page that shows crawled pages.
      input: { index: join(root, 'index.html'), picker: join(root, 'picker/frame/main.ts') },
      output: { entryFileNames: ({ name }) => (name === 'picker' ? 'picker.js' : 'assets/[name]-[hash].js') },
    },
  },
})
