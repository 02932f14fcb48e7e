import t from 'tap'
import { highlighter } from '../../src/search/highlight.ts'
import { termsOf } from '../../src/store/query/words.ts'

for (const [q, text, html] of [
  ['da nang', 'Đà Nẵng', '<mark>Đà</mark> <mark>Nẵng</mark>'],
  ['cafe', 'Cafe\u0301 😀 café', '<mark>Cafe\u0301</mark> 😀 <mark>café</mark>'],
  ['strasse', 'Große Straße', 'Große <mark>Straße</mark>'],
  ['国际饭店', '北京国际饭店', '北京<mark>国际饭店</mark>'],
  ['京国际', '北京国际饭店', '北<mark>京国际</mark>饭店'],
  ['5101', 'MU5101', 'MU<mark>5101</mark>'],
  ['gadren', 'Garden Inn', '<mark>Garden</mark> Inn'],
  ['mark lt', '<mark>', '&lt;<mark>mark</mark>&gt;'],
  ['inn', 'Dinner', undefined],
  ['ca1235', 'CA1234', undefined],
])
  t.equal(highlighter(termsOf(q))(text), html, `"${q}" in ${text}`)
