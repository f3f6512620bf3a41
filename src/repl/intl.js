// Locale formatting. QuickJS comes with an `Intl` that ignores most of its arguments, so each part
// of that is replaced by one that is right, or by one that throws.

/* global LACKS_INTL, host */
/* exported installIntl */

/** @typedef {string | string[] | undefined} Locales */

const DATE_PARTS = ["weekday", "year", "month", "day", "dateStyle"];
const TIME_PARTS = ["hour", "minute", "second", "timeStyle"];
const USUAL_DATE = { year: "numeric", month: "numeric", day: "numeric" };
const USUAL_TIME = { hour: "numeric", minute: "numeric", second: "numeric" };

/** @type {string | undefined} */
let ownLocale;

class Formatter {
  /**
   * @param {Locales} locales
   * @param {Record<string, any>} options
   */
  constructor(locales, options = {}) {
    const [first] = [locales ?? []].flat();
    this.locale = host({ locale: first === undefined ? null : String(first) }, RangeError);
    this.options = options;
  }

  resolvedOptions() {
    return { locale: this.locale, ...this.options };
  }
}

/**
 * Adds `usual` to the options unless they name one of `parts`.
 * @param {Record<string, unknown> | undefined} options
 * @param {string[]} parts
 * @param {object} usual
 */
const withParts = (options, parts, usual) =>
  parts.some((part) => options?.[part] !== undefined) ? options : { ...options, ...usual };

class DateFormatter extends Formatter {
  /**
   * @param {Locales} locales
   * @param {Record<string, unknown>} [options]
   */
  constructor(locales, options) {
    super(locales, withParts(options, [...DATE_PARTS, ...TIME_PARTS], USUAL_DATE));
  }

  /**
   * @param {Date | number} date
   * @returns {{type: string, value: string}[]}
   */
  formatToParts(date = Date.now()) {
    const ms = Math.trunc(Number(date));
    if (Number.isNaN(ms)) throw new RangeError("Invalid time value");
    return host({ date: { locale: this.locale, ms, options: this.options } }, RangeError);
  }

  /** @param {Date | number} [date] */
  format = (date) =>
    this.formatToParts(date)
      .map((part) => part.value)
      .join("");

  resolvedOptions() {
    const timeZone = host({ timeZone: this.options.timeZone ?? null }, RangeError);
    return { ...super.resolvedOptions(), timeZone };
  }
}

class NumberFormatter extends Formatter {
  /** @param {unknown} given */
  format = (given) => {
    const number = typeof given === "bigint" ? given : Number(given);
    if (typeof number === "number" && !Number.isFinite(number))
      return String(number).replace("Infinity", "∞");
    const digits = Object.is(number, -0) ? "-0" : String(number);
    return host({ number: { locale: this.locale, digits, options: this.options } }, RangeError);
  };
}

class PluralFormatter extends Formatter {
  /** @param {number} number */
  select(number) {
    const { type, ...rest } = this.options;
    if (Object.keys(rest).length) throw new RangeError("Plural rules take only a type here");
    const plural = { locale: this.locale, digits: String(number), isOrdinal: type === "ordinal" };
    return host({ plural }, RangeError);
  }
}

class ListFormatter extends Formatter {
  /** @param {Iterable<string>} items */
  format(items) {
    const { type: kind = "conjunction", style = "long" } = this.options;
    return host({ list: { locale: this.locale, items: [...items], kind, style } }, RangeError);
  }
}

/** @param {string} name */
const lacking = (name) =>
  function () {
    throw new RangeError(`${name} is not available here. A page has it: use tab.evaluate.`);
  };

/**
 * @param {object} holder
 * @param {Record<string, unknown>} methods
 */
function define(holder, methods) {
  for (const [name, value] of Object.entries(methods))
    Object.defineProperty(holder, name, { value, writable: true, configurable: true });
}

/**
 * @param {string[]} parts
 * @param {object} usual
 */
