// The attributes by which the HTML of a file says what HTML has no element for.

/** On a `<section>`: the name of the worksheet. */
export const SHEET = 'data-gleanery-sheet'
/** On a `<section>`: the path of the file in its archive. */
export const FILE = 'data-gleanery-file'
/** On a `<section>` or a `<tr>`: why it cannot be read. */
export const ERROR = 'data-gleanery-error'
/** On a `<table>`: its header may as well be a row of the table before it. */
export const MAY_CONTINUE = 'data-gleanery-may-continue'
/** On a `<tr>`: it describes the columns, and is no data. */
export const HEADER_ROW = 'data-gleanery-header'
/** On a cell: its value as a number. */
export const NUMBER = 'data-gleanery-number'
