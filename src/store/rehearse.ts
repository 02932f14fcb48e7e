import type { Store, WriteContext } from './store.ts'

class Rollback extends Error {}

/** Does some writes to learn their result, and then undoes them. */
export async function rehearse<Result>(
  store: Store,
  work: (writer: WriteContext) => Promise<Result>,
): Promise<Result> {
  let result: Result | undefined
  await store
    .write(async (writer) => {
      result = await work(writer)
      throw new Rollback()
    })
    .catch((error) => {
      if (!(error instanceof Rollback)) throw error
    })
  return result as Result
}
