import type { VNode } from 'preact'
import { useState } from 'preact/hooks'
import type { LearnAnswer, LearnRequest } from '../../induce/examples/shapes.ts'
import type { PageSource, Preview } from '../../service/shapes.ts'
import { describeFields } from '../../template/fields.ts'
import type { Group } from '../../template/format/group.ts'
import type { Template } from '../../template/format/template.ts'
import { listGroups } from '../../template/groups.ts'
import { fieldTypes } from '../../types/registry.ts'
import { api } from '../lib/api.ts'
import { toPageInput } from '../lib/crawling.ts'
import { valueAt } from '../lib/format.ts'
import { uniqueName } from '../lib/names.ts'
import { useAction } from '../lib/use-load.ts'
import type { Pick as PickedValue } from '../picker/messages.ts'
import { PageView } from '../picker/page-view.tsx'
import { Picker } from '../picker/picker.tsx'
import { type Choice, Select } from '../ui/controls.tsx'
import { Dialog } from '../ui/dialog.tsx'
import { Failure, Loading } from '../ui/states.tsx'
import { WithPage } from './with-page.tsx'

const UNLABELLED_DETAILS = 3
const PICTURE = /\.(avif|gif|jpe?g|png|svg|webp)(\?|$)/i

export interface AddProps {
  template: Template
  group: Group
  pageUrl: string
  preview: Preview | undefined
  isLoading: boolean
  onLearned(answer: LearnAnswer): void
  onClose(): void
}

function describeTarget({ template, group }: AddProps): Pick<LearnRequest, 'template' | 'collection'> {
  return { template, collection: group.collection }
}

function NoDetailPage({ isLoading }: Pick<AddProps, 'isLoading'>): VNode {
  return isLoading ? (
    <Loading label="Reading the list" />
  ) : (
    <p class="notice warn">Preview a page that has records with links first.</p>
  )
}

export function AddFields(props: AddProps): VNode {
  const { template, group, pageUrl, preview, isLoading, onLearned, onClose } = props
  const owner = template.extract.find(({ detail }) => detail?.extract?.includes(group))
  const url = owner ? valueAt(preview?.detailUrls, owner.collection)?.[0] : pageUrl
  return (
    <Dialog title={`Add fields to ${group.collection}`} wide onClose={onClose}>
      {url === undefined ? (
        <NoDetailPage isLoading={isLoading} />
      ) : (
        <WithPage template={template} url={url}>
          {(page) => (
            <Picker
              page={page}
              request={describeTarget(props)}
              taken={describeFields(group)}
              onLearned={onLearned}
            />
          )}
        </WithPage>
      )}
    </Dialog>
  )
}

/** Each way to the records' own pages: as a template writes it, its name, and the URLs that it gives. */
function listLinks({ group, preview }: AddProps): { link: string; label: string; urls: string[] }[] {
  const { collection, detail } = group
  const links = detail
    ? [{ link: detail.link, label: detail.link, urls: valueAt(preview?.detailUrls, collection) ?? [] }]
    : describeFields(group)
        .filter(({ type, list }) => fieldTypes[type].isUrl && !list)
        .map(({ name }) => ({
          link: `{${name}}`,
          label: name,
          urls: (valueAt(preview?.records, collection) ?? []).flatMap(
            (record) => (valueAt(record, name) as string) ?? [],
          ),
        }))
  return links.filter(({ urls: [first] }) => first && !PICTURE.test(first))
}

/** Makes a field of the link that is clicked. */
function PickLink(props: AddProps & { onAdded(template: Template): void }): VNode {
  const { template, group, pageUrl, onAdded } = props
  const action = useAction()
  async function learn(page: PageSource, { link: value, css }: PickedValue): Promise<void> {
    if (!value) throw new Error('That is no link. Click the link that opens one record.')
    const records = [{ [uniqueName('link', describeFields(group))]: css ? { value, css } : value }]
    const body = { ...describeTarget(props), examples: [{ ...toPageInput(page), records }] }
    onAdded((await api<LearnAnswer>('v1/learn', { body })).template)
  }
  return (
    <>
      <p class="notice" role="status">
        Click the link that opens one record's own page.
      </p>
      <Failure error={action.error} />
      {action.isBusy && <Loading label="Writing the rule" />}
      <WithPage template={template} url={pageUrl}>
        {(page) => <PageView page={page} onPick={(pick) => action.run(() => learn(page, pick))} />}
      </WithPage>
    </>
  )
}

export function AddDetail(props: AddProps & { onAdded(template: Template): void }): VNode {
  const { template, group, isLoading, onLearned, onClose } = props
  const links = listLinks(props)
  const [chosen, setChosen] = useState('')
  const { link, urls: [first = '', ...others] = [] } =
    links.find((each) => each.link === chosen) ?? links[0] ?? {}
  const request = {
    ...describeTarget(props),
    detail: link,
    pages: others.slice(0, UNLABELLED_DETAILS).map((url) => ({ url })),
    // It names the collection for a list on that page.
    name: uniqueName(
      `${group.collection}_rows`,
      listGroups(template).map(({ collection: name }) => ({ name })),
    ),
  }
  function showStep(): VNode {
    if (link)
      return (
        <WithPage template={template} url={first}>
          {(page) => (
            <Picker
              page={page}
              request={request}
              taken={describeFields(group)}
              mayList
              onLearned={onLearned}
            />
          )}
        </WithPage>
      )
    return isLoading || group.detail ? <NoDetailPage isLoading={isLoading} /> : <PickLink {...props} />
  }
  return (
    <Dialog title="Add fields from each record's own page" wide onClose={onClose}>
      {links.length > 1 && (
        <div class="fields">
          <Select
            label="The field that links to it"
            value={link ?? ''}
            choices={links.map((each): Choice => [each.link, each.label])}
            onChange={setChosen}
          />
        </div>
      )}
      {showStep()}
    </Dialog>
  )
}
