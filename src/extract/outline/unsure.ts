/** Thrown at markup that the outline has no exact rule for. The page then takes the full parse. */
export class Unsure extends Error {}

export function giveUp(cause: string): never {
  throw new Unsure(cause)
}
