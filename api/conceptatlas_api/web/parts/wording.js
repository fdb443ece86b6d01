// The product's messages are written for the terminal. On a page they name its controls.
const CONTROLS = [
  [/with --column title=NAME/g, "under “Options”, and send the file again"],
  [/for --column (\w+)/g, "which “Options” gives for the $1"],
  [/(give|name that with) --encoding/g, "name its encoding under “Options”"],
  [/--encoding: /g, "The encoding "],
  [/add this file as a paper, without --book/g, "drop this file among the papers"],
  [/`conceptatlas add --replace`/g, "“Replace stored papers”, under “Options”,"],
  [/Run `conceptatlas build`/g, "Press “Rebuild” under “Add papers”"],
  [/`conceptatlas build`/g, "“Rebuild”, under “Add papers”,"],
  [/run `conceptatlas enrich`/g, "press “Enrich” under “Add papers”"],
  [/`conceptatlas enrich`/g, "“Enrich”, under “Add papers”,"],
  [/Check with `conceptatlas inspect` that .* were read/g, "If these are a table, name its columns under “Options”"],
  [/ Give the demo another folder: --atlas demo-atlas\./g, ""],
  [/`conceptatlas topics` lists/g, "“Topics”, at the foot of the page, lists"],
  [/use `conceptatlas edit merge`/g, "choose “Merge into another concept”"],
  [/See `conceptatlas edit list`/g, "See “Corrections”"],
  [/, or send `Authorization: Bearer TOKEN`/g, ""],
];

export const inPageWords = (message) =>
  CONTROLS.reduce((text, [flag, control]) => text.replace(flag, control), message);
