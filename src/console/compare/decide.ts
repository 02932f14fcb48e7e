import type { MatchDecision } from '../../store/query/shapes.ts'
import { api, path } from '../lib/api.ts'

export async function decideMatch(collection: string, body: MatchDecision): Promise<void> {
  await api(path`v1/collections/${collection}/matches`, { body })
}
