export { auditJob } from './audit.ts';
export { errandJob } from './errand.ts';
export { stepJob } from './step.ts';
