import { validateHeaderName, validateHeaderValue } from 'node:http'
import { normalizeEncoding } from '@exodus/bytes/encoding.js'
import { jsonpath } from 'json-p3'
import { compileSelector } from '../document/select.ts'
import { errorMessage, type Issue } from '../errors.ts'
import { describeField } from '../template/fields.ts'
import type { BeforeRequest, FetchOptions } from '../template/format/fetch.ts'
import type { Template } from '../template/format/template.ts'
import { listBeforeNames } from '../template/late-params.ts'
import { findPlaceholders } from '../template/parameters.ts'
import { findSecretNames } from './auth/secrets.ts'
import { checkActions } from './render/actions/plan.ts'
import { parseHttpUrl } from './url.ts'

const MANAGED_HEADER = /^(?:connection|content-length|expect|keep-alive|proxy-.*|transfer-encoding|upgrade)$/i

/** The issue, if any, that `verify` throws for a value that is present. */
export function collectIssues<Value>(
  path: string,
  value: Value | undefined,
  verify: (value: Value) => unknown,
): Issue[] {
  try {
    if (value !== undefined) verify(value)
    return []
  } catch (error) {
    return [{ path, message: errorMessage(error) }]
  }
}

export function verifyUrl(url: string): void {
  verifySecrets(url)
  if (!parseHttpUrl(url)) throw new Error('must be an absolute http or https URL')
}

export function verifySecrets(text: string): void {
  const other = text.match(/\$\{\w+\}/g)?.find((placeholder) => findSecretNames(placeholder).length === 0)
  if (other) throw new Error(`${other} cannot be read: only variables named GLEANERY_SECRET_… can`)
}

export function verifyPlaceholders(text: string, parameters: string[]): void {
  const unknown = findPlaceholders(text).find((name) => !parameters.includes(name))
  if (unknown)
    throw new Error(`{${unknown}} is not a parameter; there are: ${parameters.join(', ') || 'none'}`)
}

export function verifyContentType(contentType: string): void {
  if (!/^[\w.+-]+\/[\w.+-]+\s*(?:;|$)/.test(contentType))
    throw new Error('must be a media type, such as text/xml')
  verifyHeader('content-type', contentType)
}

function verifyCharset(label: string): void {
  const encoding = normalizeEncoding(label)
  if (!encoding || encoding === 'replacement') {
    throw new Error(`"${label}" is not an encoding that browsers know, such as gbk or shift_jis`)
  }
}

function verifyHeader(name: string, value: string): void {
  if (MANAGED_HEADER.test(name)) throw new Error('is set by the crawler itself')
  validateHeaderName(name)
  validateHeaderValue(name, Buffer.from(value).toString('latin1'))
  verifySecrets(value)
}

function verifyCookie(name: string, value: string): void {
  if (/[;=\s]/.test(name) || value.includes(';')) throw new Error('must be one cookie, with no ";"')
  verifyHeader('cookie', value)
}

function verifyProxy(url: string): void {
  if (!url.startsWith('$')) verifyUrl(url)
  verifySecrets(url)
}

function checkLogin(login: FetchOptions['login']): Issue[] {
  return [
    ...collectIssues('fetch.login.url', login?.url, verifyUrl),
    ...collectIssues('fetch.login.form', login?.form, compileSelector),
    ...collectIssues('fetch.login.token', login?.token, (path) => jsonpath.compile(path)),
    ...Object.entries(login?.fields ?? {}).flatMap(([name, value]) =>
      collectIssues(`fetch.login.fields.${name}`, String(value), verifySecrets),
    ),
  ]
}

function checkBefore(steps: BeforeRequest[], parameters: string[]): Issue[] {
  const known: string[] = []
  return steps.flatMap(({ url, method, headers = {}, json, body, contentType, fields = {} }, index) => {
    const path = `fetch.before[${index}]`
    const issues = [
      ...collectIssues(`${path}.url`, url, () => {
        verifyPlaceholders(url, known)
        verifyUrl(url)
      }),
      ...Object.entries(headers).flatMap(([name, value]) =>
        collectIssues(`${path}.headers.${name}`, value, () => {
          verifyPlaceholders(value, known)
          verifyHeader(name, value)
        }),
      ),
      ...collectIssues(`${path}.${json ? 'json' : 'body'}`, json ?? body, (content) => {
        if (json && body !== undefined) throw new Error('give `json` or `body`, not both')
        if (method === 'GET') throw new Error('cannot be used with GET')
        verifySecrets(JSON.stringify(content))
        const parameter = findPlaceholders(JSON.stringify(content)).find((name) => parameters.includes(name))
        if (parameter) throw new Error(`cannot use {${parameter}}: it is sent once, not for each search`)
      }),
      ...collectIssues(`${path}.contentType`, contentType, verifyContentType),
    ]
    for (const [name, field] of Object.entries(fields)) {
      issues.push(
        ...collectIssues(`${path}.fields.${name}`, field, () => {
          if (!/^[a-z_]\w*$/i.test(name)) throw new Error('must be named with letters, digits and _')
          if ([...known, ...parameters].includes(name)) throw new Error('is the name of another parameter')
          if (describeField(name, field).list) throw new Error('must be one value, not a list')
        }),
      )
      known.push(name)
    }
    return issues
  })
}

/** `fetch.render` in its long form. */
export function expandRender(render: FetchOptions['render']): Extract<FetchOptions['render'], object> {
  if (typeof render === 'object') return render
  return typeof render === 'string' ? { waitFor: render } : {}
}

function checkRender(render: FetchOptions['render'], parameters: string[]): Issue[] {
  const { waitFor, actions = [] } = expandRender(render)
  const checkSelector = (path: string, selector: string | undefined): Issue[] =>
    collectIssues(path, selector, compileSelector)
  return [
    ...checkSelector('fetch.render', waitFor),
    ...checkActions(actions, parameters, checkSelector),
    ...actions.flatMap(({ value }, index) =>
      collectIssues(`fetch.render.actions[${index}].value`, value, verifySecrets),
    ),
  ]
}

/** Checks what the schema of a template's `fetch` cannot express. */
export function checkFetchOptions(
  { fetch = {} }: Pick<Template, 'fetch'>,
  parameters: string[] = [],
): Issue[] {
  const each = (section: 'headers' | 'cookies', verify: typeof verifyHeader): Issue[] =>
    Object.entries(fetch[section] ?? {}).flatMap(([name, value]) =>
      collectIssues(`fetch.${section}.${name}`, value, () => {
        verify(name, value)
        if (fetch.before) verifyPlaceholders(value, listBeforeNames({ fetch }))
      }),
    )
  return [
    ...collectIssues('fetch.charset', fetch.charset, verifyCharset),
    ...collectIssues('fetch.proxy', fetch.proxy, verifyProxy),
    ...checkRender(fetch.render, [...parameters, ...listBeforeNames({ fetch })]),
    ...each('headers', verifyHeader),
    ...each('cookies', verifyCookie),
    ...checkLogin(fetch.login),
    ...checkBefore(fetch.before ?? [], parameters),
  ]
}
