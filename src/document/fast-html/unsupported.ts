/** Thrown at markup that the scanner has no exact rule for. The page is then parsed by cheerio. */
export class UnsupportedMarkup extends Error {}

export function bailOut(cause: string): never {
  throw new UnsupportedMarkup(cause)
}
