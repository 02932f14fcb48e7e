import { run } from '../../bench/accuracy/repair.ts'
import { testFloors } from './support.ts'

testFloors('repair recovers from redesigns of real sites as accurately as before', run)
