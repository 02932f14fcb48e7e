// Has the tests load the built product in place of its sources. It is what users run, and its threads start
// several times as fast with no loader in them.
import { register } from 'node:module'
import '../../scripts/typescript.js'

// Else tap's own loader would come back in every thread.
delete process.env.NODE_OPTIONS
register('./build-resolver.js', import.meta.url)
