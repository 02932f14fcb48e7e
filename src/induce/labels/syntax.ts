export const endsWithColon = (text: string | undefined): boolean => /[:：]$/.test(text ?? '')

export const stripColon = (label: string): string => label.replace(/\s*[:：]$/, '')
