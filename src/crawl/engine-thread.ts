import { type MessagePort, parentPort, workerData } from 'node:worker_threads'
import { createLog } from '../log.ts'
import { type EngineOptions, runEngine } from './engine.ts'

const HEARTBEAT_MS = 5000

const options = workerData as EngineOptions
const port = parentPort as MessagePort
const log = createLog(options.settings.logLevel)
const stop = new AbortController()

port.once('message', () => stop.abort())
let isReady = false
try {
  await runEngine(options, log, stop.signal, () => {
    // Were this thread to die, it would take its database threads with it in the middle of a query.
    process.on('uncaughtException', (error) =>
      log.error({ err: error }, 'unexpected error in the background'),
    )
    isReady = true
    port.postMessage('ready')
    setInterval(() => port.postMessage('alive'), HEARTBEAT_MS)
  })
} catch (error) {
  // Until it is ready, the thread that started it hears of the error.
  if (!isReady) throw error
  log.fatal({ err: error }, 'the engine has stopped; restart the server')
}
// Ends only this thread, along with whatever a plug-in has left running.
process.exit()
