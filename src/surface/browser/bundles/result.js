// Built from page/ by scripts/bundle.
var exported = (() => {
  var __defProp = Object.defineProperty;
  var __getOwnPropDesc = Object.getOwnPropertyDescriptor;
  var __getOwnPropNames = Object.getOwnPropertyNames;
  var __hasOwnProp = Object.prototype.hasOwnProperty;
  var __export = (target, all) => {
    for (var name in all)
      __defProp(target, name, { get: all[name], enumerable: true });
  };
  var __copyProps = (to, from, except, desc) => {
    if (from && typeof from === "object" || typeof from === "function") {
      for (let key of __getOwnPropNames(from))
        if (!__hasOwnProp.call(to, key) && key !== except)
          __defProp(to, key, { get: () => from[key], enumerable: !(desc = __getOwnPropDesc(from, key)) || desc.enumerable });
    }
    return to;
  };
  var __toCommonJS = (mod) => __copyProps(__defProp({}, "__esModule", { value: true }), mod);

  // page/result.js
  var result_exports = {};
  __export(result_exports, {
    apply: () => apply,
    encode: () => encode
  });
  var Kind = { NUMBER: 0, BIGINT: 1, DATE: 2 };
  var MAX_DEPTH = 100;
  var MAX_VALUES = 2e6;
  function encode(result) {
    const kinds = [];
    const path = [];
    const around = /* @__PURE__ */ new Set();
    let count = 0;
    const mark = (kind, text) => (kinds.push([[...path], kind]), text);
    function inner(key, value) {
      path.push(key);
      const data2 = plain(value);
      path.pop();
      return data2;
    }
    function plain(value) {
      if (++count > MAX_VALUES || path.length > MAX_DEPTH)
        throw new RangeError("The result is too large or too deep. Return a part of it.");
      if (typeof value === "bigint") return mark(Kind.BIGINT, String(value));
      if (typeof value === "number" && !Number.isFinite(value)) return mark(Kind.NUMBER, `${value}`);
      if (typeof value === "function" || typeof value === "symbol") return void 0;
      if (typeof value !== "object" || value === null) return value;
      if (value instanceof Date) return mark(Kind.DATE, value.toJSON() ?? "Invalid Date");
      if (value instanceof Element) return `<${value.localName}>`;
      if (value instanceof Node || value === window || value instanceof RegExp) return String(value);
      if (value instanceof Error) return { name: value.name, message: value.message };
      if (around.has(value)) return "[Circular]";
      around.add(value);
      const data2 = contentOf(value);
      around.delete(value);
      return data2;
    }
    function contentOf(value) {
      const own = !Array.isArray(value) && typeof value.toJSON === "function" ? value.toJSON() : value;
      if (own !== value) return plain(own);
      if (Symbol.iterator in value) return Array.from(value, (item, at) => inner(at, item) ?? null);
      const fields = Object.entries(value).map(([key, field]) => [key, inner(key, field)]);
      return Object.fromEntries(fields.filter(([, field]) => field !== void 0));
    }
    const data = plain(result);
    return data === void 0 ? [] : [data, kinds];
  }
  async function apply(callback, json, key, single, nodes) {
    const values = JSON.parse(json, (_, value) => {
      const place = value?.[key];
      return place === void 0 ? value : place === "all" ? nodes.slice(single) : nodes[place];
    });
    return encode(await callback(...values));
  }
  return __toCommonJS(result_exports);
})();
