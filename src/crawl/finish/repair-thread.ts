import { repair } from '../../induce/repair/repair.ts'
import { serveTasks } from '../../threads/tasks.ts'

const tasks = { repair }

export type RepairTasks = typeof tasks
export default serveTasks(tasks)
