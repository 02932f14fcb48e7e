import { readdirSync, readFileSync } from 'node:fs'

const TICKS_A_SECOND = 100

function childrenOf(pid: number): number[] {
  return readdirSync(`/proc/${pid}/task`)
    .flatMap((thread) => readFileSync(`/proc/${pid}/task/${thread}/children`, 'utf8').split(' '))
    .filter(Boolean)
    .map(Number)
}

export function treeOf(pid: number): number[] {
  return [pid, ...childrenOf(pid).flatMap(treeOf)]
}

/** Of a process with all its threads and children, those that have ended too. Linux only. */
export function usageOf(pid: number, { alone = false } = {}) {
  const usage = { cpuSeconds: 0, peakMb: 0, residentMb: 0 }
  for (const member of alone ? [pid] : treeOf(pid)) {
    const stat = readFileSync(`/proc/${member}/stat`, 'utf8').split(') ')[1].split(' ')
    const status = readFileSync(`/proc/${member}/status`, 'utf8')
    const megabytes = (name: string) => Number(new RegExp(`${name}:\\s*(\\d+)`).exec(status)?.[1] ?? 0) / 1024
    usage.cpuSeconds += stat.slice(11, 15).reduce((sum, ticks) => sum + Number(ticks), 0) / TICKS_A_SECOND
    usage.peakMb += megabytes('VmHWM')
    usage.residentMb += megabytes('VmRSS')
  }
  return usage
}
