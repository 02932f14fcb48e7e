import { defineFieldType, type FieldTypeDefinition } from '../descriptor.ts'

export const compareAsText: FieldTypeDefinition['compare'] = {
  as: 'text',
  operand: {
    expected: 'text',
    parse: (value) =>
      typeof value === 'object' || value === undefined
        ? undefined
        : String(value).toWellFormed().normalize('NFC'),
  },
}

export const string = defineFieldType({
  label: 'Text',
  compileParser: () => (raw) => (raw === '' ? null : String(raw)),
  storage: 'text',
  compare: compareAsText,
  isSearched: true,
  export: { sqlType: 'TEXT', sheetWidth: 28, pageWidth: 2 },
  graphqlType: 'String',
  traits: ['freeText'],
})
