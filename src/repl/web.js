// The globals that scripts know from browsers, and that the engine lacks.

/* global core, host, op_from_base64, op_to_base64 */
/* exported webGlobals */

/** The address whose query each of these is. @type {WeakMap<URLSearchParams, URL>} */
const queryOwners = new WeakMap();

class URLSearchParams {
  /** @type {[string, string][]} */
  #own = [];

  /** @param {any} init */
  constructor(init = "") {
    if (typeof init !== "object" || init === null) {
      this.#own = host({ parseQuery: String(init).replace(/^\?/, "") }, TypeError);
    } else {
      const pairs = Symbol.iterator in init ? [...init] : Object.entries(init);
      this.#own = pairs.map(([name, value]) => [String(name), String(value)]);
    }
  }

  /** @returns {[string, string][]} */
  get #pairs() {
    const owner = queryOwners.get(this);
    return owner ? new URLSearchParams(owner.search).#own : this.#own;
  }

  set #pairs(pairs) {
    const owner = queryOwners.get(this);
    if (owner) owner.search = host({ writeQuery: pairs }, TypeError);
    else this.#own = pairs;
  }

  get size() {
    return this.#pairs.length;
  }

  /** @type {(name: string, value: unknown) => void} */
  append(name, value) {
    const pairs = this.#pairs;
    pairs.push([String(name), String(value)]);
    this.#pairs = pairs;
  }

  /** @type {(name: string, value?: unknown) => void} */
  delete(name, value) {
    const isKept = (/** @type {string[]} */ pair) =>
      pair[0] !== String(name) || (value !== undefined && pair[1] !== String(value));
    this.#pairs = this.#pairs.filter(isKept);
  }

  /** @type {(name: string, value: unknown) => void} */
  set(name, value) {
    const first = this.#pairs.findIndex(([own]) => own === String(name));
    const others = this.#pairs.filter(([own]) => own !== String(name));
    this.#pairs = others.toSpliced(first < 0 ? Infinity : first, 0, [String(name), String(value)]);
  }

  /** @param {string} name */
  getAll(name) {
    return this.#pairs.filter(([own]) => own === String(name)).map(([, value]) => value);
  }

  /** @param {string} name */
  get(name) {
    return this.getAll(name)[0] ?? null;
  }

  /** @type {(name: string, value?: unknown) => boolean} */
  has(name, value) {
    return this.getAll(name).some((own) => value === undefined || own === String(value));
  }

  sort() {
    this.#pairs = this.#pairs.toSorted(([one], [other]) => +(one > other) - +(one < other));
  }

  /** @param {(value: string, name: string, all: URLSearchParams) => void} visit */
  forEach(visit) {
    for (const [name, value] of this) visit(value, name, this);
  }

  entries() {
    return this.#pairs.map(([name, value]) => [name, value]).values();
  }

  keys() {
    return this.entries().map(([name]) => name);
  }

  values() {
    return this.entries().map(([, value]) => value);
  }

  [Symbol.iterator]() {
    return this.entries();
  }

  toString() {
    return host({ writeQuery: this.#pairs }, TypeError);
  }
}

class URL {
  /** @type {Record<string, string>} */
  #parts;
  #query = new URLSearchParams();

  static {
    for (const name of "href origin protocol username password host hostname port pathname hash".split(
      " ",
    ))
      Object.defineProperty(this.prototype, name, {
        get() {
          return /** @type {URL} */ (this).#parts[name];
        },
        set(value) {
          /** @type {URL} */ (this).#change(name, value);
        },
      });
  }

  /** @type {(text: unknown, base?: unknown) => URL | null} */
  static parse(text, base) {
    try {
      return new URL(text, base);
    } catch {
      return null;
    }
  }

  /** @type {(text: unknown, base?: unknown) => boolean} */
  static canParse(text, base) {
    return URL.parse(text, base) !== null;
  }

  /**
   * @param {unknown} text
   * @param {unknown} [base]
   */
  constructor(text, base) {
    const url = { text: String(text), base: base === undefined ? null : String(base) };
    this.#parts = host({ url }, TypeError);
    queryOwners.set(this.#query, this);
  }

  /** @type {(part: string, value: unknown) => void} */
  #change(part, value) {
    const url = { text: this.#parts.href, change: [part, String(value)] };
    this.#parts = host({ url }, TypeError);
  }

  get search() {
    return this.#parts.search;
  }

  set search(value) {
    this.#change("search", value);
  }

  get searchParams() {
    return this.#query;
  }

  toString() {
    return this.#parts.href;
  }

  toJSON() {
    return this.#parts.href;
  }
}

class TextEncoder {
  encoding = "utf-8";

  encode(text = "") {
    return op_from_base64(host({ encode: String(text) }, TypeError));
  }
}

class TextDecoder {
  constructor(label = "utf-8", { fatal = false, ignoreBOM = false } = {}) {
    this.fatal = fatal;
    this.ignoreBOM = ignoreBOM;
    const decode = { base64: "", label, isFatal: false, keepsMark: false };
    this.encoding = host({ decode }, RangeError)[1];
  }

  /** @param {ArrayBuffer | ArrayBufferView} data */
  decode(data = new Uint8Array(), { stream = false } = {}) {
    if (stream) throw new TypeError("Streams are not decoded here. Join the pieces first.");
    const bytes = ArrayBuffer.isView(data)
      ? new Uint8Array(data.buffer, data.byteOffset, data.byteLength)
      : new Uint8Array(data);
    const { encoding: label, fatal: isFatal, ignoreBOM: keepsMark } = this;
    const base64 = op_to_base64(bytes.slice());
    return host({ decode: { base64, label, isFatal, keepsMark } }, TypeError)[0];
  }
}

const webGlobals = {
  URL,
  URLSearchParams,
  TextEncoder,
  TextDecoder,
  /** @param {unknown} value */
  structuredClone: (value) => core.structuredClone(value),
};
