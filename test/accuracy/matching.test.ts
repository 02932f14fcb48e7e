import { run } from '../../bench/accuracy/matching.ts'
import { testFloors } from './support.ts'

testFloors('matching links the records of real sites as accurately as before', run)
