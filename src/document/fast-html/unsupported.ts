/** Thrown at markup that the outline has no exact rule for. The page then takes the full parse. */
export class UnsupportedMarkup extends Error {}

export function bailOut(cause: string): never {
  throw new UnsupportedMarkup(cause)
}
