import t from 'tap'
import { fieldOf } from './support/read.ts'

const rooms = (markup, rule = {}, page = {}) => fieldOf({ afterLabel: 'Rooms', ...rule }, markup, page)

t.test('the value beside a label is found in the usual layouts', async (t) => {
  for (const markup of [
    '<p>\n  Rooms: 212</p>',
    '<p><b>ROOMS:</b> 212<br><b>Floors:</b> 9',
    '<p><b>Rooms</b> : 212 <b>Floors</b>: 9',
    '<p><b>Rooms:</b> <b>212</b>',
    '<p><b>Rooms</b><br>212<br>Floors',
    '<p><b><i>R</i>ooms：</b>212',
    '<table><tr><th>Rooms<td>212<th>Floors<td>9',
    '<table><tr><td><font><b>Rooms</b></font><td>:<td>&nbsp;<td>212',
    '<table><thead><tr><th>Floors<th>Rooms<tbody><tr><td>9<td>212',
    '<dl><dt>Rooms<dd>212<dt>Floors<dd>9',
    '<div><div><span>Rooms</span></div><div>212</div></div>',
    '<nav><a href=/r>Rooms</a> | <a href=/s>Spa</a></nav><p>Rooms: 212',
    '<p>Rooms with a view</p><script>Rooms: 1</script><p>&#82;ooms: 212',
  ]) {
    t.equal(rooms(markup), '212', markup)
  }
  t.equal(rooms('Floors: 9\r\nRooms:   212\r\nSpa: yes', {}, { kind: 'text' }), '212')
  t.equal(fieldOf({ afterLabel: '客房数' }, '<li>客房数：212</li>'), '212')
})

t.test('an absent value is null, not the next label', async (t) => {
  for (const markup of [
    '<p><b>Rooms:</b> <b>Floors:</b> 9',
    '<p>Rooms:<br>Floors: 9',
    '<table><tr><td>Rooms<td><td>Floors<td>9',
    '<table><tr><th>Rooms<td></tr><tr><th>Floors<td>9',
    '<dl><dt>Rooms<dt>Floors<dd>9',
    '<div>Rooms</div><div></div><div>Floors</div>',
    '<ul><li>Rooms<li>Spa',
  ]) {
    t.equal(rooms(markup), null, markup)
  }
})

t.test('a label combines with css, attr and list', async (t) => {
  t.equal(rooms('<p>Rooms: 1</p><p class=own>Rooms: 2</p>', { css: '.own' }), '2')
  t.equal(rooms('<p><b>Rooms:</b> <a href=r.html><img></a>', { attr: 'href' }), 'r.html')
  t.same(rooms('<p><b>Rooms:</b> <a>Twin</a>, <a>Suite</a>', { list: true }), ['Twin', 'Suite'])
  t.same(rooms('<h3>Rooms</h3><ul><li>Twin<li>Suite</ul>', { list: true }), ['Twin', 'Suite'])
})
