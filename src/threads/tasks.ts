import { GleaneryError } from '../errors.ts'
import { collectGarbageIfDue } from './collect-garbage.ts'
import { lowerThreadPriority } from './entry.ts'

/** A task calls `nextStep` to start its time limit afresh. */
export type Tasks = Record<string, (input: never, nextStep: () => void) => unknown>

export interface TaskCall {
  name: string
  input: unknown
  steps: Int32Array
}

export type TaskResult = { value: unknown } | { error: Pick<GleaneryError, 'code' | 'message' | 'issues'> }

/** The default export of a `TaskPool`'s module. */
export function serveTasks(tasks: Tasks): (call: TaskCall) => Promise<TaskResult> {
  lowerThreadPriority('tasks')
  return async ({ name, input, steps }) => {
    collectGarbageIfDue()
    const nextStep = (): void => void Atomics.add(steps, 0, 1)
    nextStep()
    try {
      return { value: await tasks[name]?.(input as never, nextStep) }
    } catch (error) {
      if (!(error instanceof GleaneryError)) throw error
      return { error: { code: error.code, message: error.message, issues: error.issues } }
    }
  }
}
