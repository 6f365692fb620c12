import { EXIT } from '../../base/errors.ts';
import { checkCapabilities } from '../../doctor/capabilities.ts';
import { checkFiles, checkGit, checkGraph, checkLaneFolder, checkSandbox } from '../../doctor/checks.ts';
import { type Diagnosis, describeDiagnosis, sumUp } from '../../doctor/diagnosis.ts';
import { checkSlots } from '../../doctor/slots.ts';
import { openProject } from '../../project/open.ts';
import { isTrusted, requireTrust } from '../../project/trust.ts';
import { defineCommand } from '../command.ts';

export const doctorCommand = defineCommand({
  summary: 'Check the harnesses, git and the files',
  details: "It also looks for Graphify, and lists each harness's skills and MCP servers.",
  flags: { '--live': 'also make one tiny request to each model' },
  examples: ['doctor', 'doctor --live'],
  page: 'capabilities.md',
  async run({ flags, io }) {
    const project = await openProject(io.cwd);
    const { findings: files, config } = checkFiles(project);
    // The other checks start the project's harnesses, and the programs in its git settings.
    if (!isTrusted(project)) for (const finding of files) io.out(describeDiagnosis(finding));
    requireTrust(project);
    const live = Boolean(flags.live);
    const slots = config ? checkSlots(config, { live }) : [];
    const lanes = checkLaneFolder(project);

    const findings: Diagnosis[] = [];
    for await (const finding of [
      ...files,
      ...(await checkGit(project, config?.branch)),
      lanes,
      ...(config && lanes.level !== 'problem' ? [await checkSandbox(config)] : []),
      ...(config ? [checkGraph(config)] : []),
      ...slots,
      ...(config ? await checkCapabilities(project, config, lanes.level === 'ok') : []),
    ]) {
      findings.push(finding);
      io.out(describeDiagnosis(finding));
    }
    const hint = slots.length > 0 && !live ? ' No model was asked: --live makes one tiny request for each slot.' : '';
    io.out(`\n${sumUp(findings)}${hint}`);
    if (!config) return EXIT.usage;
    return findings.some(({ level }) => level === 'problem') ? EXIT.failed : EXIT.done;
  },
});
