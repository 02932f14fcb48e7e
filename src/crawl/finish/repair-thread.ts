import { openTask } from '../../document/open.ts'
import { repair } from '../../induce/repair/repair.ts'
import { serveTasks } from '../../threads/tasks.ts'

const tasks = { open: openTask, repair }

export type RepairTasks = typeof tasks
export default serveTasks(tasks)
