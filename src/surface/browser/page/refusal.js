// How the script says that it has not done something.

/** @import { Reason } from "./protocol.js" */

export class Refusal extends Error {
  /**
   * @param {Reason} reason
   * @param {string} message
   */
  constructor(reason, message = "") {
    super(message);
    this.reason = reason;
  }
}
