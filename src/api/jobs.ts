import type { FastifyInstance, FastifyReply } from 'fastify'
import { Job } from '../threads/job.ts'

declare module 'fastify' {
  interface FastifyReply {
    /** The job under which this request's queries run. It stops once the response is sent or the client leaves. */
    startJob(): Job
  }
}

export function provideJobs(app: FastifyInstance, timeoutMs: number): void {
  app.decorateReply('startJob', function startJob(this: FastifyReply): Job {
    // Many callers may share a key, so they are told apart by their IP address.
    const { principal, ip } = this.request
    const { role } = principal
    const job = new Job({ id: `${role} ${ip}`, isAdmin: role === 'admin' }, timeoutMs)
    if (this.raw.destroyed) job.stop()
    else this.raw.once('close', () => job.stop())
    return job
  })
}
