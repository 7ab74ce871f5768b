// The tool that the recipes guard.

/** @type {number[]} */
export const refunds = [];

/** @param {{order: number, amount: number}} args */
export async function refund({ order, amount }) {
  refunds.push(amount);
  return `Refunded ${amount} of order ${order}.`;
}
