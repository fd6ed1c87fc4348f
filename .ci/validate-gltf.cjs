// Fails unless Khronos's validator finds no error in a .glb file.
const { readFileSync } = require("node:fs");
const process = require("node:process");
const { validateBytes } = require("gltf-validator");

/** @param {{ issues: { numErrors: number, numWarnings: number, messages: object[] } }} report */
function judge({ issues }) {
  console.log(`${process.argv[2]}: ${issues.numErrors} errors, ${issues.numWarnings} warnings`);
  if (issues.numErrors > 0) {
    console.log(issues.messages);
    process.exitCode = 1;
  }
}

validateBytes(readFileSync(process.argv[2]), { maxIssues: 20 }).then(judge);
