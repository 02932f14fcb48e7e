import { defineFieldType } from '../descriptor.ts'
import { parseGeoPoint } from '../parse/geo.ts'
import { textParser } from '../parse/parser.ts'

export const geo = defineFieldType({
  label: 'Geo point',
  compileParser: () => textParser(parseGeoPoint),
  storage: 'point',
  isSearched: false,
  // A single point is exported as two number columns instead.
  export: { sqlType: 'TEXT', sheetWidth: 28, pageWidth: 2 },
  graphqlType: 'GeoPoint',
})
