import { join } from 'node:path'
import t from 'tap'
import { loadModels } from '../../src/discover/models.ts'

const plugin = (type) => `export const discoveryModels = [{ type: '${type}', schema: {}, open() {} }]`
const folder = t.testdir({ 'feed.mjs': plugin('feed'), 'clash.mjs': plugin('links'), 'empty.mjs': '' })

t.test('a plug-in adds its models to the built-in ones', async (t) => {
  t.same([...(await loadModels([join(folder, 'feed.mjs')])).keys()], ['links', 'sequence', 'form', 'feed'])
})

t.test('a faulty plug-in is named, with the cause', async (t) => {
  for (const [file, message] of [
    ['clash.mjs', /clash.mjs: a model of type "links" exists/],
    ['empty.mjs', /empty.mjs: it must export `discoveryModels`/],
    ['absent.mjs', /absent.mjs: Cannot find/],
  ]) {
    await t.rejects(loadModels([join(folder, file)]), { code: 'setting_invalid', message })
  }
})
