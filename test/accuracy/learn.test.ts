import { scoreLearn } from '../../bench/accuracy/learn.ts'
import { testFloors } from './support.ts'

testFloors('learn generalises from examples on real sites as accurately as before', scoreLearn)
