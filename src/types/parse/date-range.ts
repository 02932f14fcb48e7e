// A second day that shares the month or the year of a date: `4-6 March 2027`, `4./5. März 2027`, `3月4日・5日`.
import { getMonthNames } from './months.ts'
import { alternation, memoizeByLocale } from './text.ts'

const JOINING_WORDS =
  'to till until through thru and or bis und oder u. au à et ou al a y e o ed até tot t/m en of och og eller til ja i do až és ve ile và đến dan hingga sampai s/d и или по до та і'
/** After the date. The sign for "day" tells a second day from a count. */
const LATER_DAY =
  /\0[日일]?(?: ?\(.{1,3}\))? ?(?:[-–—~〜至] ?\d\d?(?![\d:.])(?! ?[ap]m)|[・･·、,/&和及与と到] ?(?:\d\d?[月월] ?)?\d\d?[日일号])/

function listWeekdays(locale: string): string[] {
  const formats = ['en', locale].flatMap((language) =>
    (['long', 'short'] as const).map((weekday) => new Intl.DateTimeFormat(language, { weekday })),
  )
  return formats.flatMap((format) =>
    Array.from({ length: 7 }, (_, day) =>
      format
        .format(Date.UTC(2001, 0, day + 1, 12))
        .toLowerCase()
        .replace(/\.$/, ''),
    ),
  )
}

const getEarlierDayPattern = memoizeByLocale((locale) => {
  // Not the minutes of `14.30`, though `4.3.` is a day and a month.
  const day = String.raw`(?<![\d:])(?:(?<!\d[.h])[0-3]?\d(?:\.|st|nd|rd|th|er|º)?|\d\d?\.)`
  const month = String.raw`(?:(?: of| de)? ?(?:${getMonthNames(locale).pattern})\.?)?`
  const joint = `(?: ?[-–—~&/+] ?| (?:${alternation(JOINING_WORDS.split(' '))}) | ?(?:bis|to) ?)`
  const lead = String.raw`(?:(?:the|zum|le|el|il) )?(?:(?:${alternation(listWeekdays(locale))})\.?,? ?)?`
  // After a word, a comma is no list: `No. 4, 5 March 2027`.
  return new RegExp(String.raw`(?:${day}${month}${joint}|^${day}(?:, ?${day})*, ?)${lead}\0`)
})

/** `rest` is a text in lower case, with a mark in place of its one full date. */
export function namesAnotherDay(rest: string, locale?: string): boolean {
  return LATER_DAY.test(rest) || (/\d.*\0/.test(rest) && getEarlierDayPattern(locale).test(rest))
}
