import { run } from '../../bench/accuracy/auto.ts'
import { testFloors } from './support.ts'

testFloors('auto groups read real shops and hotels as accurately as before', run)
