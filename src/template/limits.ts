export const templateLimits = {
  /** Of the file; a trained text model is by far the largest part of any real template. */
  bytes: 5_000_000,
  depth: 32,
  values: 500_000,
  /** YAML is slow to parse. A text model takes some tens of thousands. */
  yamlTokens: 300_000,
  yamlAliases: 1000,
  xmlElements: 100_000,
  groups: 100,
  fieldsPerGroup: 500,
  nameLength: 63,
  /** Faults reported at once. */
  issues: 50,
}

export const TOO_DEEP = `is nested more than ${templateLimits.depth} levels deep`
export const TOO_MANY_VALUES = `holds more than ${templateLimits.values} values`
