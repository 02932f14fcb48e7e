import t from 'tap'
import { createHighlighter } from '../../src/query/text/highlight.ts'
import { parseTextQuery } from '../../src/query/text/terms.ts'

for (const [q, text, html] of [
  ['da nang', 'Đà Nẵng', '<mark>Đà</mark> <mark>Nẵng</mark>'],
  ['cafe', 'Cafe\u0301 😀 café', '<mark>Cafe\u0301</mark> 😀 <mark>café</mark>'],
  ['strasse', 'Große Straße', 'Große <mark>Straße</mark>'],
  ['国际饭店', '北京国际饭店', '北京<mark>国际饭店</mark>'],
  ['京国际', '北京国际饭店', '北<mark>京国际</mark>饭店'],
  ['5101', 'MU5101', 'MU<mark>5101</mark>'],
  ['gadren', 'Garden Inn', '<mark>Garden</mark> Inn'],
  ['mark lt', '<mark>', '&lt;<mark>mark</mark>&gt;'],
  ['f150', 'Ford F-150 XL', 'Ford <mark>F-150</mark> XL'],
  ['WH-1000XM4', 'Sony WH1000XM4', 'Sony <mark>WH1000XM4</mark>'],
  ['wi-fi', 'Free WiFi', 'Free <mark>WiFi</mark>'],
  ['c++', 'C, C# and C++', 'C, C# and <mark>C++</mark>'],
  ['.net', 'Net pay, ASP.NET', 'Net pay, ASP<mark>.NET</mark>'],
  ['cities in france', 'A city in France', 'A <mark>city</mark> in <mark>France</mark>'],
  ['كيش 12', 'هتل کیــش ۱۲', 'هتل <mark>کیــش</mark> <mark>۱۲</mark>'],
  ['ほてる', '東京ﾎﾃﾙ', '東京<mark>ﾎﾃﾙ</mark>'],
  ['inn', 'Dinner', undefined],
  ['ca1235', 'CA1234', undefined],
])
  t.equal(createHighlighter(parseTextQuery(q).terms)(text), html, `"${q}" in ${text}`)
