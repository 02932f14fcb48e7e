// The API's messages tell a program what to send. These tell a person what to do on the screen.
import { fieldTypes } from '../../types/registry.ts'
import { hasCode } from './api.ts'
import { valueAt } from './format.ts'

const ADVICE: [code: string, pattern: RegExp, advice: string][] = [
  [
    'page_failed',
    /HTTP (?:404|410)\b/,
    'The site has no page at that URL (404). Open it in a new tab, and copy the URL from there.',
  ],
  [
    'page_failed',
    /HTTP 40[13]\b/,
    'The site refused to give that page. If it needs a login, tick “Log in first”.',
  ],
  [
    'page_failed',
    /login failed: the site did not accept/,
    'The site did not accept the login. Press “Change the login”, and check what you typed.',
  ],
  [
    'bad_request',
    /must be an http or https URL/,
    "That is not a page's URL. Copy it from your browser's address bar: it begins with https:// or http://.",
  ],
  ['forbidden', /this needs/, 'Your key does not allow this. Ask whoever gave it to you for one that does.'],
  ['template_exists', /./, 'A template already has that name. Choose another under “Template name”.'],
  ['precondition_failed', /./, 'This template has been saved elsewhere since you began to edit it.'],
]

/** Parts of longer texts, which name a property or a route where the screen has a control. */
const PHRASES: [pattern: RegExp, phrase: string][] = [
  [/Set `discover\.next`/, 'In the next step, say how the list goes on'],
  [/change `key`/, 'tick other fields as the key'],
  [/Add a field to `key`/, 'Tick one more field as the key'],
  [/set `fetch\.render`/i, "tick “Run the site's scripts”"],
  [/add unlabelled `pages` of the site to test them/, '“Try on several pages” tests them'],
  [
    /name the element with `css`, or add an example in which they differ/,
    'check that it reads the right one',
  ],
  [
    /(?:extract\S+ )?the stored records \S+ \((\S+)\) and \S+ \(\S+\) would have the same key/,
    'The key does not tell all stored records apart, such as one from $1. Tick more fields as the key, or none.',
  ],
  [
    /(?:extract\S+ )?the stored record \S+ \((\S+)\) has no value for this key\. Add the field and crawl, then change the key/,
    'A stored record from $1 has no value for this key. If the field is new, save and crawl first, and then tick it as the key. If you changed its type, change that back.',
  ],
  [/pick one with `regex`/, 'add the field again, and select just that part of the text'],
  [/Retype it with PATCH \S+/, 'Give it that type, or choose another collection'],
  [/^examples\[\d+\](?:\.records\[\d+\]\.|: )/, ''],
]

const TYPE_CLASH = /(?:extract\S+ )?is (\w+), but the template "([^"]+)" makes \w+\.(\w+) (\w+)$/m

function explainTypeClash(
  whole: string,
  own: string,
  template: string,
  field: string,
  other: string,
): string {
  const [from, to] = [own, other].map((type) => valueAt(fieldTypes, type)?.label)
  return from && to
    ? `${field} has the type “${from}” here, but “${to}” in the template ${template}. Give it one type in both, or rename it.`
    : whole
}

export function explainText(text: string): string {
  return PHRASES.reduce(
    (changed, [pattern, phrase]) => changed.replace(pattern, phrase),
    text.replace(TYPE_CLASH, explainTypeClash),
  )
}

export function explain(error: Error): string {
  return (
    ADVICE.find(([code, pattern]) => hasCode(error, code) && pattern.test(error.message))?.[2] ??
    explainText(error.message)
  )
}
