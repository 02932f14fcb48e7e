import { csv } from './csv.ts'
import { docx } from './docx.ts'
import { html } from './html.ts'
import { jsonl } from './jsonl.ts'
import { sql } from './sql.ts'
import type { ExportFormat } from './types.ts'
import { xlsx } from './xlsx.ts'

export const exportFormatNames = ['csv', 'jsonl', 'xlsx', 'sql', 'html', 'docx'] as const
export type ExportFormatName = (typeof exportFormatNames)[number]

export const exportFormats: Record<ExportFormatName, ExportFormat> = { csv, jsonl, xlsx, sql, html, docx }
