// Formats values for people. All the scripts here share one function scope.

/* global locatorReceivers, URL, URLSearchParams */
/* exported inspect */

const MAX_DEPTH = 5;
const MAX_ITEMS = 200;
const LINE_WIDTH = 100;

/**
 * @param {unknown} value
 * @param {object[]} [parents] The objects that contain it, to stop at cycles.
 * @returns {string}
 */
function inspect(value, parents = []) {
  if (typeof value === "string") return parents.length ? JSON.stringify(value) : value;
  if (typeof value === "bigint") return `${value}n`;
  if (typeof value === "function") return `[Function ${value.name || "(anonymous)"}]`;
  if (typeof value !== "object" || value === null) return String(value);
  if (value instanceof Error) return `${value.name}: ${value.message}`;
  if (locatorReceivers.has(value)) return "Locator (await one of its methods)";
  if ([RegExp, URL, URLSearchParams].some((kind) => value instanceof kind)) return String(value);
  if (value instanceof Date) return value.toJSON() ?? "Invalid Date";
  if (value instanceof Promise) return "Promise (await it)";
  if (ArrayBuffer.isView(value)) return `${value.constructor.name}(${value.byteLength} bytes)`;
  if (parents.includes(value)) return "[Circular]";
  if (parents.length > MAX_DEPTH) return Array.isArray(value) ? "[…]" : "{…}";

  /** @param {unknown} inner */
  const nested = (inner) => inspect(inner, [...parents, value]);
  if (Array.isArray(value)) return enclose("[", value, nested, "]");
  if (value instanceof Set) return enclose("Set {", [...value], nested, "}");
  if (value instanceof Map) {
    return enclose("Map {", [...value], ([key, item]) => `${nested(key)} => ${nested(item)}`, "}");
  }
  /** @param {[string, unknown]} entry */
  const field = ([key, item]) => `${/^[\w$]+$/.test(key) ? key : nested(key)}: ${nested(item)}`;
  return enclose("{", Object.entries(value), field, "}");
}

/**
 * @template T
 * @param {string} open
 * @param {T[]} items
 * @param {(item: T) => string} format
 * @param {string} close
 */
function enclose(open, items, format, close) {
  const parts = Array.from(items.slice(0, MAX_ITEMS), format);
  if (items.length > MAX_ITEMS) parts.push(`… ${items.length - MAX_ITEMS} more`);
  const line = parts.join(", ");
  const holdsObjects = items.some((item) => typeof item === "object");
  if (line.length <= LINE_WIDTH || open === "{" || !holdsObjects) return open + line + close;
  return `${open}\n ${parts.join(",\n").replaceAll("\n", "\n ")}\n${close}`;
}
