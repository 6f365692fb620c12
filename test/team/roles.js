// A small role graph that uses every relation, apart from the shipped one.
const role = (settings, contract) => `---\n${settings}\n---\n${contract}\n`;

export const ROLES = {
  maker: role(
    'writes: targets\nproves: [do]\nkinds: [widget, gadget]\nrelations: { triggers: [gauge], may_trigger: [sniffer] }',
    'Make it.',
  ),
  rival: role('writes: targets\nkinds: [widget]', 'Make it otherwise.'),
  gauge: role('writes: nothing\nrelations: { complements: [warden] }', 'Measure it.'),
  warden: role('writes: nothing\nrelations: { evaluates: { maker: blocking } }', 'Guard it.'),
  sniffer: role('writes: nothing', 'Sniff it.'),
  nitpicker: role('writes: nothing\nrelations: { evaluates: { maker: advisory } }', 'Pick nits.'),
  lawgiver: role('writes: nothing\noutput: brief\nkinds: [widget]\nrelations: { constrains: [maker] }', 'Lay it down.'),
  scout: role('writes: scratch\noutput: report\nrelations: { supports: [maker] }', 'Look ahead.'),
  thrift: role('writes: nothing\noutput: report\nkinds: [widget]\nrelations: { augments: [maker] }', 'Waste no byte.'),
};

export const filesOf = (folder) =>
  Object.fromEntries(Object.entries(ROLES).map(([name, text]) => [`${folder}/${name}.md`, text]));
