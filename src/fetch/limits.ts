/** The largest response, after decompression. */
export const MAX_PAGE_BYTES = 20 * 2 ** 20

/** The Sitemaps protocol allows files of this size. */
export const MAX_FILE_BYTES = 50 * 2 ** 20

/** A feed that is larger than a page goes to a temporary file, and is read in parts. */
export const MAX_FEED_BYTES = 2 * 2 ** 30
