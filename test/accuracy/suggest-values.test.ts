import { scoreValues } from '../../bench/accuracy/suggest.ts'
import { testFloors } from './support.ts'

testFloors('suggest reads real tables and structured data as accurately as before', scoreValues)
