import { hash } from 'node:crypto'
import { existsSync } from 'node:fs'
import { readFile } from 'node:fs/promises'
import { join } from 'node:path'
import helmet from '@fastify/helmet'
import fastifyStatic from '@fastify/static'
import swaggerUi from '@fastify/swagger-ui'
import type { FastifyInstance, FastifyReply } from 'fastify'

// The same folder from src/api and from dist/server.
const CONSOLE_FOLDER = join(import.meta.dirname, '../../dist/console')

const NOT_BUILT = 'Gleanery is running. `npm run build` builds its console; /docs describes its API.\n'

const POLICY = {
  defaultSrc: ["'none'"],
  scriptSrc: ["'self'"],
  styleSrc: ["'self'"],
  imgSrc: ["'self'", 'data:'],
  fontSrc: ["'self'"],
  connectSrc: ["'self'"],
  frameSrc: ["'self'"],
  baseUri: ["'none'"],
  formAction: ["'none'"],
  frameAncestors: ["'none'"],
}

/** The frame where the console shows crawled pages: no origin, no network, and no script but its own. */
async function sendPicker(reply: FastifyReply): Promise<FastifyReply> {
  const script = await readFile(join(CONSOLE_FOLDER, 'picker.js'), 'utf8')
  const policy = [
    'sandbox allow-scripts',
    "default-src 'none'",
    `script-src 'sha256-${hash('sha256', script, 'base64')}'`,
    "style-src 'unsafe-inline'",
    "base-uri 'none'",
    "form-action 'none'",
    "frame-ancestors 'self'",
  ]
  return reply
    .header('content-security-policy', policy.join('; '))
    .type('text/html; charset=utf-8')
    .send(`<!doctype html><html lang="en"><title>Page</title><script type="module">${script}</script></html>`)
}

/** The console at `/` and the API reference at `/docs`. They hold no data, and need no key. */
export async function servePages(app: FastifyInstance): Promise<void> {
  app.addHook('onRoute', (route) => {
    route.config = { ...route.config, needs: 'none' }
  })
  await app.register(helmet, {
    contentSecurityPolicy: { useDefaults: false, directives: POLICY },
    frameguard: { action: 'deny' },
    // The proxy that terminates TLS should decide on this header.
    strictTransportSecurity: false,
  })
  await app.register(swaggerUi, {
    routePrefix: '/docs',
    theme: { title: 'Gleanery API' },
    uiConfig: { layout: 'BaseLayout' },
  })
  if (existsSync(join(CONSOLE_FOLDER, 'index.html'))) {
    await app.register(fastifyStatic, { root: CONSOLE_FOLDER, wildcard: false })
    app.get('/picker', { helmet: false }, (_request, reply) => sendPicker(reply))
  } else {
    app.get('/', () => NOT_BUILT)
  }
}
