import Type, { type Static, type TInteger, type TRecord, type TString } from 'typebox'
import { BrowserAction, MAX_ACTIONS } from './browser-action.ts'
import { Scalar, StrictObject, Text } from './common.ts'
import { Fields } from './field.ts'

export const fetchDefaults = { concurrency: 4, delayMs: 0, maxPages: 100_000, timeoutMs: 30_000, retries: 3 }

/** Nothing waits longer than this for a host or a response. */
export const MAX_WAIT_MS = 600_000

function Milliseconds(minimum: number, description: string): TInteger {
  return Type.Integer({ minimum, maximum: MAX_WAIT_MS, description })
}

function Strings(description: string): TRecord<'^.*$', TString> {
  return Type.Record(Type.String(), Type.String(), { description })
}

const Login = StrictObject(
  {
    url: Text('The page with the login form, or the URL that takes the fields'),
    form: Type.Optional(Text('CSS selector of the form; default: the one with a password field')),
    fields: Type.Record(Type.String(), Scalar, { minProperties: 1, description: 'What a person would type' }),
    json: Type.Optional(Type.Boolean({ description: 'Post the fields to `url` as JSON' })),
    token: Type.Optional(Text("JSONPath of a bearer token in the login's response")),
    loggedOut: Type.Optional(Text('Text that pages hold only when the session has expired')),
  },
  'Done before the first page, and again when the session expires',
)
export type LoginOptions = Static<typeof Login>

const BeforeRequest = StrictObject({
  url: Text('Where the request goes'),
  method: Type.Optional(Type.Enum(['GET', 'POST'], { description: 'Default GET, or POST with a body' })),
  headers: Type.Optional(Strings('Added to this request')),
  json: Type.Optional(
    Type.Union([Type.Record(Type.String(), Type.Unknown()), Type.Array(Type.Unknown())], {
      description: 'Post this as JSON',
    }),
  ),
  body: Type.Optional(
    Type.Union([Type.String(), Type.Record(Type.String(), Scalar)], {
      description: 'Post this text, or these form fields',
    }),
  ),
  contentType: Type.Optional(Text('The media type of `body`')),
  fields: Type.Optional(Fields),
})
export type BeforeRequest = Static<typeof BeforeRequest>

const Render = StrictObject({
  waitFor: Type.Optional(Text('CSS selector that appears once the page is drawn')),
  actions: Type.Optional(
    Type.Array(BrowserAction, {
      maxItems: MAX_ACTIONS,
      description: 'Done in order before the page is read',
    }),
  ),
})

export const FetchOptions = StrictObject({
  concurrency: Type.Optional(
    Type.Integer({ minimum: 1, maximum: 256, description: 'Requests at once to one host' }),
  ),
  delayMs: Type.Optional(Milliseconds(0, 'Least time between the starts of two requests to one host')),
  maxPages: Type.Optional(Type.Integer({ minimum: 1, description: 'Most pages of one crawl' })),
  timeoutMs: Type.Optional(Milliseconds(1, 'Longest time for one response, to its last byte')),
  retries: Type.Optional(
    Type.Integer({ minimum: 0, maximum: 10, description: 'Further tries after a transient error' }),
  ),
  keepPages: Type.Optional(
    Type.Boolean({ description: 'Keep the latest copy of every page, and not only of those with problems' }),
  ),
  charset: Type.Optional(Text("The site's encoding, where it declares none or a wrong one")),
  robots: Type.Optional(Type.Boolean({ description: '`false` ignores robots.txt, for a site of your own' })),
  headers: Type.Optional(Strings('Added to each request')),
  cookies: Type.Optional(Strings("Sent to the template's own origins")),
  proxy: Type.Optional(Text('URL of an HTTP proxy')),
  login: Type.Optional(Login),
  before: Type.Optional(
    Type.Array(BeforeRequest, {
      minItems: 1,
      maxItems: 20,
      description: 'Sent first, and again after a 401 or 403. Later requests use their fields as `{name}`',
    }),
  ),
  render: Type.Optional(
    Type.Union([Type.Boolean(), Text('CSS selector to wait for'), Render], {
      description: "Run the pages' JavaScript in Chromium",
    }),
  ),
})
export type FetchOptions = Static<typeof FetchOptions>
