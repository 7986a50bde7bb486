// Runs Khronos's glTF validator on the GLB or glTF given on standard input.
// Prints each error and warning. Exits with 1 if there is an error, and 77 if it is not installed.
const fs = require('fs');
const path = require('path');

let validator;
try {
  const globalFolder = path.join(process.execPath, '../../lib');
  validator = require(require.resolve('gltf-validator', { paths: [__dirname, globalFolder] }));
} catch {
  process.exit(77);
}

validator.validateBytes(new Uint8Array(fs.readFileSync(0)), { maxIssues: 0 }).then(
  ({ issues }) => {
    const serious = issues.messages.filter((issue) => issue.severity <= 1);
    serious.sort((a, b) => a.severity - b.severity);
    for (const { severity, code, pointer, message } of serious.slice(0, 20)) {
      console.log(`${severity ? 'warning' : 'error'} ${code} at ${pointer}: ${message}`);
    }
    process.exitCode = issues.numErrors ? 1 : 0;
  },
  (error) => {
    console.log(`error: ${error}`);
    process.exitCode = 1;
  },
);
