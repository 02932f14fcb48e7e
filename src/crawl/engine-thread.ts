import { type MessagePort, parentPort, workerData } from 'node:worker_threads'
import { createLog } from '../log.ts'
import { type EngineOptions, runEngine } from './engine.ts'

const options = workerData as EngineOptions
const port = parentPort as MessagePort
const log = createLog(options.settings.logLevel)
const stop = new AbortController()

port.once('message', () => stop.abort())
await runEngine(options, log, stop.signal, () => {
  // Were this thread to die, it would take its database threads with it in the middle of a query.
  process.on('uncaughtException', (error) => log.error({ err: error }, 'unexpected error in the background'))
  port.postMessage('ready')
})
// Ends only this thread, along with whatever a plug-in has left running.
process.exit()