const dateMethod = (parts, usual) =>
  /** @type {(this: Date, locales: Locales, options?: Record<string, unknown>) => string} */
  function (locales, options) {
    if (Number.isNaN(this.getTime())) return "Invalid Date";
    return new DateFormatter(locales, withParts(options, parts, usual)).format(this);
  };

/** @type {(this: number | bigint, locales: Locales, options?: object) => string} */
function formatNumber(locales, options) {
  return new NumberFormatter(locales, options).format(this.valueOf());
}

/** @param {"Lower" | "Upper"} kind */
const caseMethod = (kind) =>
  /** @type {(this: string, locales: Locales) => string} */
  function (locales) {
    if (/^(tr|az|lt|el)\b/.test(String(locales))) lacking(`Changing case in ${locales}`)();
    return this[`to${kind}Case`]();
  };

/** @type {(this: any[], locales: Locales, options?: object) => string} */
function formatItems(locales, options) {
  return Array.from(this, (item) => item?.toLocaleString(locales, options)).join();
}

const compareInEnglish = String.prototype.localeCompare;

/**
 * The engine's own comparison is much quicker, but sorts every language as English.
 * @type {(this: string, other: string, locales: Locales, options?: Intl.CollatorOptions) => number}
 */
function compareTexts(other, locales, options) {
  const [name] = [locales ?? (ownLocale ??= new Formatter(undefined).locale)].flat();
  if (/^en\b/.test(name)) return compareInEnglish.call(this, other, name, options);
  const { numeric, sensitivity, ...rest } = options ?? {};
  if (Object.keys(rest).length) throw new RangeError("Only numeric and sensitivity work here");
  const [locale, texts] = [numeric ? `${name}-u-kn-true` : name, [String(this), String(other)]];
  return host({ compare: { locale, texts, sensitivity } }, RangeError);
}

function installIntl() {
  if (!LACKS_INTL) return;
  /** @param {new (locales: Locales, options?: any) => object} Kind */
  const callable = (Kind) =>
    new Proxy(Kind, { apply: (_kind, _this, [locales, options]) => new Kind(locales, options) });
  define(Intl, {
    DateTimeFormat: callable(DateFormatter),
    NumberFormat: callable(NumberFormatter),
    PluralRules: PluralFormatter,
    ListFormat: ListFormatter,
    /** @param {Locales} locales */
    getCanonicalLocales: (locales = []) =>
      [locales].flat().map((name) => new Formatter(name).locale),
  });
  for (const name of ["RelativeTimeFormat", "Segmenter", "DurationFormat", "DisplayNames"])
    define(Intl, { [name]: lacking(`Intl.${name}`) });
  define(Date.prototype, {
    toLocaleDateString: dateMethod(DATE_PARTS, USUAL_DATE),
    toLocaleTimeString: dateMethod(TIME_PARTS, USUAL_TIME),
    toLocaleString: dateMethod([...DATE_PARTS, ...TIME_PARTS], { ...USUAL_DATE, ...USUAL_TIME }),
  });
  for (const { prototype } of [Number, BigInt]) define(prototype, { toLocaleString: formatNumber });
  define(Array.prototype, { toLocaleString: formatItems });
  define(String.prototype, {
    localeCompare: compareTexts,
    toLocaleLowerCase: caseMethod("Lower"),
    toLocaleUpperCase: caseMethod("Upper"),
  });
  installTemporal(Reflect.get(globalThis, "Temporal"));
}

/**
 * The engine's `Temporal` formats with the old `Intl`, and takes every user to be in UTC.
 * @param {any} temporal
 */
function installTemporal(temporal) {
  for (const name of Object.getOwnPropertyNames(temporal)) {
    const { prototype } = temporal[name];
    if (prototype) define(prototype, { toLocaleString: lacking("Temporal's toLocaleString") });
  }
  const now = temporal.Now;
  define(now, { timeZoneId: () => host({ timeZone: null }, RangeError) });
  for (const name of ["zonedDateTimeISO", "plainDateTimeISO", "plainDateISO", "plainTimeISO"]) {
    const inZone = now[name];
    define(now, { [name]: (zone = now.timeZoneId()) => inZone.call(now, zone) });
  }
}
