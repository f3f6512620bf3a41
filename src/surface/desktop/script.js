/**
 * Runs in the driver. An error ends it, so no call follows one that failed.
 * @param {{ call(tool: string, args: object): Promise<unknown> }} cua
 * @param {string} tool
 * @param {object[]} calls
 */
async function callEach(cua, tool, calls) {
  let last;
  for (const args of calls) last = await cua.call(tool, args);
  return last;
}
/* exported callEach */
