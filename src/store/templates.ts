import type { Template } from '../template/format/template.ts'
import { nextDueTime } from './due-time.ts'
import type { DbContext, WriteContext } from './store.ts'
import type { TemplateVersionRow } from './tables.ts'

export type VersionOrigin = TemplateVersionRow['origin']

export interface VersionedTemplate {
  template: Template
  version: number
  origin: VersionOrigin
  createdAt: number
}

export interface CurrentTemplate extends VersionedTemplate {
  dueAt: number | null
}

/** The registered templates, or just the named one. */
export async function loadCurrentTemplates({ db }: DbContext, name?: string): Promise<CurrentTemplate[]> {
  const rows = await db
    .selectFrom('templates')
    .innerJoin('template_versions as versions', (join) =>
      join.onRef('versions.name', '=', 'templates.name').onRef('versions.version', '=', 'templates.version'),
    )
    .select(['body', 'templates.version', 'origin', 'created_at as createdAt', 'due_at as dueAt'])
    .$if(name !== undefined, (query) => query.where('templates.name', '=', name as string))
    .orderBy('templates.name')
    .execute()
  return rows.map(({ body, ...rest }) => ({ template: JSON.parse(body), ...rest }))
}

/** Newest first, those of a deleted template too. */
export async function loadVersions(
  { db }: DbContext,
  name: string,
  only?: number | 'latest',
): Promise<VersionedTemplate[]> {
  const rows = await db
    .selectFrom('template_versions')
    .select(['body', 'version', 'origin', 'created_at as createdAt'])
    .where('name', '=', name)
    .$if(typeof only === 'number', (query) => query.where('version', '=', only as number))
    .$if(only === 'latest', (query) => query.limit(1))
    .orderBy('version', 'desc')
    .execute()
  return rows.map(({ body, ...rest }) => ({ template: JSON.parse(body), ...rest }))
}

/** The names of the templates whose schedules have fired. */
export async function listDueTemplates({ db }: DbContext): Promise<string[]> {
  const rows = await db.selectFrom('templates').select('name').where('due_at', '<=', Date.now()).execute()
  return rows.map(({ name }) => name)
}

export async function advanceSchedule({ db }: WriteContext, template: Template): Promise<void> {
  await db
    .updateTable('templates')
    .set({ due_at: nextDueTime(template) })
    .where('name', '=', template.name)
    .execute()
}
