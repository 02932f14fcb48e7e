import Type, { type Static } from 'typebox'
import { StrictObject, Text } from './common.ts'

export const MAX_ACTIONS = 50
export const MAX_REPEATS = 1000

export const BrowserAction = StrictObject(
  {
    click: Type.Optional(Text('CSS selector of the element to click')),
    fill: Type.Optional(Text('CSS selector of the field to type `value` into')),
    select: Type.Optional(Text('CSS selector of the list in which to choose `value`')),
    press: Type.Optional(Text('A key, such as Enter; or a CSS selector, with the key as `value`')),
    scroll: Type.Optional(Text('`bottom`, or the CSS selector of a box that scrolls')),
    waitFor: Type.Optional(Text('CSS selector of an element to wait for')),
    wait: Type.Optional(Type.Integer({ minimum: 1, maximum: 60_000, description: 'Milliseconds to wait' })),
    value: Type.Optional(Type.String({ description: 'May hold parameters in braces, and secrets' })),
    optional: Type.Optional(Type.Boolean({ description: 'Skip the action if its element is not there' })),
    repeat: Type.Optional(
      Type.Union([Type.Boolean(), Type.Integer({ minimum: 1, maximum: MAX_REPEATS })], {
        description: 'Do it until it adds nothing; a number stops after so many times',
      }),
    ),
    pages: Type.Optional(
      Type.Enum(['list', 'detail', 'all'], {
        description: 'The pages to do it on; `list` is all but detail pages',
      }),
    ),
  },
  'One thing to do in the browser before the page is read',
)
export type BrowserAction = Static<typeof BrowserAction>
