// Calls a caller's function among the page's own scripts, and makes plain data of its result.

/** What a string in the data stands for. `calls.js` makes each again, in this order. */
const Kind = { NUMBER: 0, BIGINT: 1, DATE: 2 };
const MAX_DEPTH = 100;
const MAX_VALUES = 2_000_000;

/**
 * A value as JSON data, and the places in that which stand for something else. It is an empty
 * list for `undefined`.
 * @param {unknown} result
 */
export function encode(result) {
  /** @type {[(string | number)[], number][]} */
  const kinds = [];
  /** @type {(string | number)[]} */
  const path = [];
  const around = new Set();
  let count = 0;

  /** @type {(kind: number, text: string) => string} */
  const mark = (kind, text) => (kinds.push([[...path], kind]), text);

  /** @type {(key: string | number, value: unknown) => unknown} */
  function inner(key, value) {
    path.push(key);
    const data = plain(value);
    path.pop();
    return data;
  }

  /** @type {(value: any) => unknown} */
  function plain(value) {
    if (++count > MAX_VALUES || path.length > MAX_DEPTH)
      throw new RangeError("The result is too large or too deep. Return a part of it.");
    if (typeof value === "bigint") return mark(Kind.BIGINT, String(value));
    if (typeof value === "number" && !Number.isFinite(value)) return mark(Kind.NUMBER, `${value}`);
    if (typeof value === "function" || typeof value === "symbol") return undefined;
    if (typeof value !== "object" || value === null) return value;
    if (value instanceof Date) return mark(Kind.DATE, value.toJSON() ?? "Invalid Date");
    if (value instanceof Element) return `<${value.localName}>`;
    if (value instanceof Node || value === window || value instanceof RegExp) return String(value);
    if (value instanceof Error) return { name: value.name, message: value.message };
    if (around.has(value)) return "[Circular]";
    around.add(value);
    const data = contentOf(value);
    around.delete(value);
    return data;
  }

  /** @type {(value: any) => unknown} */
  function contentOf(value) {
    const own =
      !Array.isArray(value) && typeof value.toJSON === "function" ? value.toJSON() : value;
    if (own !== value) return plain(own);
    if (Symbol.iterator in value) return Array.from(value, (item, at) => inner(at, item) ?? null);
    const fields = Object.entries(value).map(([key, field]) => [key, inner(key, field)]);
    return Object.fromEntries(fields.filter(([, field]) => field !== undefined));
  }

  const data = plain(result);
  return data === undefined ? [] : [data, kinds];
}

/**
 * @param {(...values: unknown[]) => unknown} callback
 * @param {string} json Its arguments.
 * @param {string} key The key of an object that stands for one of `nodes`, or for the rest of them.
 * @param {number} single How many of the nodes are named one by one.
 * @param {Node[]} nodes
 */
export async function apply(callback, json, key, single, nodes) {
  const values = JSON.parse(json, (_, value) => {
    const place = value?.[key];
    return place === undefined ? value : place === "all" ? nodes.slice(single) : nodes[place];
  });
  return encode(await callback(...values));
}
