declare module 'opencc-js/dict/TSCharacters' {
  /** Entries with `|` between them, each a traditional character, a space and its simplified form. */
  const dictionary: string
  export default dictionary
}
