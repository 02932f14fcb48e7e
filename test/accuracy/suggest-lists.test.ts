import { scoreContent, scoreLists } from '../../bench/accuracy/suggest.ts'
import { testFloors } from './support.ts'

testFloors('suggest finds the lists of real pages as accurately as before', scoreLists)
testFloors('suggest finds the main text of real pages as accurately as before', scoreContent)
