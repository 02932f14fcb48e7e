import { labelToName } from '@exodus/bytes/encoding.js'
import t from 'tap'
import { decodePage } from '../../src/document/decode.ts'
import { bytesOf, needsCorpus, truthOf } from '../support/corpus.ts'

const bytes = (start: string, hex = '') => Buffer.concat([Buffer.from(start), Buffer.from(hex, 'hex')])

t.test('gb2312 in <meta> means GBK, even far into the page', async (t) => {
  for (const before of ['', `<!--${' '.repeat(5000)}-->`]) {
    const start = `${before}<meta http-equiv=Content-Type content="text/html; charset=gb2312">`
    t.equal(decodePage(bytes(start, 'e946b3c7bec6b5ea'), 'text/html').text, `${start}镕城酒店`)
  }
})

t.test("the template's charset serves where none is declared, and overrides a wrong one", async (t) => {
  const body = bytes('', '938c8b9e82cc8f68')
  t.equal(decodePage(body, 'text/html', 'shift_jis').text, '東京の宿')
  t.equal(decodePage(body, 'text/html; charset=iso-8859-1', 'Shift_JIS').text, '東京の宿')
})

t.test('a byte order mark outranks the header, which outranks <meta>; UTF-8 is the default', async (t) => {
  t.equal(decodePage(bytes('\uFEFFé'), 'text/html; charset=gbk').text, 'é')
  t.equal(decodePage(Buffer.from('\uFEFFé', 'utf16le'), 'text/html').text, 'é')
  t.equal(decodePage(bytes('<meta charset=gbk>', '80'), 'text/html; Charset="latin1"').text.at(-1), '€')
  t.equal(decodePage(bytes('é'), 'text/html; charset=nonsense').text, 'é')
})

t.test('the kind of page follows its type, or its content where the type is vague or wrong', async (t) => {
  for (const [type, text, kind] of [
    ['application/ld+json', '{', 'json'],
    ['text/html', ' [{"a": 1}]', 'json'],
    ['text/plain', '[info] rates', 'text'],
    ['text/html', '<?xml version="1.0"?><rates/>', 'xml'],
    ['text/html', '<?xml version="1.0"?><!DOCTYPE html>', 'html'],
    ['application/xhtml+xml', '<html/>', 'html'],
    ['application/rss+xml', '<rss/>', 'xml'],
    [undefined, '\n<p>', 'html'],
    [undefined, '<offers><offer>', 'xml'],
    ['application/octet-stream', '<!DOCTYPE shop [<!ENTITY a "b">]>\n<shop>', 'xml'],
    ['application/gzip', '<source><job><title><![CDATA[Cook]]>', 'xml'],
    ['text/html', '<offers><offer>', 'html'],
    [undefined, '<offer-card>', 'html'],
    [undefined, '<TR><TD>', 'html'],
    [undefined, '<picture><img>', 'html'],
    [undefined, '<script>//<![CDATA[', 'html'],
    ['', 'EUR 1.08', 'text'],
  ]) {
    t.equal(decodePage(bytes(text), type).kind, kind, `${type}: ${text}`)
  }
})

t.test('real pages in legacy encodings are read right', needsCorpus(), async (t) => {
  for (const { file, encoding, contains } of truthOf('encodings').pages) {
    const charset = file.includes('no_encoding_specified') ? encoding : undefined
    const text = decodePage(bytesOf('encodings', file), undefined, charset).text.replace(/\s+/g, ' ')
    t.same(
      [contains].flat().filter((part) => !text.includes(part)),
      [],
      file,
    )
  }
})

t.test("declarations are found as html5lib's tests expect", needsCorpus(), async (t) => {
  const wrong = truthOf('charset-sniffing').cases.filter(({ base64, encoding }) => {
    // The last byte is not UTF-8, as in a page where the declaration matters.
    const found = decodePage(Buffer.from(`${atob(base64)}\xe9`, 'latin1'), 'text/html').encoding
    const wanted = labelToName(encoding)
    // Where nothing is declared, the tests assume windows-1252 and this product UTF-8.
    return found !== wanted && !(wanted === 'windows-1252' && found === 'UTF-8')
  })
  t.same(wrong, [])
})
