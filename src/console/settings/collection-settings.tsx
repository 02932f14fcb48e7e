import type { VNode } from 'preact'
import { useState } from 'preact/hooks'
import type { Collection, CollectionSettings as Settings } from '../../store/shapes.ts'
import { Decisions } from '../compare/decisions.tsx'
import { DoubtfulPairs } from '../compare/doubtful-pairs.tsx'
import { api, path } from '../lib/api.ts'
import { splitList } from '../lib/format.ts'
import { useAction } from '../lib/use-load.ts'
import { CodeEditor } from '../ui/code.tsx'
import { Check, Form } from '../ui/controls.tsx'
import { Card } from '../ui/page.tsx'
import { Failure } from '../ui/states.tsx'
import { checkRates, guessRates, RateFields } from './rate-fields.tsx'

function parseSynonyms(text: string): string[][] {
  return text
    .split('\n')
    .map(splitList)
    .filter((words) => words.length > 0)
}

export function CollectionSettings({
  collection,
  onSaved,
}: {
  collection: Collection
  onSaved(): void
}): VNode {
  const [isMatched, setMatched] = useState(Boolean(collection.match))
  const [synonyms, setSynonyms] = useState(
    (collection.synonyms || []).map((words) => words.join(', ')).join('\n'),
  )
  const [rates, setRates] = useState(collection.exchangeRates || undefined)
  const [savedText, setSavedText] = useState('')
  const action = useAction()
  const groups = parseSynonyms(synonyms)
  const settings: Settings = {
    // A list of fields to compare, set through the API, stays as it is.
    match: isMatched && (collection.match || true),
    synonyms: groups.length > 0 && groups,
    exchangeRates: rates ?? false,
  }
  async function save(): Promise<void> {
    const [alone] = groups.find((words) => words.length === 1) ?? []
    if (alone) throw new Error(`“${alone}” is alone on its line. Add a comma and a word that means the same.`)
    if (rates) checkRates(rates)
    await api(path`v1/collections/${collection.name}`, { method: 'PATCH', body: settings })
    setSavedText(JSON.stringify(settings))
    onSaved()
  }
  return (
    <>
      <Form class="stack" onSubmit={() => action.run(save)}>
        <Card title="Matching">
          <Check
            label="Link the records of different sites that are one real thing"
            checked={isMatched}
            onChange={setMatched}
          />
        </Card>
        <Card title="Synonyms">
          <p class="muted">On each line, words or phrases that mean the same, with commas between them.</p>
          <CodeEditor label="Synonyms" value={synonyms} onChange={setSynonyms} rows={4} />
        </Card>
        <Card title="Exchange rates">
          <Check
            label="These records are exchange rates, by which prices are converted"
            checked={rates !== undefined}
            onChange={(isOn) => setRates(isOn ? guessRates(collection) : undefined)}
          />
          {rates && <RateFields collection={collection} rates={rates} onChange={setRates} />}
        </Card>
        <Failure error={action.error} />
        <div class="row">
          <button type="submit" class="primary" disabled={action.isBusy}>
            Save
          </button>
          <span role="status">{savedText === JSON.stringify(settings) && 'Saved.'}</span>
        </div>
      </Form>
      {collection.match && <DoubtfulPairs collection={collection.name} />}
      {collection.match && <Decisions collection={collection} />}
    </>
  )
}
