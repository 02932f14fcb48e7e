import { installMeili } from '../../search/meili/install.ts'

/** Without Meilisearch the store answers searches, so its absence is no failure. */
export async function run(): Promise<void> {
  const binary = await installMeili(console.error)
  if (binary) console.log(`Meilisearch is at ${binary}`)
}
